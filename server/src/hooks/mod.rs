//! `/hooks/<client>`: a client's hook event in, its answer out.

mod blocks;
pub mod guarded;
mod held;
mod todo;
mod wire;
pub mod wording;

use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::post,
};
use serde_json::{Value, json};
use shared::{Client, limits};

pub use self::wire::HookEvent;
use crate::{
    api::extract::Query,
    domain::{
        App, comments,
        guard::{self, Judged},
        holdups, secrets,
        sessions::{self, Answer, Terminal},
    },
    error::{Error, Result},
};

pub fn router() -> Router<App> {
    Router::new().route("/hooks/{client}", post(event)).route("/hooks/claude-code/wait", post(wait))
}

async fn event(
    State(app): State<App>,
    Path(client): Path<String>,
    Query(terminal): Query<Terminal>,
    event: HookEvent,
) -> Result<Response> {
    let client = Client::parse(&client)
        .ok_or_else(|| Error::not_found("Hooks go to /hooks/claude-code or /hooks/codex."))?;
    let name = event.hook_event_name.clone();
    let call = event.guarded_call(client, &terminal);
    app.handoffs.tracks.note_hook(event.hook_id().unwrap_or_default(), call.as_ref().map(|(_, call)| call));
    _ = held::note(&app, &event);
    if name == "PermissionRequest" {
        return held::permission(&app, event, client, terminal).await.map(respond);
    }
    if let Some((origin, call)) = call {
        let request = (client == Client::Codex).then(|| event.request()).flatten();
        let (heard, judged) = tokio::join!(biased; observe(&app, event, client, terminal), guard::judge(&app, &origin, call, request));
        // No failure but its own may cost the ruling.
        let (heard, Judged { ruling, entry }) = (heard.unwrap_or_default(), judged?);
        _ = guard::record(&app, entry).await;
        return Ok(respond(guarded::answer(&ruling, heard.as_ref().map(wording::answer))));
    }
    let (last_words, hook_id) = (held::last_words(&event), event.hook_id()?.to_owned());
    let answer = observe(&app, event, client, terminal).await?;
    if let Some((kind, words)) = last_words.filter(|_| answer.is_none()) {
        holdups::halt(&app, &hook_id, kind, &words).await?;
    }
    Ok(respond(answer.map(|answer| match answer {
        Answer::KeepGoing(_) => json!({ "decision": "block", "reason": wording::answer(&answer) }),
        _ => json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": wording::answer(&answer) } }),
    })))
}

async fn observe(app: &App, event: HookEvent, client: Client, terminal: Terminal) -> Result<Option<Answer>> {
    match event.into_observation(client, terminal)? {
        Some(observation) => sessions::observe(app, observation).await,
        None => Ok(None),
    }
}

/// The long poll of Claude Code's wake-up hook.
async fn wait(State(app): State<App>, event: HookEvent) -> Result<Response> {
    let post = comments::wait(&app, event.hook_id()?, event.hook_event_name == "SessionStart").await?;
    Ok(respond(post.map(|post| json!({ "wake": wording::post(&post) }))))
}

fn respond(answer: Option<Value>) -> Response {
    answer.map_or_else(|| StatusCode::NO_CONTENT.into_response(), |answer| Json(answer).into_response())
}

fn keep(text: &str) -> String {
    secrets::keep(text, limits::TITLE)
}
