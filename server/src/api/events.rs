//! The event log, as a list and as a live stream.

use std::future::ready;

use axum::{
    http::HeaderMap,
    response::{
        IntoResponse,
        sse::{self, Sse},
    },
};
use futures::StreamExt;
use shared::{Event, EventId, Page, StreamMessage};

use super::prelude::*;
use crate::{
    domain::events,
    error::Error,
    http::{BUILD, auth},
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ActivityQuery {
    project: Option<String>,
    task: Option<String>,
    /// Only the journal of actions on live stands.
    #[serde(default)]
    live: bool,
    /// Only events older than this one.
    before: Option<EventId>,
    /// 50 by default, at most 500.
    limit: Option<u32>,
}

/// List events, newest first.
#[utoipa::path(get, path = "/activity", params(ActivityQuery), responses((status = OK, body = Page<Event>)))]
pub async fn list_activity(
    State(app): State<App>,
    Query(query): Query<ActivityQuery>,
) -> Result<Json<Page<Event>>> {
    let ActivityQuery { project, task, live, before, limit } = query;
    events::recent(&app, project.as_deref(), task.as_deref(), live, before, limit.unwrap_or(50))
        .await
        .map(Json)
}

/// Follow the log as server-sent events, each with the card or project that it changed.
#[utoipa::path(
    get,
    path = "/events",
    params(("Last-Event-ID" = Option<i64>, Header, description = "Replay the events after this one first")),
    responses((status = OK, content_type = "text/event-stream", body = StreamMessage)),
)]
pub async fn stream_events(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let since = headers.get("last-event-id").map(|id| {
        let id = id.to_str().ok().and_then(|id| id.parse().ok());
        id.map(EventId).ok_or_else(|| {
            Error::invalid("Last-Event-ID must be an event's id. Leave it out to start from now.")
        })
    });
    let token = auth::bearer(&headers).unwrap_or_default().to_owned();
    let stream = events::follow(app.clone(), caller.role, since.transpose()?, BUILD)
        // Rotating a token also ends the streams that were opened with it.
        .take_while(move |_| ready(app.home.role_of(&token).is_some()))
        .map(|message| frame(&message.map_err(axum::Error::new)?));
    // Tells a proxy in front not to hold events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(stream)))
}

fn frame(message: &StreamMessage) -> Result<sse::Event, axum::Error> {
    let frame = sse::Event::default().event(message.name());
    match message.cursor() {
        Some(id) => frame.id(id.to_string()).json_data(message),
        None => frame.json_data(message),
    }
}
