//! The event stream. It is read through `fetch`, because `EventSource` cannot send a token.

use std::pin::pin;

use eventsource_stream::Eventsource;
use futures::{
    StreamExt, TryStreamExt,
    future::{Either, select},
};
use gloo_net::http::Method;
use gloo_timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use shared::{EventId, PING_SECONDS};
use wasm_streams::ReadableStream;

/// Hands over each message's JSON, and returns when the connection ends or falls silent.
/// Dropping the future closes the connection.
pub async fn read(after: Option<EventId>, mut on_message: impl FnMut(&str)) {
    let mut request = super::request(Method::GET, "/events");
    if let Some(id) = after {
        request = request.header("last-event-id", &id.to_string());
    }
    let Some(body) = super::dispatch(request, None).await.ok().and_then(|response| response.body()) else {
        return;
    };
    let bytes = ReadableStream::from_raw(body).into_stream().map_ok(|chunk| Uint8Array::new(&chunk).to_vec());
    let mut events = pin!(bytes.eventsource());
    let silence = || TimeoutFuture::new(3 * PING_SECONDS * 1000);
    while let Either::Left((Some(Ok(event)), _)) = select(events.next(), silence()).await {
        on_message(&event.data);
    }
}
