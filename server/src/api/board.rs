//! Boards, the order of their cards, and the archive.

use shared::{Board, Card, Page, Place, Written};

use super::{extract::Paging, prelude::*};
use crate::domain::tasks;

/// Read every card of a project that is not archived.
#[utoipa::path(get, path = "/projects/{slug}/board", responses((status = OK, body = Board)))]
pub async fn get_board(State(app): State<App>, Path(slug): Path<String>) -> Result<Json<Board>> {
    tasks::board(&app, Some(&slug)).await.map(Json)
}

/// Read the same across all projects that are not archived.
#[utoipa::path(get, path = "/board", responses((status = OK, body = Board)))]
pub async fn get_whole_board(State(app): State<App>) -> Result<Json<Board>> {
    tasks::board(&app, None).await.map(Json)
}

/// Move a task to a place in a column. Its priority changes only as far as that place requires. Owner only.
#[utoipa::path(put, path = "/tasks/{key}/place", request_body = Place, responses((status = OK, body = Written<Card>)))]
pub async fn place_task(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Body(place): Body<Place>,
) -> Result<Json<Written<Card>>> {
    tasks::place(&app, caller, key, place).await.map(Json)
}

/// List a project's archived tasks, the last to be archived or closed first.
#[utoipa::path(get, path = "/projects/{slug}/archived-tasks", params(Paging), responses((status = OK, body = Page<Card>)))]
pub async fn list_archived_tasks(
    State(app): State<App>,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Card>>> {
    tasks::archived(&app, &slug, paging.window()).await.map(Json)
}

/// Take a task off the board. Owner only.
#[utoipa::path(put, path = "/tasks/{key}/archived", responses((status = OK, body = Written<Card>)))]
pub async fn archive_task(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
) -> Result<Json<Written<Card>>> {
    tasks::archive(&app, caller, key, true).await.map(Json)
}

/// Bring a task back to the board. Owner only.
#[utoipa::path(delete, path = "/tasks/{key}/archived", responses((status = OK, body = Written<Card>)))]
pub async fn restore_task(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
) -> Result<Json<Written<Card>>> {
    tasks::archive(&app, caller, key, false).await.map(Json)
}
