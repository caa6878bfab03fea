//! A tool call as the clients write it, in their hooks and their output.

use serde::Deserialize;
use serde_json::Value;

use crate::domain::guard::{Call, Input};

/// Someone who comes from RelayOS may keep its name for the server, and a run may have an entry of its own.
const OWN_TOOLS: [&str; 3] = ["mcp__relaybay__", "mcp__relayos__", "mcp__relaybay_run__"];
/// The lines of a Codex patch that name a file.
const PATCH_HEADS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// What the built-in tools' inputs hold for the guard. A file's new text is skipped unread.
#[derive(Deserialize)]
struct Fields {
    command: Option<Value>,
    /// Where Codex runs the command.
    workdir: Option<String>,
    #[serde(default)]
    run_in_background: Value,
    file_path: Option<String>,
    notebook_path: Option<String>,
    path: Option<String>,
    pattern: Option<String>,
}

/// `input` is JSON. `None` for a call to relaybay itself.
pub fn read(tool: &str, input: &str, mut cwd: Option<String>) -> Option<Call> {
    let mut in_background = false;
    let read = match tool {
        own if OWN_TOOLS.iter().any(|prefix| own.starts_with(prefix)) => return None,
        other if other.starts_with("mcp__") => serde_json::from_str(input).map(Input::Mcp),
        _ => serde_json::from_str(input).map(|mut fields: Fields| {
            cwd = fields.workdir.take().filter(|folder| folder.starts_with('/')).or(cwd.take());
            in_background = fields.run_in_background == true;
            fields.into_input(tool)
        }),
    };
    Some(Call {
        in_background,
        ..Call::new(tool, read.unwrap_or_else(|_| Input::Unreadable(input.into())), cwd)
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
