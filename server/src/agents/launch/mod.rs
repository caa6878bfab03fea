//! The command line that runs a handoff, confined by its client's own flags.

mod claude;
mod codex;

use std::path::Path;

use anyhow::Result;
use shared::{Assignment, CliDetection, Peer};

use super::{program, setup::Registration};

/// A run reports its result, and starts no other.
const CREATING_TOOLS: [&str; 3] = ["create_handoff", "create_handoff_from_template", "create_quick_handoff"];

pub struct Launch<'a> {
    pub assignment: &'a Assignment,
    pub folder: Option<&'a str>,
    /// How the run reaches this relaybay.
    pub registration: &'a Registration,
    /// Where the files go that the flags name.
    pub support: &'a Path,
}

pub enum Prompt<'a> {
    Inline(&'a str),
    File(&'a Path),
}

impl Launch<'_> {
    /// With no `prompt`, it is read from stdin.
    pub fn argv(&self, prompt: Option<&str>) -> Result<Vec<String>> {
        match self.assignment.target_agent {
            Peer::Claude => claude::argv(self, prompt, &["--output-format", "text"]),
            Peer::Codex => codex::argv(self, prompt, &[]),
        }
    }

    /// For a run whose output is read as events. Only Claude Code can be given its `session` id.
    pub fn argv_to_spawn(&self, session: &str) -> Result<Vec<String>> {
        match self.assignment.target_agent {
            Peer::Claude => claude::argv(
                self,
                None,
                &["--output-format", "stream-json", "--verbose", "--session-id", session],
            ),
            Peer::Codex => codex::argv(self, None, &["--json"]),
        }
    }

    /// One to paste into a shell. Both clients would wait on an open stdin.
    pub fn command(&self, prompt: Prompt) -> Result<String> {
        let (argv, input) = match prompt {
            Prompt::Inline(text) => (self.argv(Some(text))?, "/dev/null".into()),
            Prompt::File(file) => (self.argv(None)?, file.to_string_lossy()),
        };
        let command = format!("{} < {}", join(&argv)?, shlex::try_quote(&input)?);
        match self.folder.filter(|_| self.assignment.target_agent == Peer::Claude) {
            Some(folder) => Ok(format!("cd {} && {command}", shlex::try_quote(folder)?)),
            None => Ok(command),
        }
    }
}

/// shlex also quotes `key=value`, which after a program's name needs none.
fn join(argv: &[String]) -> Result<String> {
    let is_plain = |word: &str| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "_.=".contains(c))
    };
    let words = argv.iter().map(|word| if is_plain(word) { Ok(word.into()) } else { shlex::try_quote(word) });
    Ok(words.collect::<Result<Vec<_>, _>>()?.join(" "))
}

/// What the flags cannot enforce, so that only the prompt asks for it.
pub fn advisory_notes(assignment: &Assignment) -> Vec<String> {
    let Assignment {
        target_agent,
        execution_mode,
        allowed_files,
        forbidden_files,
        constraints,
        allowed_commands,
        ..
    } = assignment;
    let has_scope = execution_mode.writes() && !(allowed_files.is_empty() && forbidden_files.is_empty());
    let (is_codex, runs_commands) =
        (*target_agent == Peer::Codex, execution_mode.writes() && !allowed_commands.is_empty());
    let notes = [
        (
            has_scope && is_codex,
            "Codex cannot be held to allowed_files and forbidden_files. They are in the prompt, and are checked afterwards.",
        ),
        (
            has_scope && !is_codex && runs_commands,
            "An allowed command can write outside allowed_files and inside forbidden_files. That is checked afterwards.",
        ),
        (
            runs_commands && is_codex,
            "Codex runs any command that its sandbox allows. allowed_commands is only in the prompt.",
        ),
        (!constraints.is_empty(), "constraints are only in the prompt."),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.into()).collect()
}

pub fn detect(peer: Peer) -> CliDetection {
    let name = program(peer.client());
    let path = which::which(name).ok().map(|path| path.to_string_lossy().into_owned());
    CliDetection { target_binary: name.into(), found: path.is_some(), resolved_path: path }
}
