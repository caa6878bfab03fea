//! A task's plan.

use shared::{Card, PlanDecision, PlanView, Written};

use super::{markdown, prelude::*};
use crate::domain::plans;

/// Read a task's plan, its history, and its agent's todo list.
#[utoipa::path(get, path = "/tasks/{key}/plan", responses((status = OK, body = PlanView)))]
pub async fn get_plan(State(app): State<App>, Path(key): Path<String>) -> Result<Json<PlanView>> {
    let (_, mut view) = plans::get(&app, &key).await?;
    view.plan.steps.iter_mut().flat_map(|step| &mut step.details).for_each(markdown::render);
    Ok(Json(view))
}

/// Accept a task's plan, or ask for changes to it. Owner only.
#[utoipa::path(post, path = "/tasks/{key}/plan/decision", request_body = PlanDecision, responses((status = OK, body = Written<Card>)))]
pub async fn decide_on_plan(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Body(decision): Body<PlanDecision>,
) -> Result<Json<Written<Card>>> {
    plans::decide(&app, caller, key, decision).await.map(Json)
}
