//! The agent CLIs: their command lines, their processes and their settings files.

pub mod codex;
pub mod launch;
pub mod output;
pub mod process;
pub mod setup;
pub mod tool_call;

use shared::Client;

pub const fn program(client: Client) -> &'static str {
    match client {
        Client::ClaudeCode => "claude",
        Client::Codex => "codex",
    }
}

/// A shell command that resumes the session, whatever its id and folder hold.
pub fn resume_command(client: Client, hook_id: &str, cwd: Option<&str>) -> Option<String> {
    let resume = if client == Client::Codex { "resume" } else { "--resume" };
    command_in(cwd, client, &[resume, hook_id]).filter(|_| !hook_id.starts_with('-'))
}

/// `None` if no command to paste can name the folder.
pub fn command_in(cwd: Option<&str>, client: Client, args: &[&str]) -> Option<String> {
    if cwd.is_some_and(|cwd| cwd.contains(char::is_control)) {
        return None;
    }
    let command = shlex::try_join([program(client)].iter().chain(args).copied()).ok()?;
    match cwd {
        Some(cwd) => Some(format!("cd {} && {command}", shlex::try_quote(cwd).ok()?)),
        None => Some(command),
    }
}
