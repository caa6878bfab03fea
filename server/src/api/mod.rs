//! The JSON API under `/api/v1`, a file a resource. Its OpenAPI document comes from the handlers.

mod blocks;
mod board;
mod comments;
mod decisions;
mod documents;
mod environments;
mod events;
pub mod extract;
mod handoffs;
mod holdups;
mod inbox;
mod insights;
mod markdown;
mod notes;
mod openapi;
mod plans;
mod policy;
mod projects;
mod proposals;
mod reports;
mod review;
mod rules;
mod search;
mod sessions;
mod sign_in;
mod tasks;
mod work;

use axum::{Router, middleware::from_fn_with_state, routing::get};
use tower_http::{CompressionLevel, compression::CompressionLayer};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    domain::{self, App},
    http::auth,
};

pub fn router(app: &App) -> Router<App> {
    let v1 = OpenApiRouter::new()
        .routes(routes!(board::get_board))
        .routes(routes!(board::get_whole_board))
        .routes(routes!(inbox::list_inbox))
        // The answers above are not paged, and so can be large.
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .routes(routes!(projects::list_projects, projects::create_project))
        .routes(routes!(projects::get_project, projects::update_project))
        .routes(routes!(projects::archive_project, projects::restore_project))
        .routes(routes!(board::place_task))
        .routes(routes!(board::list_archived_tasks))
        .routes(routes!(board::archive_task, board::restore_task))
        .routes(routes!(insights::get_insights))
        .routes(routes!(insights::get_digest))
        .routes(routes!(tasks::create_task))
        .routes(routes!(tasks::list_tasks))
        .routes(routes!(tasks::get_task, tasks::update_task))
        .routes(routes!(tasks::bind_session, tasks::unbind_session))
        .routes(routes!(reports::list_reports, reports::add_report))
        .routes(routes!(decisions::list_decisions, decisions::add_decision))
        .routes(routes!(comments::list_task_comments, comments::comment_on_task))
        .routes(routes!(comments::read_task_replies))
        .routes(routes!(comments::list_session_comments, comments::comment_to_session))
        .routes(routes!(comments::read_session_replies))
        .routes(routes!(sessions::list_sessions))
        .routes(routes!(sessions::get_session, sessions::rename_session))
        .routes(routes!(sessions::end_session))
        .routes(routes!(sessions::assign_task))
        .routes(routes!(sessions::list_integrations))
        .routes(routes!(plans::get_plan))
        .routes(routes!(plans::decide_on_plan))
        .routes(routes!(review::get_review))
        .routes(routes!(review::decide_on_steps))
        .routes(routes!(review::attach_image))
        .routes(routes!(review::get_attachment, review::remove_attachment))
        .routes(routes!(inbox::mute_reason, inbox::restore_reason))
        .routes(routes!(environments::list_environments, environments::create_environment))
        .routes(routes!(environments::update_environment, environments::delete_environment))
        .routes(routes!(environments::try_command))
        .routes(routes!(policy::get_policy, policy::patch_policy, policy::replace_policy))
        .routes(routes!(proposals::list_proposals))
        .routes(routes!(proposals::accept_proposal))
        .routes(routes!(proposals::reject_proposal))
        .routes(routes!(handoffs::list_handoffs, handoffs::create_handoff))
        .routes(routes!(handoffs::get_handoff))
        .routes(routes!(handoffs::get_run_log))
        .routes(routes!(handoffs::act_on_handoff))
        .routes(routes!(handoffs::list_templates))
        .routes(routes!(documents::list_documents))
        .routes(routes!(documents::get_document, documents::update_document))
        .routes(routes!(documents::list_versions))
        .routes(routes!(documents::compare_versions))
        .routes(routes!(documents::preview_text))
        .routes(routes!(documents::merge_texts))
        .routes(routes!(notes::list_notes, notes::add_note))
        .routes(routes!(notes::get_note, notes::update_note))
        .routes(routes!(blocks::list_blocks))
        .routes(routes!(blocks::set_block, blocks::delete_block))
        .routes(routes!(search::search_everything))
        .routes(routes!(holdups::list_holdups))
        .routes(routes!(holdups::resolve_holdup))
        .routes(routes!(holdups::revoke_allowance))
        .routes(routes!(work::assign_with_brief))
        .routes(routes!(work::list_start_commands))
        .routes(routes!(work::answer_question))
        .routes(routes!(work::list_changes))
        .routes(routes!(work::get_file_diff))
        .routes(routes!(rules::get_rules))
        .routes(routes!(rules::set_override))
        .routes(routes!(events::list_activity))
        .routes(routes!(events::stream_events))
        .routes(routes!(sign_in::issue_code))
        .route_layer(from_fn_with_state(app.clone(), auth::require_token))
        .routes(routes!(sign_in::sign_in));

    let (router, document) =
        OpenApiRouter::with_openapi(openapi::frame()).nest("/api/v1", v1).split_for_parts();
    let document = std::sync::Arc::new(openapi::finish(document));
    router
        .route("/api/v1/openapi.json", get(async || axum::Json(document)))
        .route("/api/v1/policy.schema.json", get(async || axum::Json(domain::policy::schema())))
}

/// What every resource's file uses.
mod prelude {
    pub use axum::{Json, extract::State, http::StatusCode};
    pub use serde::Deserialize;
    pub use utoipa::IntoParams;

    pub use super::extract::{Body, Path, Query};
    pub use crate::{
        domain::{App, Caller, paging::Window},
        error::Result,
    };
}
