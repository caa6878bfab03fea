//! How much the server takes on at once, which bounds its memory.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    body::{Bytes, HttpBody},
    extract::{FromRequest, Request},
    http::header,
    middleware::Next,
    response::{IntoResponse, Response},
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use shared::ProblemKind;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::MAX_BODY_BYTES;
use crate::error::{Error, Result};

const CONNECTIONS: usize = 1_000;
/// Of all the requests that are being answered. Small ones do not count, and so never wait.
const BODY_BYTES: usize = 128 << 20;
const SMALL: u64 = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(2);

static SEATS: Semaphore = Semaphore::const_new(CONNECTIONS);
static ROOM: Semaphore = Semaphore::const_new(BODY_BYTES);

/// Held for as long as its connection lasts. It is empty if there was none left.
#[derive(Clone)]
pub struct Seat(Option<Arc<SemaphorePermit<'static>>>);

impl Seat {
    pub fn take() -> Self {
        Self(SEATS.try_acquire().ok().map(Arc::new))
    }
}

/// macOS starts a process with 256, which the connections would use up before the database has its own.
pub fn allow_enough_files() {
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(4 * CONNECTIONS as u64);
    _ = setrlimit(Resource::Nofile, Rlimit { current: limit.current.map(|now| now.max(wanted)), ..limit });
}

pub fn too_large() -> Error {
    Error::new(ProblemKind::TooLarge, format!("The body is over {} MiB. Send less.", MAX_BODY_BYTES >> 20))
}

pub async fn admit(Extension(Seat(seat)): Extension<Seat>, request: Request, next: Next) -> Response {
    let refuse = |why: String| ([(header::CONNECTION, "close")], Error::unavailable(why)).into_response();
    if seat.is_none() {
        return refuse(format!(
            "relaybay has {CONNECTIONS} connections open, which is its limit. Close some, then try again."
        ));
    }
    let size = request.body().size_hint().upper().unwrap_or(MAX_BODY_BYTES as u64);
    if size > MAX_BODY_BYTES as u64 {
        return too_large().into_response();
    }
    if size <= SMALL {
        return match received(request).await {
            Ok(request) => next.run(request).await,
            Err(error) => error.into_response(),
        };
    }
    match tokio::time::timeout(PATIENCE, ROOM.acquire_many(size as u32)).await {
        Ok(_room) => next.run(request).await,
        Err(_) => refuse(format!(
            "relaybay is reading {} MiB of other requests. Try again in a moment.",
            BODY_BYTES >> 20
        )),
    }
}

/// A refusal that came before the body would close the connection unannounced, under the client's next request.
async fn received(request: Request) -> Result<Request> {
    let (head, body) = request.into_parts();
    let body = Bytes::from_request(Request::new(body), &()).await?;
    Ok(Request::from_parts(head, body.into()))
}
