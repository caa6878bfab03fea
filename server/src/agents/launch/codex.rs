//! `codex exec`, with the settings that would let a run out of its sandbox turned off.

use anyhow::Result;
use heck::ToSnakeCase;
use itertools::Itertools;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use shared::Assignment;

use super::{CREATING_TOOLS, Launch};
use crate::agents::setup::{SERVER, codex};

/// What the guard needs, and the board in order to show the session from its start to its end.
const HOOKS: [&str; 3] = ["SessionStart", "PreToolUse", "SessionEnd"];

pub fn argv(launch: &Launch, prompt: Option<&str>, output: &[&str]) -> Result<Vec<String>> {
    let Assignment { model, effort, execution_mode, .. } = launch.assignment;
    let sandbox = if execution_mode.writes() { "workspace-write" } else { "read-only" };
    let effort = format!("model_reasoning_effort={effort}");
    let fixed = [
        "codex",
        "exec",
        "--model",
        model,
        "-c",
        &effort,
        "--sandbox",
        sandbox,
        "--skip-git-repo-check",
        "--ignore-rules",
    ];

    let mut settings = vec!["approval_policy=never".to_owned()];
    if execution_mode.writes() {
        settings.push("sandbox_workspace_write={network_access=false,writable_roots=[]}".into());
    }
    settings.extend(connection(launch)?);

    let folder = launch.folder.into_iter().flat_map(|folder| ["-C", folder]);
    let settings = settings.iter().flat_map(|setting| ["-c", setting]);
    Ok(fixed
        .into_iter()
        .chain(folder)
        .chain(settings)
        .chain(output.iter().copied())
        .chain([prompt.unwrap_or("-")])
        .map(Into::into)
        .collect())
}

/// Whatever of relaybay the user's own settings lack. JSON's strings and lists of them are TOML's too.
fn connection(Launch { registration, .. }: &Launch) -> Result<Vec<String>> {
    let own = codex::Trust::read()?;
    // Settings are merged, so an entry with a URL cannot be turned into one with a command.
    let entry = format!("mcp_servers.{SERVER}{}", if own.is_over_http { "_run" } else { "" });
    let mut settings = vec![format!("{entry}.disabled_tools={}", json!(CREATING_TOOLS))];
    settings.extend(own.is_over_http.then(|| format!("mcp_servers.{SERVER}.enabled=false")));
    if own.is_over_http || !own.has_server {
        settings.push(format!("{entry}.command={}", json!(registration.binary)));
        settings.push(format!("{entry}.args={}", Value::from_iter(registration.args(&["mcp"]))));
    }
    // `codex exec` skips a hook that is not trusted without a word. Bypassing trust would also run
    // the repository's hooks, so ours are given as flags, each with the hash that trusts it.
    if !own.handlers.iter().any(|handler| own.hashes.contains(&hash("PreToolUse", handler))) {
        let handler = codex::handler(registration)?;
        let (command, timeout) = (&handler["command"], &handler["timeout"]);
        settings.extend(HOOKS.map(|event| {
            format!(r#"hooks.{event}=[{{hooks=[{{type="command",command={command},timeout={timeout}}}]}}]"#)
        }));
        let trust = |event: &str| {
            format!(
                r#""/<session-flags>/config.toml:{}:0:0"={{trusted_hash="{}"}}"#,
                event.to_snake_case(),
                hash(event, &handler)
            )
        };
        settings.push(format!("hooks.state={{{}}}", HOOKS.into_iter().map(trust).join(",")));
    }
    Ok(settings)
}

/// As Codex computes it: of the hook's normal form, as compact JSON with sorted keys.
fn hash(event: &str, handler: &Value) -> String {
    let hook = json!({ "async": false, "command": handler["command"], "timeout": handler["timeout"], "type": "command" });
    let identity = json!({ "event_name": event.to_snake_case(), "hooks": [hook] });
    format!("sha256:{}", hex::encode(Sha256::digest(identity.to_string())))
}
