//! The policy's layers.

use shared::{Layer, LayerText, PolicyView, Written};

use super::prelude::*;
use crate::domain::policy;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PolicyQuery {
    /// `global`, which is the default, `<project>` or `<project>/<environment>`.
    #[serde(default = "global")]
    scope: String,
    /// For a write: go ahead even if it widens agents' access on live.
    #[serde(default)]
    confirm: bool,
}

fn global() -> String {
    "global".into()
}

/// Read the policy in force, with the layer that set each value.
#[utoipa::path(get, path = "/policy", params(PolicyQuery), responses((status = OK, body = PolicyView)))]
pub async fn get_policy(
    State(app): State<App>,
    Query(query): Query<PolicyQuery>,
) -> Result<Json<PolicyView>> {
    policy::get(&app, &query.scope).await.map(Json)
}

/// Merge a patch into a layer; `null` removes a key. For the owner only.
#[utoipa::path(patch, path = "/policy", params(PolicyQuery), request_body = Object, responses((status = OK, body = Written<PolicyView>)))]
pub async fn patch_policy(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<PolicyQuery>,
    Body(patch): Body<Layer>,
) -> Result<Json<Written<PolicyView>>> {
    policy::patch(&app, caller, query.scope, patch, query.confirm).await.map(Json)
}

/// Replace a layer's text. For the owner only.
#[utoipa::path(put, path = "/policy", params(PolicyQuery), request_body = LayerText, responses((status = OK, body = Written<PolicyView>)))]
pub async fn replace_policy(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<PolicyQuery>,
    Body(new): Body<LayerText>,
) -> Result<Json<Written<PolicyView>>> {
    policy::replace(&app, caller, query.scope, new, query.confirm).await.map(Json)
}
