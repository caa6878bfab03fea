//! The reference pages under docs/ are written from what a running server says of itself.

use std::{env, fs, path::Path};

use itertools::Itertools;

use crate::support::*;

pub fn assert_current(page: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(page);
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, text).unwrap();
    }
    assert!(
        fs::read_to_string(file).is_ok_and(|stored| stored == text),
        "docs/{page} is outdated: run `make docs`"
    );
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn kind(schema: &Value) -> String {
    match (schema["enum"].as_array(), schema["items"]["properties"].as_object()) {
        (Some(words), _) => {
            words.iter().map(text).filter(|word| !word.is_empty()).map(|word| format!("`{word}`")).join(", ")
        }
        (_, Some(members)) => format!("list of {{{}}}", members.keys().join(", ")),
        _ => text(&schema["type"]).into(),
    }
}

fn tool_section(tool: &Value) -> String {
    let schema = &tool["inputSchema"];
    let row = |(name, argument): (&String, &Value)| {
        let required =
            schema["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let about = text(&argument["description"]).replace('<', "\\<").replace('|', "\\|");
        format!("| `{name}`{} | {} | {about} |\n", if required { " (required)" } else { "" }, kind(argument))
    };
    format!(
        "### {}\n\n{}{}\n\n| Argument | Type | Notes |\n|---|---|---|\n{}",
        text(&tool["name"]),
        text(&tool["description"]),
        if tool["annotations"]["readOnlyHint"] == true { " Read-only." } else { "" },
        schema["properties"].as_object().unwrap().iter().map(row).join(""),
    )
}

#[test]
fn the_tool_reference_is_current() {
    let server = Server::start("");
    let list = |method, name: &str| server.rpc(method, json!({}))["result"][name].as_array().unwrap().clone();
    let resources =
        [list("resources/list", "resources"), list("resources/templates/list", "resourceTemplates")];
    let resource = |it: &Value| {
        format!("| `{}{}` | {} |\n", text(&it["uri"]), text(&it["uriTemplate"]), text(&it["description"]))
    };
    let page = format!(
        "# MCP reference\n\n\
         `make docs` writes this page from the server's own lists. [Working on tasks](tasks.md) explains the \
         behaviour, and [Sessions and comments](sessions.md) the `session`, `session_title` and `hook_session` arguments.\n\n\
         ## Tools\n\n{}\n## Resources\n\n| URI | Holds |\n|---|---|\n{}\n## Task fields\n\n{}\n",
        list("tools/list", "tools").iter().map(tool_section).join("\n"),
        resources.iter().flatten().map(resource).join(""),
        server.resource("relaybay://schema/task"),
    );
    assert_current("tools.md", &page);
}
