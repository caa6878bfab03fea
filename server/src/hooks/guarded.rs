//! The answer to PreToolUse. The server and `relaybay hook` both give it.

use serde_json::{Value, json};
use shared::{Outcome, Ruling};

/// `context` is what else the agent is to be told. There is no `allow`: it would skip the client's own prompt.
pub fn answer(ruling: &Ruling, context: Option<String>) -> Option<Value> {
    let warning = (ruling.decision == Outcome::Warn).then(|| ruling.reason.clone());
    let context =
        [warning, context].into_iter().flatten().reduce(|first, second| format!("{first}\n{second}"));
    let stops = ruling.decision >= Outcome::Ask;
    let mut output = json!({ "hookEventName": "PreToolUse" });
    if stops {
        output["permissionDecision"] = ruling.decision.as_str().into();
        output["permissionDecisionReason"] = ruling.reason.as_str().into();
    }
    if let Some(context) = &context {
        output["additionalContext"] = context.as_str().into();
    }
    (stops || context.is_some()).then(|| json!({ "hookSpecificOutput": output }))
}
