//! A project's stands, and trying a command against them.

use shared::{Environments, Ruling, StandChange, Trial, Written};

use super::prelude::*;
use crate::domain::{guard, stands};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Confirmation {
    /// Go ahead even if this widens agents' access on live. Without it, such a change gets 409 `unconfirmed`.
    #[serde(default)]
    pub confirm: bool,
}

/// List a project's environments.
#[utoipa::path(get, path = "/projects/{slug}/environments", responses((status = OK, body = Environments)))]
pub async fn list_environments(
    State(app): State<App>,
    caller: Caller,
    Path(slug): Path<String>,
) -> Result<Json<Environments>> {
    stands::list(&app, &slug, caller.role).await.map(Json)
}

/// Add an environment. For the owner only.
#[utoipa::path(post, path = "/projects/{slug}/environments", params(Confirmation), request_body = StandChange, responses((status = CREATED, body = Written<Environments>)))]
pub async fn create_environment(
    State(app): State<App>,
    caller: Caller,
    Path(slug): Path<String>,
    Query(query): Query<Confirmation>,
    Body(new): Body<StandChange>,
) -> Result<(StatusCode, Json<Written<Environments>>)> {
    Ok((StatusCode::CREATED, Json(stands::create(&app, caller, slug, new, query.confirm).await?)))
}

/// Change an environment or its access entries. For the owner only.
#[utoipa::path(patch, path = "/projects/{slug}/environments/{name}", params(Confirmation), request_body = StandChange, responses((status = OK, body = Written<Environments>)))]
pub async fn update_environment(
    State(app): State<App>,
    caller: Caller,
    Path((slug, name)): Path<(String, String)>,
    Query(query): Query<Confirmation>,
    Body(change): Body<StandChange>,
) -> Result<Json<Written<Environments>>> {
    stands::update(&app, caller, slug, name, change, query.confirm).await.map(Json)
}

/// Delete an environment, with its layer of the policy. For the owner only.
#[utoipa::path(delete, path = "/projects/{slug}/environments/{name}", params(Confirmation), responses((status = OK, body = Written<Environments>)))]
pub async fn delete_environment(
    State(app): State<App>,
    caller: Caller,
    Path((slug, name)): Path<(String, String)>,
    Query(query): Query<Confirmation>,
) -> Result<Json<Written<Environments>>> {
    stands::remove(&app, caller, slug, name, query.confirm).await.map(Json)
}

/// See what the guard would tell an agent of this project. Nothing runs, and nothing is journalled.
#[utoipa::path(post, path = "/projects/{slug}/guard", request_body = Trial, responses((status = OK, body = Ruling)))]
pub async fn try_command(
    State(app): State<App>,
    Path(slug): Path<String>,
    Body(trial): Body<Trial>,
) -> Result<Json<Ruling>> {
    guard::try_command(&app, &slug, trial.command).await.map(Json)
}
