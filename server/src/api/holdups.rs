//! What holds agents up. All of it is for the owner only.

use shared::{Holdups, Resolution};

use super::prelude::*;
use crate::domain::holdups;

/// List the open requests and finished turns, and the commands that sessions may repeat.
#[utoipa::path(get, path = "/holdups", responses((status = OK, body = Holdups)))]
pub async fn list_holdups(State(app): State<App>, caller: Caller) -> Result<Json<Holdups>> {
    holdups::list(&app, &caller).map(Json)
}

/// Answer one, with one of its `choices`. The answer is what is left.
#[utoipa::path(post, path = "/holdups/{id}", request_body = Resolution, responses((status = OK, body = Holdups)))]
pub async fn resolve_holdup(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    Body(resolution): Body<Resolution>,
) -> Result<Json<Holdups>> {
    holdups::resolve(&app, caller.clone(), &id, resolution).await?;
    holdups::list(&app, &caller).map(Json)
}

/// Make a session ask again for a command that was allowed for it.
#[utoipa::path(delete, path = "/allowances/{id}", responses((status = OK, body = Holdups)))]
pub async fn revoke_allowance(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<Json<Holdups>> {
    holdups::revoke(&app, &caller, &id)?;
    holdups::list(&app, &caller).map(Json)
}
