//! Registering relaybay in each client's settings, and taking it out again.

mod claude;
mod codex;
mod file;
mod hooks;

use std::{env, path::PathBuf, process::Command};

use anyhow::Result;
use shared::{Client, Integration};

pub use self::file::Edit;
use super::program;

/// The name of the MCP server in both clients.
const SERVER: &str = "relaybay";

/// How a client is to run relaybay.
pub struct Registration {
    /// The binary's absolute path.
    pub binary: String,
    /// Flags for both `mcp` and `hook`. Codex passes on almost no environment.
    pub flags: Vec<String>,
    pub wake: bool,
}

impl Registration {
    fn args<'a>(&'a self, first: &'a [&str]) -> impl Iterator<Item = &'a str> {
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
}

/// What must change in the client's files so that they hold `wanted`, or with `None`, nothing of relaybay.
pub fn edits(client: Client, wanted: Option<&Registration>) -> Result<Vec<Edit>> {
    let edits = match client {
        Client::ClaudeCode => claude::edits(wanted)?,
        Client::Codex => codex::edits(wanted)?,
    };
    Ok(edits.into_iter().filter(Edit::changes_something).collect())
}

pub fn inspect(client: Client) -> Integration {
    let installed = match client {
        Client::ClaudeCode => claude::installed(),
        Client::Codex => codex::installed(),
    };
    let error = installed.as_ref().err().map(|error| format!("{error:#}"));
    let Installed { hooks, mcp, wakes, url } = installed.unwrap_or_default();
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
