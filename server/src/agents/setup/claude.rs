//! Claude Code: hooks and approvals in `settings.json`, and the MCP server in `.claude.json`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::{Value, json};
use shared::Client;

use super::{Edit, Installed, RELAYOS, Registration, SERVER, chosen_folder, folder, hooks};
use crate::{
    domain::comments::LONGEST_WAIT,
    json::{self, Object, within},
    mcp, text_file,
};

const OWN_EVENTS: [&str; 3] = ["PostToolUseFailure", "Notification", "StopFailure"];
const TIMEOUT_SECONDS: u64 = 5;
/// An older one may ignore `asyncRewake`, and hold up the end of every turn while the hook waits.
const FIRST_TO_WAKE: [u32; 3] = [2, 1, 309];

pub fn settings_file() -> PathBuf {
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

pub(super) fn installed() -> Result<Installed> {
    let read = |path: PathBuf| {
        json::parse(&text_file::read(&path)?).with_context(|| format!("in {}", path.display()))
    };
    let settings = read(settings_file())?;
    ensure!(
        settings.get("disableAllHooks") != Some(&Value::Bool(true)),
        "`disableAllHooks` in {} turns every hook off. Remove it",
        settings_file().display()
    );
    let (hooks, config) = (hooks::ours(&settings), Value::from(read(servers_file())?));
    let scopes = config["projects"].as_object().into_iter().flat_map(Object::values).chain([&config]);
    let mut relayos = scopes.map(|scope| &scope["mcpServers"][RELAYOS]).filter(|server| server.is_object());
    Ok(Installed {
        hooks: !hooks.is_empty(),
        url: hooks::url(&hooks),
        wakes: hooks.iter().flatten().contains(&"--wait".to_owned()),
        mcp: config["mcpServers"][SERVER].is_object(),
        relayos: relayos.any(|server| !server["command"].as_str().is_some_and(|it| it.ends_with(SERVER))),
    })
}

pub fn edits(wanted: Option<&Registration>) -> Result<[Edit; 2]> {
    let settings = |settings: &mut Object| {
        set_hooks(settings, wanted)?;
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

pub fn set_hooks(settings: &mut Object, wanted: Option<&Registration>) -> Result<()> {
    hooks::set(settings, &wanted.map(handlers).transpose()?.unwrap_or_default())
}

/// What `--mcp-config` takes.
pub fn servers_for(wanted: &Registration) -> Result<Value> {
    let mut servers = Object::new();
    register(&mut servers, Some(wanted))?;
    Ok(json!({ "mcpServers": servers }))
}

fn handlers(wanted: &Registration) -> Result<Vec<(&'static str, Value)>> {
    let forward = hooks::handler(wanted, &["hook", "--client", "claude-code"], TIMEOUT_SECONDS)?;
    let mut handlers = hooks::EVENTS
        .into_iter()
        .chain(OWN_EVENTS)
        .map(|event| (event, hooks::timed_for(event, forward.clone(), LONGEST_WAIT)))
        .collect_vec();
    if wanted.wake {
        let mut wait = hooks::handler(
            wanted,
            &["hook", "--client", "claude-code", "--wait"],
            LONGEST_WAIT.as_secs() + 600,
        )?;
        wait["asyncRewake"] = true.into();
        // After a start or a /clear, the session sits at its prompt with no Stop behind it.
        handlers.extend([("Stop", wait.clone()), ("SessionStart", wait)]);
    }
    Ok(handlers)
}

/// By name, so that a tool which can start a process is never covered.
fn approve(rules: &mut Vec<Value>, wanted: Option<&Registration>) -> Result<()> {
    let ours = mcp::closed_world_tools()
        .into_iter()
        .map(|tool| json!(format!("mcp__{SERVER}__{tool}")))
        .collect_vec();
    if wanted.is_some() {
        let missing = ours.into_iter().filter(|rule| !rules.contains(rule)).collect_vec();
        rules.extend(missing);
    } else {
        rules.retain(|rule| !ours.contains(rule));
    }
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
