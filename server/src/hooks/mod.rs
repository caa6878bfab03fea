//! `/hooks/<client>`: a client's hook event in, its answer out.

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
use shared::{Client, excerpt, limits};

use self::wire::HookEvent;
use crate::{
    api::extract::Query,
    domain::{
        App, comments,
        secrets::{self, Scan},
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
    let Some(observation) = event.into_observation(client, terminal)? else { return Ok(respond(None)) };
    let context =
        |text| json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": text } });

    Ok(respond(sessions::observe(&app, observation).await?.map(|answer| match answer {
        Answer::Greeting(greeting) => context(wording::greeting(&greeting)),
        Answer::Mail(letters) => context(wording::mail(&letters)),
        Answer::Reminders(reminders) => context(wording::reminders(&reminders)),
        Answer::KeepGoing(letters) => json!({ "decision": "block", "reason": wording::overdue(&letters) }),
    })))
}

/// The long poll of Claude Code's wake-up hook.
async fn wait(State(app): State<App>, event: HookEvent) -> Result<Response> {
    let letters = comments::wait(&app, event.hook_id()?, event.hook_event_name == "SessionStart").await?;
    Ok(respond(letters.map(|letters| json!({ "wake": wording::mail(&letters) }))))
}

fn respond(answer: Option<Value>) -> Response {
    answer.map_or_else(|| StatusCode::NO_CONTENT.into_response(), |answer| Json(answer).into_response())
}

/// What is stored of a hook's free text. Masking comes first, since a key cut short would not be found.
fn keep(text: &str) -> String {
    excerpt(&secrets::mask(text, Scan::Thorough), limits::TITLE)
}
