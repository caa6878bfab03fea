//! Bearer tokens.

use axum::{
    extract::{Request, State},
    http::{HeaderMap, header},
    middleware::Next,
    response::Response,
};
use shared::ProblemKind;

use crate::{
    domain::App,
    error::{Error, Result},
};

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// Leaves the token's `Role` in the request's extensions.
pub async fn require_token(State(app): State<App>, mut request: Request, next: Next) -> Result<Response> {
    let refuse = |problem: &str| {
        let message =
            format!("{problem} Send `Authorization: Bearer <token>`, with what `relaybay token` prints.");
        Error::new(ProblemKind::Unauthorized, message)
    };
    let token = bearer(request.headers()).ok_or_else(|| refuse("The request has no token."))?;
    let role = app.home.role_of(token).ok_or_else(|| refuse("The token is wrong, or was rotated."))?;
    request.extensions_mut().insert(role);
    Ok(next.run(request).await)
}
