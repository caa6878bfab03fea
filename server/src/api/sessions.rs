//! Sessions, and how the clients are connected. All of it is for the owner only.

use shared::{Card, Integration, RenameSession, Session, SessionId, Written};

use super::prelude::*;
use crate::domain::sessions;

/// List the sessions that are live, ended within a day, bound to an open task, or have an unread reply.
#[utoipa::path(get, path = "/sessions", responses((status = OK, body = Vec<Session>)))]
pub async fn list_sessions(State(app): State<App>, caller: Caller) -> Result<Json<Vec<Session>>> {
    sessions::list(&app, &caller).await.map(Json)
}

/// Read a session.
#[utoipa::path(get, path = "/sessions/{id}", params(("id" = i64, Path)), responses((status = OK, body = Session)))]
pub async fn get_session(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<SessionId>,
) -> Result<Json<Session>> {
    sessions::get(&app, &caller, id).await.map(Json)
}

/// Name a session. Its agent cannot change a name that the owner gave.
#[utoipa::path(patch, path = "/sessions/{id}", params(("id" = i64, Path)), request_body = RenameSession, responses((status = OK, body = Written<Session>)))]
pub async fn rename_session(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<SessionId>,
    Body(rename): Body<RenameSession>,
) -> Result<Json<Written<Session>>> {
    sessions::rename(&app, caller, id, &rename.name).await.map(Json)
}

/// Mark a session as ended and free its tasks. Its process is not touched.
#[utoipa::path(post, path = "/sessions/{id}/end", params(("id" = i64, Path)), responses((status = OK, body = Written<Session>)))]
pub async fn end_session(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<SessionId>,
) -> Result<Json<Written<Session>>> {
    sessions::mark_ended(&app, caller, id).await.map(Json)
}

/// Bind a session to a task.
#[utoipa::path(put, path = "/sessions/{id}/tasks/{key}", params(("id" = i64, Path), ("key" = String, Path)), responses((status = OK, body = Written<Card>)))]
pub async fn assign_task(
    State(app): State<App>,
    caller: Caller,
    Path((id, key)): Path<(SessionId, String)>,
) -> Result<Json<Written<Card>>> {
    sessions::assign(&app, caller, key, id).await.map(Json)
}

/// Say how each client is set up on the server's machine, and when its last hook came.
#[utoipa::path(get, path = "/integrations", responses((status = OK, body = Vec<Integration>)))]
pub async fn list_integrations(State(app): State<App>, caller: Caller) -> Result<Json<Vec<Integration>>> {
    sessions::integrations(&app, &caller).await.map(Json)
}
