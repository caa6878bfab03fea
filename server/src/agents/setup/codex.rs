//! Codex: hooks in `hooks.json`, and the MCP server in `config.toml`. Codex approves tools by their
//! annotations, so it needs no list of them.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;
use shared::Client;
use toml_edit::{Array, DocumentMut, Item, RawString, Table, TableLike, value};

use super::{Edit, Installed, Registration, SERVER, chosen_folder, folder, hooks};
use crate::{json, text_file};

/// The most that Codex allows a SessionEnd hook.
const TIMEOUT_SECONDS: u64 = 3;
const SERVERS: &str = "mcp_servers";

fn path(name: &str) -> PathBuf {
    folder(Client::Codex).join(name)
}

pub fn installed() -> Result<Installed> {
    let place = |name| move || format!("in {}", path(name).display());
    let hooks =
        hooks::ours(&json::parse(&text_file::read(&path("hooks.json"))?).with_context(place("hooks.json"))?);
    let config = parse(&text_file::read(&path("config.toml"))?).with_context(place("config.toml"))?;
    Ok(Installed {
        hooks: !hooks.is_empty(),
        url: hooks::url(&hooks),
        wakes: !hooks.is_empty() && hooks.iter().flatten().all(|word| word != "--no-wake"),
        mcp: config.get(SERVERS).and_then(|servers| servers.get(SERVER)).is_some(),
    })
}

pub fn edits(wanted: Option<&Registration>) -> Result<[Edit; 2]> {
    let handlers = wanted.map(handlers).transpose()?.unwrap_or_default();
    Ok([
        Edit::new(path("hooks.json"), |text| json::edit(text, |settings| hooks::set(settings, &handlers)))?,
        Edit::new(path("config.toml"), |text| register(text, wanted))?,
    ])
}

fn handlers(wanted: &Registration) -> Result<Vec<(&'static str, Value)>> {
    let args: &[_] = if wanted.wake {
        &["hook", "--client", "codex"]
    } else {
        &["hook", "--client", "codex", "--no-wake"]
    };
    let forward = hooks::handler(wanted, args, TIMEOUT_SECONDS)?;
    Ok(hooks::EVENTS.into_iter().chain(["Interrupt"]).map(|event| (event, forward.clone())).collect())
}

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().context("it is not valid TOML. Correct it, then try again")
}

fn register(text: &str, wanted: Option<&Registration>) -> Result<String> {
    let mut config = parse(text)?;
    let before = config.to_string();
    match wanted {
        Some(wanted) => fill(table(table(config.as_table_mut(), SERVERS)?, SERVER)?, wanted)?,
        None => unregister(&mut config),
    }
    Ok(match config.to_string() {
        after if after == before => text.into(),
        after if text.contains("\r\n") => after.replace("\r\n", "\n").replace('\n', "\r\n"),
        after => after,
    })
}

/// Comments above the table are the user's, often settings that are switched off, so they go to the end.
fn unregister(config: &mut DocumentMut) {
    let servers = config.get_mut(SERVERS).and_then(Item::as_table_like_mut);
    let Some(Item::Table(server)) = servers.and_then(|servers| servers.remove(SERVER)) else { return };
    if let Some(comments) = server.decor().prefix().and_then(RawString::as_str).filter(|it| it.contains('#'))
    {
        config.set_trailing(format!("{comments}{}", config.trailing().as_str().unwrap_or_default()));
    }
}

fn fill(server: &mut dyn TableLike, wanted: &Registration) -> Result<()> {
    for http_only in ["url", "bearer_token_env_var", "http_headers", "env_http_headers"] {
        server.remove(http_only);
    }
    let set = |table: &mut dyn TableLike, key: &str, item: Item| {
        _ = std::mem::replace(table.entry(key).or_insert(Item::None), item)
    };
    set(server, "command", value(&wanted.binary));
    set(server, "args", value(Array::from_iter(wanted.args(&["mcp"]))));
    // A server that the bridge starts needs this to wake Codex's sessions.
    if let Some(home) = chosen_folder(Client::Codex) {
        set(table(server, "env")?, "CODEX_HOME", value(home.to_string_lossy().as_ref()));
    }
    Ok(())
}

/// The table under `key`, which gets no header of its own while it holds only other tables.
fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, table.into());
    }
    parent
        .get_mut(key)
        .and_then(Item::as_table_like_mut)
        .with_context(|| format!("its `{key}` is not a table"))
}
