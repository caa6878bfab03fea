//! PreToolUse, as the guard takes and answers it. The server and `relaybay hook` both use this.

use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use shared::{Outcome, Ruling};

use crate::domain::guard::{Call, Input};

const OWN_TOOLS: &str = "mcp__relaybay__";
/// The lines of a Codex patch that name a file.
const PATCH_HEADS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// What the built-in tools' inputs hold for the guard. A file's new text is skipped unread.
#[derive(Deserialize)]
struct Fields {
    command: Option<Value>,
    /// Where Codex runs the command.
    workdir: Option<String>,
    file_path: Option<String>,
    notebook_path: Option<String>,
    path: Option<String>,
    pattern: Option<String>,
}

/// `None` if there is nothing to guard.
pub fn call(tool: &str, input: &RawValue, cwd: Option<String>) -> Option<Call> {
    let mut cwd = cwd;
    let read = match tool {
        own if own.starts_with(OWN_TOOLS) => return None,
        other if other.starts_with("mcp__") => serde_json::from_str(input.get()).map(Input::Mcp),
        _ => serde_json::from_str(input.get()).map(|mut fields: Fields| {
            cwd = fields.workdir.take().filter(|folder| folder.starts_with('/')).or(cwd.take());
            fields.into_input(tool)
        }),
    };
    Some(Call {
        tool: tool.into(),
        input: read.unwrap_or_else(|_| Input::Unreadable(input.get().into())),
        cwd,
    })
}

impl Fields {
    fn into_input(self, tool: &str) -> Input {
        match self.command {
            Some(Value::String(patch)) if tool == "apply_patch" => {
                let paths = patch
                    .lines()
                    .filter_map(|line| PATCH_HEADS.iter().find_map(|head| line.strip_prefix(head)));
                Input::Files(paths.map(|path| path.trim().into()).collect())
            }
            Some(Value::String(script)) => Input::Shell(script),
            Some(Value::Array(words)) => {
                Input::Shell(shlex::try_join(words.iter().filter_map(Value::as_str)).unwrap_or_default())
            }
            _ => {
                let under_path =
                    |pattern| std::path::Path::new(self.path.as_deref().unwrap_or("")).join(pattern);
                let globbed =
                    self.pattern.filter(|_| tool == "Glob").map(|it| under_path(it).to_string_lossy().into());
                Input::Files(
                    [self.file_path, self.notebook_path, self.path, globbed].into_iter().flatten().collect(),
                )
            }
        }
    }
}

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
