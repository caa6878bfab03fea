//! Codex: hooks in `hooks.json`, and the MCP server in `config.toml`. Codex approves tools by their
//! annotations, so it needs no list of them.

use std::{env, path::PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use shared::Client;
use toml_edit::{Array, DocumentMut, Item, RawString, Table, TableLike, value};

use super::{Edit, Installed, RELAYOS, Registration, SERVER, folder, hooks};
use crate::{
    domain::holdups::LONGEST_UNATTENDED,
    json::{self, Object},
    text_file,
};

/// The most that Codex allows a SessionEnd hook.
const TIMEOUT_SECONDS: u64 = 3;
const NOT_TOML: &str = "it is not valid TOML. Correct it, then try again";
const SERVERS: &str = "mcp_servers";

fn path(name: &str) -> PathBuf {
    folder(Client::Codex).join(name)
}

fn read() -> Result<(Object, toml::Value)> {
    let place = |name| move || format!("in {}", path(name).display());
    let hooks = json::parse(&text_file::read(&path("hooks.json"))?).with_context(place("hooks.json"))?;
    let config = toml::from_str(&text_file::read(&path("config.toml"))?)
        .context(NOT_TOML)
        .with_context(place("config.toml"))?;
    Ok((hooks, config))
}

/// What the user's own settings give a run.
pub struct Trust {
    pub has_server: bool,
    /// Its token then comes from a variable that a run does not get.
    pub is_over_http: bool,
    /// relaybay's hooks, and the hashes of all hooks that are trusted and on.
    pub handlers: Vec<Value>,
    pub hashes: Vec<String>,
}

impl Trust {
    pub fn read() -> Result<Self> {
        let (hooks, config) = read()?;
        let states = config
            .get("hooks")
            .and_then(|hooks| hooks.get("state")?.as_table())
            .into_iter()
            .flat_map(toml::Table::values);
        let on = states.filter(|state| state.get("enabled").and_then(toml::Value::as_bool) != Some(false));
        Ok(Self {
            has_server: server(&config, SERVER).is_some(),
            is_over_http: server(&config, SERVER).is_some_and(|server| server.get("url").is_some()),
            handlers: hooks::our_handlers(&hooks).cloned().collect(),
            hashes: on.filter_map(|state| state.get("trusted_hash")?.as_str()).map(Into::into).collect(),
        })
    }
}

fn server<'a>(config: &'a toml::Value, name: &str) -> Option<&'a toml::Value> {
    config.get(SERVERS)?.get(name)
}

pub(super) fn installed() -> Result<Installed> {
    let (hooks, config) = read()?;
    for (table, key) in [(config.get("features"), "hooks"), (server(&config, SERVER), "enabled")] {
        let is_off = table.and_then(|table| table.get(key)?.as_bool()) == Some(false);
        ensure!(
            !is_off,
            "`{key} = false` in {} turns relaybay off. Remove it",
            path("config.toml").display()
        );
    }
    let hooks = hooks::ours(&hooks);
    let is_ours = |server: &toml::Value| {
        server.get("command").and_then(toml::Value::as_str).is_some_and(|it| it.ends_with(SERVER))
    };
    Ok(Installed {
        hooks: !hooks.is_empty(),
        url: hooks::url(&hooks),
        wakes: !hooks.is_empty() && hooks.iter().flatten().all(|word| word != "--no-wake"),
        mcp: server(&config, SERVER).is_some(),
        relayos: server(&config, RELAYOS).is_some_and(|server| !is_ours(server)),
    })
}

pub fn edits(wanted: Option<&Registration>) -> Result<[Edit; 2]> {
    let handlers = wanted.map(handlers).transpose()?.unwrap_or_default();
    Ok([
        Edit::new(path("hooks.json"), |text| json::edit(text, |settings| hooks::set(settings, &handlers)))?,
        Edit::new(path("config.toml"), |text| register(text, wanted))?,
    ])
}

pub fn handler(wanted: &Registration) -> Result<Value> {
    let args: &[_] = if wanted.wake {
        &["hook", "--client", "codex"]
    } else {
        &["hook", "--client", "codex", "--no-wake"]
    };
    hooks::handler(wanted, args, TIMEOUT_SECONDS)
}

fn handlers(wanted: &Registration) -> Result<Vec<(&'static str, Value)>> {
    let forward = handler(wanted)?;
    Ok(hooks::EVENTS
        .into_iter()
        .chain(["Interrupt"])
        .map(|event| (event, hooks::timed_for(event, forward.clone(), LONGEST_UNATTENDED)))
        .collect())
}

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().context(NOT_TOML)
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
    // Codex passes on none of these, and a server that the bridge starts needs them to run the clients.
    for name in ["CODEX_HOME", "CLAUDE_CONFIG_DIR", "HANDOFF_DIR"] {
        if let Some(folder) = env::var_os(name).and_then(|folder| std::path::absolute(folder).ok()) {
            set(table(server, "env")?, name, value(folder.to_string_lossy().as_ref()));
        }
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
