//! What a headless run prints: `claude --output-format stream-json` and `codex exec --json`.

use itertools::Itertools;
use serde_json::Value;
use shared::{Usage, excerpt};

use super::tool_call;
use crate::domain::guard::{Call, Input};

/// What a command that writes outside Codex's sandbox is told, on Linux and on macOS.
const SANDBOX_ERRORS: [&str; 2] = ["Read-only file system", "Operation not permitted"];

pub enum Event {
    /// The client's id for the run.
    Started(String),
    Said(String),
    /// `call` is `None` for a tool of relaybay.
    Uses {
        label: String,
        call: Option<Call>,
    },
    /// A tool call is over.
    Used,
    Denied(String),
    Spent(Usage),
    Failed(String),
}

impl Event {
    /// For the log that the owner reads.
    pub fn line(&self) -> Option<String> {
        match self {
            Self::Said(text) => Some(text.clone()),
            Self::Uses { label, .. } => Some(format!("→ {label}")),
            Self::Denied(what) => Some(format!("Denied: {what}")),
            Self::Failed(why) => Some(format!("Failed: {why}")),
            Self::Started(_) | Self::Used | Self::Spent(_) => None,
        }
    }
}

/// The two clients' types of event have different names, so one reader serves both.
pub fn events(line: &Value, folder: Option<&str>) -> Vec<Event> {
    let blocks = || line["message"]["content"].as_array().into_iter().flatten();
    match text(&line["type"]) {
        "system" if line["subtype"] == "init" => vec![Event::Started(text(&line["session_id"]).into())],
        "assistant" => blocks().filter_map(|block| claude_block(block, folder)).collect(),
        "user" => vec![Event::Used],
        "result" => claude_result(line),
        "thread.started" => vec![Event::Started(text(&line["thread_id"]).into())],
        "item.started" => codex_start(&line["item"], folder).into_iter().collect(),
        "item.completed" => codex_end(&line["item"], folder),
        "turn.completed" => {
            let count = |name: &str| line["usage"][name].as_u64().unwrap_or(0);
            let (input_tokens, cached_input_tokens) = (count("input_tokens"), count("cached_input_tokens"));
            vec![Event::Spent(Usage {
                input_tokens,
                cached_input_tokens,
                output_tokens: count("output_tokens"),
                cost_usd: None,
            })]
        }
        "turn.failed" => vec![Event::Failed(text(&line["error"]["message"]).into())],
        _ => Vec::new(),
    }
}

/// Codex tells of a patch that it refuses only on stderr.
pub fn denial_in(stderr_line: &str) -> Option<String> {
    stderr_line.split_once("error=patch rejected").map(|(_, why)| excerpt(&format!("apply_patch{why}"), 500))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn label(tool: &str, call: Option<&Call>) -> String {
    excerpt(&format!("{tool} {}", call.map(Call::text).unwrap_or_default()), 500)
}

fn claude_block(block: &Value, folder: Option<&str>) -> Option<Event> {
    match text(&block["type"]) {
        "text" => Some(Event::Said(text(&block["text"]).into())),
        "tool_use" => {
            let call =
                tool_call::read(text(&block["name"]), &block["input"].to_string(), folder.map(Into::into));
            Some(Event::Uses { label: label(text(&block["name"]), call.as_ref()), call })
        }
        _ => None,
    }
}

/// An API error has the subtype `success`, and a run whose calls were denied exits 0.
fn claude_result(line: &Value) -> Vec<Event> {
    let denials = line["permission_denials"].as_array().into_iter().flatten().map(|denial| {
        let tool = text(&denial["tool_name"]);
        Event::Denied(label(tool, tool_call::read(tool, &denial["tool_input"].to_string(), None).as_ref()))
    });
    // Unlike `usage`, `modelUsage` counts subagents too.
    let count = |of_model: &str, own: &str| match line["modelUsage"]
        .as_object()
        .filter(|models| !models.is_empty())
    {
        Some(models) => models.values().filter_map(|model| model[of_model].as_u64()).sum(),
        None => line["usage"][own].as_u64().unwrap_or(0),
    };
    let cached_input_tokens = count("cacheReadInputTokens", "cache_read_input_tokens");
    let usage = Usage {
        input_tokens: count("inputTokens", "input_tokens")
            + count("cacheCreationInputTokens", "cache_creation_input_tokens")
            + cached_input_tokens,
        cached_input_tokens,
        output_tokens: count("outputTokens", "output_tokens"),
        cost_usd: line["total_cost_usd"].as_f64(),
    };
    let said = line["result"].as_str().filter(|said| !said.is_empty());
    let end = match line["is_error"] == true || text(&line["subtype"]).starts_with("error") {
        true => Some(Event::Failed(said.unwrap_or(text(&line["subtype"])).into())),
        false => said.map(|said| Event::Said(said.into())),
    };
    denials.chain([Event::Spent(usage)]).chain(end).collect()
}

fn codex_start(item: &Value, folder: Option<&str>) -> Option<Event> {
    let uses = |tool: &str, input| {
        let call = Call::new(tool, input, folder.map(Into::into));
        Event::Uses { label: label(tool, Some(&call)), call: Some(call) }
    };
    match text(&item["type"]) {
        "command_execution" => Some(uses("Bash", Input::Shell(text(&item["command"]).into()))),
        "file_change" => {
            let changes = item["changes"].as_array()?.iter();
            Some(uses(
                "apply_patch",
                Input::Files(changes.map(|change| text(&change["path"]).into()).collect_vec()),
            ))
        }
        "mcp_tool_call" => {
            let tool = format!("mcp__{}__{}", text(&item["server"]), text(&item["tool"]));
            Some(Event::Uses {
                call: tool_call::read(&tool, &item["arguments"].to_string(), None),
                label: tool,
            })
        }
        _ => None,
    }
}

/// An item of the type `error` can be a mere warning.
fn codex_end(item: &Value, folder: Option<&str>) -> Vec<Event> {
    let (kind, status) = (text(&item["type"]), text(&item["status"]));
    let met_the_sandbox = SANDBOX_ERRORS.iter().any(|error| text(&item["aggregated_output"]).contains(error));
    match codex_start(item, folder) {
        None if kind == "agent_message" => vec![Event::Said(text(&item["text"]).into())],
        Some(Event::Uses { label, .. })
            if status == "declined" || kind == "file_change" && status == "failed" =>
        {
            vec![Event::Used, Event::Denied(label)]
        }
        Some(Event::Uses { label, call }) if status == "failed" && met_the_sandbox => {
            vec![Event::Uses { label: label.clone(), call }, Event::Used, Event::Denied(label)]
        }
        // An item can come with no start before it.
        Some(uses) => vec![uses, Event::Used],
        None => Vec::new(),
    }
}
