//! The board's page and files, which `build/board.rs` leaves in `OUT_DIR`.

use axum::{
    Router,
    http::{HeaderMap, Method, Uri, header},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use shared::excerpt;

use crate::{domain::App, error::Error};

/// A hash of the board's files. It is in their URLs, so they can be cached for ever.
pub const BUILD: &str = env!("BOARD_BUILD");

const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    connect-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct File {
    name: &'static str,
    media_type: &'static str,
    plain: &'static [u8],
    brotli: &'static [u8],
}

macro_rules! embed {
    ($name:literal, $media_type:literal) => {
        File {
            name: $name,
            media_type: $media_type,
            plain: include_bytes!(concat!(env!("OUT_DIR"), "/", $name)),
            brotli: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".br")),
        }
    };
}

static FILES: [File; 4] = [
    embed!("board_bg.wasm", "application/wasm"),
    embed!("board.js", "text/javascript; charset=utf-8"),
    embed!("board.css", "text/css; charset=utf-8"),
    embed!("icon.svg", "image/svg+xml"),
];

pub fn router() -> Router<App> {
    let add = |router: Router<App>, file: &'static File| {
        router.route(&format!("/assets/{BUILD}/{}", file.name), get(async |headers| file.respond(&headers)))
    };
    FILES.iter().fold(Router::new(), add).fallback(page)
}

impl File {
    fn respond(&self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
            (header::VARY, "accept-encoding"),
        ];
        match request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()) {
            Some(accepted) if accepted.contains("br") => {
                (headers, [(header::CONTENT_ENCODING, "br")], self.brotli).into_response()
            }
            _ => (headers, self.plain).into_response(),
        }
    }
}

/// Every view of the board has its own URL, and they all load this page.
async fn page(method: Method, uri: Uri) -> Response {
    let not_a_view =
        ["/api/", "/assets/", "/hooks/", "/mcp/", "/."].iter().any(|prefix| uri.path().starts_with(prefix));
    if not_a_view || !matches!(method, Method::GET | Method::HEAD) {
        let path = excerpt(uri.path(), 200);
        let message =
            format!("There is no {method} {path}. MCP is at /mcp, and /api/v1/openapi.json lists the API.");
        return Error::not_found(message).into_response();
    }
    let headers = [(header::CONTENT_SECURITY_POLICY, POLICY), (header::REFERRER_POLICY, "no-referrer")];
    (headers, Html(include_str!("board.html").replace("{build}", BUILD))).into_response()
}
