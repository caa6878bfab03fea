//! The Inbox. All of it is for the owner only.

use shared::{Card, InboxRow, Mute, Reason, Written};

use super::prelude::*;
use crate::domain::inbox;

/// List the tasks that need the owner, a row each, agents that are held up first.
#[utoipa::path(get, path = "/inbox", responses((status = OK, body = Vec<InboxRow>)))]
pub async fn list_inbox(State(app): State<App>, caller: Caller) -> Result<Json<Vec<InboxRow>>> {
    inbox::list(&app, &caller).await.map(Json)
}

/// Dismiss or snooze one of a task's reasons, until it arises anew.
#[utoipa::path(put, path = "/tasks/{key}/muted/{reason}", params(("key" = String, Path), ("reason" = Reason, Path)), request_body = Mute, responses((status = OK, body = Written<Card>)))]
pub async fn mute_reason(
    State(app): State<App>,
    caller: Caller,
    Path((key, reason)): Path<(String, Reason)>,
    Body(mute): Body<Mute>,
) -> Result<Json<Written<Card>>> {
    inbox::mute(&app, caller, key, reason, Some(mute)).await.map(Json)
}

/// Bring back a reason that was dismissed or snoozed.
#[utoipa::path(delete, path = "/tasks/{key}/muted/{reason}", params(("key" = String, Path), ("reason" = Reason, Path)), responses((status = OK, body = Written<Card>)))]
pub async fn restore_reason(
    State(app): State<App>,
    caller: Caller,
    Path((key, reason)): Path<(String, Reason)>,
) -> Result<Json<Written<Card>>> {
    inbox::mute(&app, caller, key, reason, None).await.map(Json)
}
