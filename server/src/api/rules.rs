//! The working rules.

use shared::{RulesEdit, RulesView, Written};

use super::{markdown, prelude::*};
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
    rules::get(&app, query.project.as_deref()).await.map(rendered).map(Json)
}

/// Replace a project's override of the rules. For the owner only.
#[utoipa::path(put, path = "/projects/{slug}/rules", request_body = RulesEdit, responses((status = OK, body = Written<RulesView>)))]
pub async fn set_override(
    State(app): State<App>,
    caller: Caller,
    Path(slug): Path<String>,
    Body(edit): Body<RulesEdit>,
) -> Result<Json<Written<RulesView>>> {
    Ok(Json(rules::set_override(&app, caller, slug, edit).await?.map(rendered)))
}

fn rendered(rules: RulesView) -> RulesView {
    RulesView { html: markdown::html(&rules.markdown), ..rules }
}
