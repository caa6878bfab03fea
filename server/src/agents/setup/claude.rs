//! Claude Code: hooks and approvals in `settings.json`, and the MCP server in `.claude.json`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::{Value, json};
use shared::Client;

use super::{
    Edit, Installed, Registration, SERVER, chosen_folder, file, folder, hooks,
    json::{self, Object, within},
};
use crate::domain::comments::LONGEST_WAIT;

const OWN_EVENTS: [&str; 3] = ["PostToolUseFailure", "Notification", "StopFailure"];
const TIMEOUT_SECONDS: u64 = 5;
/// An older one may ignore `asyncRewake`, and hold up the end of every turn while the hook waits.
const FIRST_TO_WAKE: [u32; 3] = [2, 1, 309];

fn settings_file() -> PathBuf {
    folder(Client::ClaudeCode).join("settings.json")
}

fn servers_file() -> PathBuf {
    chosen_folder(Client::ClaudeCode).or_else(std::env::home_dir).unwrap_or_default().join(".claude.json")
}

/// Takes what `claude --version` prints, such as `2.1.358 (Claude Code)`.
pub fn version_can_wake(printed: &str) -> bool {
    let version: Vec<u32> =
        printed.split(['.', ' ', '-', '\n']).map_while(|part| part.parse().ok()).collect();
    version.len() == FIRST_TO_WAKE.len() && version[..] >= FIRST_TO_WAKE[..]
}

pub fn installed() -> Result<Installed> {
    let read =
        |path: PathBuf| json::parse(&file::read(&path)?).with_context(|| format!("in {}", path.display()));
    let hooks = hooks::ours(&read(settings_file())?);
    Ok(Installed {
        hooks: !hooks.is_empty(),
        wakes: hooks.iter().flatten().contains(&"--wait".to_owned()),
        mcp: read(servers_file())?.get("mcpServers").is_some_and(|servers| servers[SERVER].is_object()),
    })
}

pub fn edits(wanted: Option<&Registration>) -> Result<[Edit; 2]> {
    let settings = |settings: &mut Object| {
        hooks::set(settings, &wanted.map(handlers).transpose()?.unwrap_or_default())?;
        within(settings, "permissions", |permissions| {
            within(permissions, "allow", |rules| approve(rules, wanted))
        })
    };
    let servers = |config: &mut Object| within(config, "mcpServers", |servers| register(servers, wanted));
    Ok([
        Edit::new(settings_file(), |text| json::edit(text, settings))?,
        Edit::new(servers_file(), |text| json::edit(text, servers))?,
    ])
}

fn handlers(wanted: &Registration) -> Result<Vec<(&'static str, Value)>> {
    let forward = hooks::handler(wanted, &["hook", "--client", "claude-code"], TIMEOUT_SECONDS)?;
    let mut handlers =
        hooks::EVENTS.into_iter().chain(OWN_EVENTS).map(|event| (event, forward.clone())).collect_vec();
    if wanted.wake {
        let mut wait = hooks::handler(
            wanted,
            &["hook", "--client", "claude-code", "--wait"],
            LONGEST_WAIT.as_secs() + 600,
        )?;
        wait["asyncRewake"] = true.into();
        handlers.push(("Stop", wait));
    }
    Ok(handlers)
}

/// By name, so that a tool which can start a process is never covered.
fn approve(rules: &mut Vec<Value>, wanted: Option<&Registration>) -> Result<()> {
    let prefix = format!("mcp__{SERVER}__");
    let mut missing = wanted
        .iter()
        .flat_map(|it| &it.approved_tools)
        .map(|tool| json!(format!("{prefix}{tool}")))
        .collect_vec();
    match wanted {
        Some(_) => missing.retain(|rule| !rules.contains(rule)),
        None => rules.retain(|rule| !rule.as_str().is_some_and(|rule| rule.starts_with(&prefix))),
    }
    rules.extend(missing);
    Ok(())
}

fn register(servers: &mut Object, wanted: Option<&Registration>) -> Result<()> {
    let Some(wanted) = wanted else {
        servers.shift_remove(SERVER);
        return Ok(());
    };
    within(servers, SERVER, |server: &mut Object| {
        server.retain(|key, _| !["url", "headers", "headersHelper"].contains(&key.as_str()));
        server.insert("type".into(), "stdio".into());
        server.insert("command".into(), wanted.binary.as_str().into());
        server.insert("args".into(), wanted.args(&["mcp"]).collect());
        Ok(())
    })
}
