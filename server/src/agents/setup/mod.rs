//! Registering relaybay in each client's settings, and taking it out again.

pub mod claude;
pub mod codex;
mod file;
mod hooks;

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use shared::{Client, Integration};

pub use self::file::Edit;
use super::program;
use crate::{
    client::Remote,
    home::{Home, PROGRAM},
};

/// The name of the MCP server in both clients.
pub const SERVER: &str = "relaybay";
/// The name under which RelayOS is registered.
const RELAYOS: &str = "relayos";

/// How a client is to run relaybay.
pub struct Registration {
    /// The binary's absolute path.
    pub binary: String,
    /// Flags for both `mcp` and `hook`. Codex passes on almost no environment.
    pub flags: Vec<String>,
    pub wake: bool,
}

impl Registration {
    pub fn new(home: &Home, remote: &Remote, wake: bool) -> Result<Self> {
        let text = |path: &Path| {
            anyhow::Ok(std::path::absolute(path)?.to_str().context("a path is not UTF-8")?.to_owned())
        };
        let mut flags = vec!["--home".to_owned(), text(home.path())?];
        if let Some(url) = &remote.url {
            flags.extend(["--url".into(), url.clone()]);
        }
        if let Some(file) = &remote.token_file {
            flags.extend(["--token-file".into(), text(file)?]);
        }
        Ok(Self { binary: text(&PROGRAM)?, flags, wake })
    }

    /// A run has nobody at it to wake.
    pub fn for_runs(home: &Home) -> Result<Self> {
        Self::new(home, &Remote { url: None, token_file: None }, false)
    }

    pub fn args<'a>(&'a self, first: &'a [&str]) -> impl Iterator<Item = &'a str> {
        first.iter().copied().chain(self.flags.iter().map(String::as_str))
    }
}

/// What a client's settings hold of relaybay.
#[derive(Default)]
struct Installed {
    hooks: bool,
    mcp: bool,
    wakes: bool,
    url: Option<String>,
    /// They still hold a server called `relayos` that is not relaybay.
    relayos: bool,
}

/// What must change in the client's files so that they hold `wanted`, or with `None`, nothing of relaybay.
pub fn edits(client: Client, wanted: Option<&Registration>) -> Result<Vec<Edit>> {
    let edits = match client {
        Client::ClaudeCode => claude::edits(wanted)?,
        Client::Codex => codex::edits(wanted)?,
    };
    Ok(edits.into_iter().filter(Edit::changes_something).collect())
}

fn installed(client: Client) -> Result<Installed> {
    match client {
        Client::ClaudeCode => claude::installed(),
        Client::Codex => codex::installed(),
    }
}

/// What to say of a RelayOS that the client still starts beside relaybay.
pub fn leftover(client: Client) -> Option<String> {
    let advice = || {
        format!(
            "{} still starts RelayOS, whose tools have the same names. Run `{} mcp remove {RELAYOS}`.",
            client.label(),
            program(client)
        )
    };
    installed(client).is_ok_and(|installed| installed.relayos).then(advice)
}

pub fn inspect(client: Client) -> Integration {
    let installed = installed(client);
    let error = installed.as_ref().err().map(|error| format!("{error:#}"));
    let Installed { hooks, mcp, wakes, url, .. } = installed.unwrap_or_default();
    let found = which::which(program(client)).is_ok() || folder(client).is_dir();
    Integration { client, found, hooks, mcp, wakes, url, error, last_hook: None }
}

/// Asks the installed client.
pub fn supports_waking(client: Client) -> bool {
    let run = |args: &[&str]| {
        let output =
            Command::new(program(client)).args(args).output().ok().filter(|output| output.status.success());
        output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
    };
    match client {
        Client::ClaudeCode => claude::version_can_wake(&run(&["--version"])),
        Client::Codex => run(&["queue", "--help"]).contains("--thread"),
    }
}

/// The folder that the client's own variable names.
fn chosen_folder(client: Client) -> Option<PathBuf> {
    let variable = if client == Client::Codex { "CODEX_HOME" } else { "CLAUDE_CONFIG_DIR" };
    std::path::absolute(env::var_os(variable)?).ok()
}

fn folder(client: Client) -> PathBuf {
    chosen_folder(client)
        .unwrap_or_else(|| env::home_dir().unwrap_or_default().join(format!(".{}", program(client))))
}
