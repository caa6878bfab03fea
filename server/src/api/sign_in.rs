//! Signing a browser in.

use shared::{SignInCode, SignedIn};

use super::prelude::*;
use crate::domain::sign_in;

/// Make a one-time code for a sign-in link, `/#code=<code>`. Owner only.
#[utoipa::path(post, path = "/sign-in/codes", responses((status = CREATED, body = SignInCode)))]
pub async fn issue_code(State(app): State<App>, caller: Caller) -> Result<(StatusCode, Json<SignInCode>)> {
    Ok((StatusCode::CREATED, Json(sign_in::issue(&app, caller.role)?)))
}

/// Trade a one-time code for the owner's token.
#[utoipa::path(post, path = "/sign-in", security(()), request_body = SignInCode, responses((status = OK, body = SignedIn)))]
pub async fn sign_in(State(app): State<App>, Body(code): Body<SignInCode>) -> Result<Json<SignedIn>> {
    sign_in::redeem(&app, &code).map(Json)
}
