//! The JSON API under `/api/v1`, a file a resource. Its OpenAPI document comes from the handlers.

mod decisions;
mod events;
mod extract;
mod markdown;
mod openapi;
mod projects;
mod reports;
mod rules;
mod sign_in;
mod tasks;

use axum::{Router, middleware::from_fn_with_state, routing::get};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{domain::App, http::auth};

pub fn router(app: &App) -> Router<App> {
    let v1 = OpenApiRouter::new()
        .routes(routes!(projects::list_projects, projects::create_project))
        .routes(routes!(projects::get_project, projects::update_project))
        .routes(routes!(tasks::get_board))
        .routes(routes!(tasks::create_task))
        .routes(routes!(tasks::list_tasks))
        .routes(routes!(tasks::get_task, tasks::update_task))
        .routes(routes!(tasks::bind_session, tasks::unbind_session))
        .routes(routes!(reports::list_reports, reports::add_report))
        .routes(routes!(decisions::list_decisions, decisions::add_decision))
        .routes(routes!(rules::get_rules))
        .routes(routes!(events::list_activity))
        .routes(routes!(events::stream_events))
        .routes(routes!(sign_in::issue_code))
        .route_layer(from_fn_with_state(app.clone(), auth::require_token))
        .routes(routes!(sign_in::sign_in));

    let (router, document) =
        OpenApiRouter::with_openapi(openapi::frame()).nest("/api/v1", v1).split_for_parts();
    let document = std::sync::Arc::new(openapi::finish(document));
    router.route("/api/v1/openapi.json", get(async || axum::Json(document)))
}

/// What every resource's file uses.
mod prelude {
    pub use axum::{
        Json,
        extract::{Path, State},
        http::StatusCode,
    };
    pub use serde::Deserialize;
    pub use utoipa::IntoParams;

    pub use super::extract::{Body, Query};
    pub use crate::{
        domain::{App, Caller, paging::Window},
        error::Result,
    };
}
