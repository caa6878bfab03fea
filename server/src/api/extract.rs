//! axum's extractors, refusing in the API's own error format.

use axum::{
    extract::{
        FromRequest, FromRequestParts,
        rejection::{BytesRejection, JsonRejection, PathRejection, QueryRejection},
    },
    http::{StatusCode, request::Parts},
};
use serde::Deserialize;
use shared::{ProblemKind, Role};
use utoipa::IntoParams;

use crate::{
    domain::{Caller, paging::Window, secrets},
    error::Error,
    http::too_large,
};

#[derive(FromRequest)]
#[from_request(via(axum::Json), rejection(Error))]
pub struct Body<T>(pub T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Query), rejection(Error))]
pub struct Query<T>(pub T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(Error))]
pub struct Path<T>(pub T);

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// 20 by default, at most 500.
    limit: Option<u32>,
    offset: Option<u32>,
}

impl Paging {
    pub fn window(&self) -> Window {
        Window::new(self.limit.unwrap_or(20), self.offset)
    }
}

impl From<PathRejection> for Error {
    fn from(rejection: PathRejection) -> Self {
        misshapen(&rejection.body_text())
    }
}

impl From<JsonRejection> for Error {
    fn from(rejection: JsonRejection) -> Self {
        match rejection {
            JsonRejection::BytesRejection(rejection) => rejection.into(),
            rejection => misshapen(&rejection.body_text()),
        }
    }
}

impl From<BytesRejection> for Error {
    fn from(rejection: BytesRejection) -> Self {
        match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => too_large(),
            _ => misshapen(&rejection.body_text()),
        }
    }
}

impl From<QueryRejection> for Error {
    fn from(rejection: QueryRejection) -> Self {
        misshapen(&rejection.body_text())
    }
}

fn misshapen(why: &str) -> Error {
    Error::invalid(format!("{}. /api/v1/openapi.json describes what to send.", secrets::keep(why, 600)))
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Error> {
        let role = parts.extensions.get::<Role>().copied();
        role.map(Self::from).ok_or_else(|| Error::new(ProblemKind::Unauthorized, "This route needs a token."))
    }
}
