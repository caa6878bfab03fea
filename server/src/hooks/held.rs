//! What a hook event means for the Inbox's holdups, and the answer to PermissionRequest.

use serde_json::{Value, json};
use shared::{Client, HoldupKind, Outcome, Ruling};

use super::HookEvent;
use crate::{
    domain::{
        App,
        guard::{self, Origin},
        holdups::{self, Progress, Verdict},
        sessions::Terminal,
    },
    error::Result,
};

/// Takes away what the event shows to be over.
pub fn note(app: &App, event: &HookEvent) -> Result<()> {
    let hook_id = event.hook_id()?;
    if !app.holdups.has_any_of(hook_id) {
        return Ok(());
    }
    let ran = event.request();
    let progress = match (event.hook_event_name.as_str(), &ran) {
        ("PreToolUse", _) => Progress::Starts { subagent: event.agent_id.as_deref() },
        ("PostToolUse" | "PostToolUseFailure", Some(ran)) => Progress::Ran(ran),
        ("SessionStart", _) if event.source.as_deref() == Some("compact") => return Ok(()),
        ("SessionStart" | "UserPromptSubmit" | "Stop" | "StopFailure" | "Interrupt", _) => Progress::Turns,
        _ => return Ok(()),
    };
    app.holdups.note(hook_id, &progress);
    Ok(())
}

/// What the agent last said, or why it could not go on.
pub fn last_words(event: &HookEvent) -> Option<(HoldupKind, String)> {
    let said = event.last_assistant_message.as_ref().and_then(|raw| text_of(raw.get()));
    match event.hook_event_name.as_str() {
        "Stop" => Some((HoldupKind::Finished, said?)),
        "StopFailure" => {
            let error = event.error.as_ref().and_then(|raw| text_of(raw.get()));
            Some((HoldupKind::Failed, said.or(error).unwrap_or("An API error ended the turn.".into())))
        }
        _ => None,
    }
}

/// One with half an emoji in it is no string to serde, and must not cost the whole event.
fn text_of(json: &str) -> Option<String> {
    serde_json::from_str(json).ok()
}

pub async fn permission(
    app: &App,
    event: HookEvent,
    client: Client,
    terminal: Terminal,
) -> Result<Option<Value>> {
    let (request, call) = (event.request(), event.call());
    let origin = Origin { client, hook_id: event.hook_id()?.into(), attempt: None };
    super::observe(app, event, client, terminal.clone()).await?;
    let Some(request) = request else { return Ok(None) };
    let ruling = match call {
        Some(call) => guard::judge(app, &origin, call, None).await?.ruling,
        None => {
            Ruling { decision: Outcome::Pass, reason: String::new(), touches: Vec::new(), is_on_live: false }
        }
    };
    Ok(holdups::ask(app, client, &terminal, request, &ruling).await?.map(|verdict| {
        let decision = match verdict {
            Verdict::Allow => json!({ "behavior": "allow" }),
            Verdict::Deny(message) => json!({ "behavior": "deny", "message": message.trim_end() }),
        };
        json!({ "hookSpecificOutput": { "hookEventName": "PermissionRequest", "decision": decision } })
    }))
}
