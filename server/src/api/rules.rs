//! The working rules.

use shared::RulesView;

use super::prelude::*;
use crate::domain::rules;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct RulesQuery {
    /// Without it, the global rules.
    project: Option<String>,
}

/// Read the rules in force.
#[utoipa::path(get, path = "/rules", params(RulesQuery), responses((status = OK, body = RulesView)))]
pub async fn get_rules(State(app): State<App>, Query(query): Query<RulesQuery>) -> Result<Json<RulesView>> {
    rules::get(&app, query.project.as_deref()).await.map(Json)
}
