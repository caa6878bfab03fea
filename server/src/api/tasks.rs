//! Tasks and their bindings.

use shared::{BindSession, Card, Page, Stage, Task, TaskFields, Written};

use super::{markdown, prelude::*};
use crate::domain::{
    sessions,
    tasks::{self, Filter},
};

/// Create a task under the project's next key.
#[utoipa::path(post, path = "/projects/{slug}/tasks", request_body = TaskFields, responses((status = CREATED, body = Written<Card>)))]
pub async fn create_task(
    State(app): State<App>,
    caller: Caller,
    Path(slug): Path<String>,
    Body(fields): Body<TaskFields>,
) -> Result<(StatusCode, Json<Written<Card>>)> {
    Ok((StatusCode::CREATED, Json(tasks::create(&app, caller, slug, fields).await?)))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct TaskQuery {
    project: Option<String>,
    stage: Option<Stage>,
    /// Any part of `waiting_on`.
    waiting_on: Option<String>,
    /// The desktop id or name of the bound session.
    session: Option<String>,
    include_done: Option<bool>,
    /// 200 by default, at most 500.
    limit: Option<u32>,
    offset: Option<u32>,
}

/// List tasks by project, stage and priority. Done ones are left out unless asked for.
#[utoipa::path(get, path = "/tasks", params(TaskQuery), responses((status = OK, body = Page<Card>)))]
pub async fn list_tasks(State(app): State<App>, Query(query): Query<TaskQuery>) -> Result<Json<Page<Card>>> {
    let TaskQuery { project, stage, waiting_on, session, include_done, limit, offset } = query;
    let filter = Filter { stage, waiting_on, session, include_done: include_done.unwrap_or(false) };
    tasks::list(&app, project.as_deref(), &filter, Window::new(limit.unwrap_or(200), offset)).await.map(Json)
}

/// Read a task in full, with its five newest reports.
#[utoipa::path(get, path = "/tasks/{key}", responses((status = OK, body = Task)))]
pub async fn get_task(State(app): State<App>, Path(key): Path<String>) -> Result<Json<Task>> {
    let mut task = tasks::get(&app, &key, 5).await?;
    let texts = task.description.iter_mut().chain(&mut task.progress).map(|text| &mut text.body);
    texts.chain(task.reports.items.iter_mut().map(|report| &mut report.body)).for_each(markdown::render);
    Ok(Json(task))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Precondition {
    /// Answer 409 and change nothing if the task is no longer at this version.
    expected_version: Option<i64>,
}

/// Change a task's fields. A new `stage` moves it, and is checked against the rules.
#[utoipa::path(patch, path = "/tasks/{key}", params(Precondition), request_body = TaskFields, responses((status = OK, body = Written<Card>)))]
pub async fn update_task(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Query(precondition): Query<Precondition>,
    Body(fields): Body<TaskFields>,
) -> Result<Json<Written<Card>>> {
    let updated = tasks::update(&app, caller, key, fields, precondition.expected_version).await?;
    Ok(Json(updated.map(|updated| updated.card)))
}

/// Bind a session to a task. A plain name on a task with a desktop session becomes that session's alias.
#[utoipa::path(put, path = "/tasks/{key}/session", request_body = BindSession, responses((status = OK, body = Written<Card>)))]
pub async fn bind_session(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Body(target): Body<BindSession>,
) -> Result<Json<Written<Card>>> {
    Ok(Json(sessions::bind(&app, caller, key, target).await?.map(|(card, _)| card)))
}

/// Take the bound session off a task.
#[utoipa::path(delete, path = "/tasks/{key}/session", responses((status = OK, body = Written<Card>)))]
pub async fn unbind_session(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
) -> Result<Json<Written<Card>>> {
    Ok(Json(sessions::unbind(&app, caller, key, None).await?.map(|(card, _)| card)))
}
