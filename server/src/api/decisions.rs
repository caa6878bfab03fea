//! A project's decisions.

use shared::{Decision, NewDecision, Page, Written};

use super::prelude::*;
use crate::domain::decisions;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DecisionQuery {
    /// Only this task's.
    task: Option<String>,
    /// Words to find. The best matches then come first.
    q: Option<String>,
    include_superseded: Option<bool>,
    /// 20 by default, at most 500.
    limit: Option<u32>,
    offset: Option<u32>,
}

/// List a project's decisions, newest first.
#[utoipa::path(get, path = "/projects/{slug}/decisions", params(DecisionQuery), responses((status = OK, body = Page<Decision>)))]
pub async fn list_decisions(
    State(app): State<App>,
    Path(slug): Path<String>,
    Query(query): Query<DecisionQuery>,
) -> Result<Json<Page<Decision>>> {
    let window = Window::new(query.limit.unwrap_or(20), query.offset);
    decisions::list(
        &app,
        &slug,
        query.task.as_deref(),
        query.q.as_deref(),
        query.include_superseded.unwrap_or(false),
        window,
    )
    .await
    .map(Json)
}

/// Record a decision.
#[utoipa::path(post, path = "/projects/{slug}/decisions", request_body = NewDecision, responses((status = CREATED, body = Written<Decision>)))]
pub async fn add_decision(
    State(app): State<App>,
    caller: Caller,
    Path(slug): Path<String>,
    Body(new): Body<NewDecision>,
) -> Result<(StatusCode, Json<Written<Decision>>)> {
    Ok((StatusCode::CREATED, Json(decisions::add(&app, caller, slug, new).await?)))
}
