//! The server's settings: defaults, then `config.toml`, then `RELAYBAY_<KEY>`, then flags.

use std::{
    env,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use shared::{RulesMode, SessionId, SessionRef};

use crate::{
    domain::{folders::without_tilde, rules::RulesLayer},
    lenient::Reader,
};

/// All that a background server and a handoff's run inherit, with `RELAYBAY_*` and `pass_env`, so that
/// the credentials of the terminal in one project reach no other.
const INHERITED: [&str; 10] = [
    "HOME",
    "USER",
    "PATH",
    "LANG",
    "SHELL",
    "TERM",
    "TMPDIR",
    "HANDOFF_DIR",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
];

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    pub host: String,
    pub port: u16,
    /// Names under which the server may be reached, besides the loopback ones.
    pub allowed_hosts: Vec<String>,
    pub desktop_link_template: String,
    pub done_window_days: u16,
    pub require_tracker_log: bool,
    /// Values of `waiting_on` that mean the owner.
    pub owner_names: Vec<String>,
    pub rules_mode: RulesMode,
    pub rules: RulesLayer,
    /// After how many tool calls an agent is reminded of its plan; 0 for never.
    pub plan_reminder_every: u16,
    /// Folders that screenshots may come from, besides the project's and the temporary one.
    pub attachment_roots: Vec<String>,
    pub attachments_max_mb: u16,
    pub attachments_task_max_mb: u16,
    /// Further environment variables that a server started in the background keeps.
    pub pass_env: Vec<String>,
    pub handoff_dir: PathBuf,
    #[schemars(range(min = 1))]
    pub max_parallel_runs: u16,
    #[schemars(range(min = 1))]
    pub run_time_limit_seconds: u32,
    /// Codex shows no prompt of its own while its request waits on the board.
    pub hold_codex_approvals: bool,
    #[serde(skip)]
    pub in_background: bool,
    /// The demo starts no agents.
    #[serde(skip)]
    pub is_demo: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            host: "127.0.0.1".into(),
            port: 8765,
            allowed_hosts: Vec::new(),
            desktop_link_template: "claude://claude.ai/epitaxy/{id}".into(),
            done_window_days: 7,
            require_tracker_log: false,
            owner_names: ["owner", "me", "you"].map(String::from).into(),
            rules_mode: RulesMode::default(),
            rules: RulesLayer::default(),
            plan_reminder_every: 30,
            attachment_roots: Vec::new(),
            attachments_max_mb: 10,
            attachments_task_max_mb: 200,
            pass_env: Vec::new(),
            handoff_dir: "~/.claude/handoff".into(),
            max_parallel_runs: 3,
            run_time_limit_seconds: 3_600,
            hold_codex_approvals: false,
            in_background: false,
            is_demo: false,
        }
    }
}

/// Marks an error as the settings' fault, for the exit code.
#[derive(Debug, thiserror::Error)]
#[error("bad settings")]
pub struct BadSettings;

impl Settings {
    pub fn load(file: &Path) -> Result<Self> {
        let reader = Reader::<Self>::new("key");
        let load = || {
            let in_file = || format!("in {}", file.display());
            let mut keys = reader.conform(read_file(file).with_context(in_file)?).with_context(in_file)?;
            if let Some(folder) = env::var_os("HANDOFF_DIR").filter(|folder| !folder.is_empty()) {
                keys["handoff_dir"] = json!(std::path::absolute(without_tilde(folder.as_ref()))?);
            }
            for (key, value) in from_environment(&reader) {
                let variable = || format!("in {}", variable(key));
                keys[key] =
                    reader.conform(Value::from_iter([(key, value)])).with_context(variable)?[key].take();
            }
            reader.read(keys)?.checked()
        };
        load().context(BadSettings)
    }

    fn checked(mut self) -> Result<Self> {
        self.handoff_dir = without_tilde(&self.handoff_dir);
        ensure!(self.handoff_dir.is_absolute(), "`handoff_dir` must be an absolute path, or start with ~.");
        ensure!(
            self.desktop_link_template.contains("{id}"),
            "`desktop_link_template` must hold {{id}}, where the session's id goes."
        );
        ensure!(
            !self.host.is_empty() && !self.host.contains(['/', ' ']),
            "`host` takes an address such as 127.0.0.1, not {:?}.",
            self.host
        );
        for name in &self.pass_env {
            ensure!(
                name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'),
                "`pass_env` takes a list of names such as [\"ONE\", \"TWO\"], not {name:?}."
            );
        }
        for host in &self.allowed_hosts {
            ensure!(
                host.parse::<axum::http::uri::Authority>().is_ok() && !host.contains('*'),
                "`allowed_hosts` takes names such as board.example.com or board.example.com:8443, not {host:?}."
            );
        }
        Ok(self)
    }

    pub fn inherited(&self) -> impl Iterator<Item = (OsString, OsString)> {
        env::vars_os().filter(|(name, _)| {
            let name = name.to_str().unwrap_or_default();
            INHERITED.contains(&name)
                || name.starts_with("RELAYBAY_")
                || self.pass_env.iter().any(|it| it == name)
        })
    }

    /// Whether `waiting_on` starts with a name of the owner, as `Owner (needs a decision)` does.
    pub fn names_owner(&self, waiting_on: &str) -> bool {
        let waiting_on = waiting_on.to_lowercase();
        let waiting_on = waiting_on.trim_start_matches('@').trim_start_matches("the ");
        self.owner_names.iter().any(|name| {
            let rest = waiting_on.strip_prefix(&name.to_lowercase());
            rest.is_some_and(|rest| {
                !rest.trim_start_matches(['-', '_', '.']).starts_with(char::is_alphanumeric)
            })
        })
    }

    pub fn session_ref(&self, id: SessionId, name: String, desktop_id: Option<String>) -> SessionRef {
        let desktop_link = desktop_id.as_ref().map(|id| self.desktop_link_template.replace("{id}", id));
        SessionRef { id, name, desktop_id, desktop_link }
    }
}

fn read_file(file: &Path) -> Result<Value> {
    match fs::read_to_string(file) {
        Ok(text) => Ok(toml::from_str(&text)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Map::new().into()),
        Err(error) => Err(error).context("cannot read it as UTF-8 text"),
    }
}

fn variable(key: &str) -> String {
    format!("RELAYBAY_{}", key.to_uppercase())
}

/// The keys that the environment sets. A list there is JSON, or separated by commas.
fn from_environment(reader: &Reader<Settings>) -> impl Iterator<Item = (&str, Value)> {
    let keys = reader.schema().get("properties").and_then(Value::as_object).into_iter().flatten();
    keys.filter_map(|(key, schema)| {
        let text = env::var(variable(key)).ok().filter(|text| !text.is_empty())?;
        let commas = schema["type"] == "array" && !text.starts_with('[');
        let value = if commas { text.split(',').map(str::trim).collect() } else { text.into() };
        Some((key.as_str(), value))
    })
}
