//! relaybay's entries in a `hooks` table, which has the same shape in both clients.

use std::{path::Path, time::Duration};

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::Registration;
use crate::json::{Object, within};

/// The events that both clients send, and on which the board's statuses and comments depend.
pub const EVENTS: [&str; 7] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "Stop",
    "SessionEnd",
];

/// A command hook. Both clients run its command in a shell.
pub fn handler(wanted: &Registration, args: &[&str], timeout_seconds: u64) -> Result<Value> {
    let command = shlex::try_join(std::iter::once(wanted.binary.as_str()).chain(wanted.args(args)))?;
    Ok(json!({ "type": "command", "command": command, "timeout": timeout_seconds }))
}

/// The hook for PermissionRequest waits for the owner.
pub fn timed_for(event: &str, mut handler: Value, longest_hold: Duration) -> Value {
    if event == "PermissionRequest" {
        handler["timeout"] = (longest_hold.as_secs() + 60).into();
    }
    handler
}

/// The words of `handler`, if it runs `relaybay hook`, from wherever that was installed.
fn our_words(handler: &Value) -> Option<Vec<String>> {
    let words = shlex::split(handler["command"].as_str()?)?;
    let [program, command, ..] = words.as_slice() else { return None };
    // A command line that the user has built around it is theirs.
    let does_more = words.iter().any(|word| word.starts_with(['&', '|', ';', '>']) || word.ends_with(';'));
    let name = Path::new(program).file_name()?;
    let is_relaybay =
        name == "relaybay" || std::env::current_exe().is_ok_and(|this| this.file_name() == Some(name));
    (is_relaybay && command == "hook" && !does_more).then_some(words)
}

/// The words of each of relaybay's hooks in `settings`.
pub fn ours(settings: &Object) -> Vec<Vec<String>> {
    our_handlers(settings).filter_map(our_words).collect()
}

pub fn our_handlers(settings: &Object) -> impl Iterator<Item = &Value> {
    let events = settings.get("hooks").and_then(Value::as_object).into_iter().flat_map(Object::values);
    let groups = events.filter_map(Value::as_array).flatten();
    groups
        .filter_map(|group| group["hooks"].as_array())
        .flatten()
        .filter(|handler| our_words(handler).is_some())
}

/// The `--url` in what `ours` returned.
pub fn url(hooks: &[Vec<String>]) -> Option<String> {
    hooks.first()?.iter().skip_while(|word| *word != "--url").nth(1).cloned()
}

/// Leaves exactly the `wanted` handlers of relaybay, each under its event, and everyone else's as
/// they are. Ours go last, because Codex remembers its trust in a hook by the hook's position.
pub fn set(settings: &mut Object, wanted: &[(&str, Value)]) -> Result<()> {
    within(settings, "hooks", |events: &mut Object| {
        let present = events.iter().filter(|(_, groups)| groups.is_array()).map(|(event, _)| event.clone());
        let names = present.chain(wanted.iter().map(|(event, _)| (*event).into())).unique().collect_vec();
        names.iter().try_for_each(|name| {
            let handlers = wanted.iter().filter(|(event, _)| event == name).map(|(_, handler)| handler);
            within(events, name, |groups| {
                set_groups(groups, handlers.map(|handler| json!({ "hooks": [handler] })).collect());
                Ok(())
            })
        })
    })
}

fn set_groups(groups: &mut Vec<Value>, mut missing: Vec<Value>) {
    groups.retain_mut(|group| {
        if let Some(index) = missing.iter().position(|wanted| wanted == group) {
            missing.remove(index);
            return true;
        }
        let Some(handlers) = group.get_mut("hooks").and_then(Value::as_array_mut) else { return true };
        let removed = handlers.extract_if(.., |handler| our_words(handler).is_some()).count();
        removed == 0 || !handlers.is_empty()
    });
    groups.extend(missing);
}
