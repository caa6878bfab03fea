//! What a call of one of Claude Code's todo tools did to its list.

use serde_json::Value;
use shared::{StepStatus, TodoItem};

use super::keep;
use crate::domain::sessions::TodoEdit;

/// `event` is the JSON of a PostToolUse. It is read only if `tool` is a todo tool.
pub fn read(tool: &str, event: &[u8]) -> Option<TodoEdit> {
    if !matches!(tool, "TodoWrite" | "TaskCreate" | "TaskUpdate") {
        return None;
    }
    let event: Value = serde_json::from_slice(event).ok()?;
    let (input, response) = (&event["tool_input"], &event["tool_response"]);
    let item = |id, text: &Value, status: &Value| {
        Some(TodoItem { id, text: self::text(text)?, status: self::status(status).unwrap_or_default() })
    };
    Some(match tool {
        "TodoWrite" => TodoEdit::Replace(
            input["todos"]
                .as_array()?
                .iter()
                .filter_map(|it| item(None, &it["content"], &it["status"]))
                .collect(),
        ),
        "TaskCreate" => {
            TodoEdit::Add(item(id(&response["task"]["id"]), &input["subject"], &input["status"])?)
        }
        _ if response["success"] == false => return None,
        _ if input["status"] == "deleted" => TodoEdit::Remove { id: id(&input["taskId"])? },
        _ => TodoEdit::Update {
            id: id(&input["taskId"])?,
            text: text(&input["subject"]),
            status: status(&input["status"]),
        },
    })
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(keep)
}

fn id(value: &Value) -> Option<String> {
    text(value).or_else(|| Some(value.as_i64()?.to_string()))
}

fn status(value: &Value) -> Option<StepStatus> {
    if value == "completed" { Some(StepStatus::Done) } else { StepStatus::parse(value.as_str()?) }
}
