//! Handoffs, their runs and their templates.

use shared::{
    Envelope, FromTemplate, Handoff, HandoffStatus, HandoffSummary, Page, RunLog, Template, Written,
};

use super::{markdown, prelude::*};
use crate::domain::{
    handoffs::{self, Action, Filter},
    projects,
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct HandoffQuery {
    status: Option<HandoffStatus>,
    /// Only those in the Inbox.
    #[serde(default)]
    needs_owner: bool,
    /// 50 by default, at most 200.
    limit: Option<u32>,
    offset: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LogQuery {
    /// The `end` of the part before.
    #[serde(default)]
    after: u64,
}

/// List handoffs, newest first.
#[utoipa::path(get, path = "/handoffs", params(HandoffQuery), responses((status = OK, body = Page<HandoffSummary>)))]
pub async fn list_handoffs(
    State(app): State<App>,
    Query(query): Query<HandoffQuery>,
) -> Result<Json<Page<HandoffSummary>>> {
    let filter = Filter { status: query.status, needs_owner: query.needs_owner, ..Filter::default() };
    handoffs::list(&app, filter, Window::new(query.limit.unwrap_or(50), query.offset)).await.map(Json)
}

/// Make a handoff from a template. It does not wait for the run.
#[utoipa::path(post, path = "/handoffs", request_body = FromTemplate, responses((status = CREATED, body = Written<Envelope>)))]
pub async fn create_handoff(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<FromTemplate>,
) -> Result<(StatusCode, Json<Written<Envelope>>)> {
    Ok((StatusCode::CREATED, Json(handoffs::from_template(&app, &caller.into(), new, None).await?)))
}

/// Read a handoff with its audit trail.
#[utoipa::path(get, path = "/handoffs/{id}", responses((status = OK, body = Handoff)))]
pub async fn get_handoff(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Handoff>> {
    let mut handoff = handoffs::get(&app, &id).await?;
    [&mut handoff.description, &mut handoff.said].into_iter().for_each(markdown::render);
    Ok(Json(handoff))
}

/// Read a run's output. While it runs, a `presence` message under the handoff's id says that there is more.
#[utoipa::path(get, path = "/handoffs/{id}/log", params(LogQuery), responses((status = OK, body = RunLog)))]
pub async fn get_run_log(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(query): Query<LogQuery>,
) -> Result<Json<RunLog>> {
    handoffs::read_log(&app, &id, query.after).await.map(Json)
}

/// Run, cancel, retry or acknowledge a handoff, or remove its worktree. For the owner only.
#[utoipa::path(post, path = "/handoffs/{id}/{action}", params(("id" = String, Path), ("action" = inline(Action), Path)), responses((status = OK, body = Written<Handoff>)))]
pub async fn act_on_handoff(
    State(app): State<App>,
    caller: Caller,
    Path((id, action)): Path<(String, Action)>,
) -> Result<Json<Written<Handoff>>> {
    handoffs::act(&app, caller, &id, action).await.map(Json)
}

/// List the templates that apply in a project's repository.
#[utoipa::path(get, path = "/projects/{slug}/templates", responses((status = OK, body = Vec<Template>)))]
pub async fn list_templates(
    State(app): State<App>,
    caller: Caller,
    Path(slug): Path<String>,
) -> Result<Json<Vec<Template>>> {
    let repository = projects::get(&app, &slug).await?.repo_path.filter(|path| path.starts_with(['/', '~']));
    handoffs::list_templates(&app, &caller.into(), repository.as_deref()).await.map(Json)
}
