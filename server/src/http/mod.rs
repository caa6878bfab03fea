//! The one router, and what every request passes on its way to MCP, the API or the board.

pub mod auth;
mod board;
mod load;
mod origin;
mod problem;

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::{HeaderValue, header},
    middleware::{from_fn, from_fn_with_state},
    response::IntoResponse,
    routing::{get, post},
};
use serde_json::{Value, json};
use tower_http::{catch_panic::CatchPanicLayer, set_header::SetResponseHeaderLayer};

pub use self::{
    board::BUILD,
    load::{Seat, allow_enough_files, too_large},
};
use crate::{
    VERSION, api,
    domain::{App, Caller, handoffs},
    error::{Error, Result},
    hooks, mcp,
};

pub const MAX_BODY_BYTES: usize = 16 << 20;

pub fn router(app: App) -> Router {
    Router::new()
        .route_service("/mcp", mcp::service(app.clone()))
        .merge(hooks::router())
        .route("/retire", post(retire))
        .route_layer(from_fn_with_state(app.clone(), auth::require_token))
        .merge(api::router(&app))
        .route("/healthz", get(health))
        .merge(board::router())
        .method_not_allowed_fallback(problem::wrong_method)
        .layer((
            SetResponseHeaderLayer::overriding(
                header::X_CONTENT_TYPE_OPTIONS,
                HeaderValue::from_static("nosniff"),
            ),
            SetResponseHeaderLayer::if_not_present(
                header::CACHE_CONTROL,
                HeaderValue::from_static("no-store"),
            ),
            CatchPanicLayer::custom(|_| Error::panicked().into_response()),
            from_fn(load::admit),
            from_fn_with_state(app.clone(), origin::check),
            DefaultBodyLimit::max(MAX_BODY_BYTES),
        ))
        .with_state(app)
}

async fn health() -> Json<Value> {
    Json(json!({ "status": "ok", "version": VERSION }))
}

/// For a newer binary, which then starts in this one's place.
async fn retire(State(app): State<App>, caller: Caller) -> Result<Json<()>> {
    handoffs::stop_server_if_idle(&app, &caller).map(Json)
}
