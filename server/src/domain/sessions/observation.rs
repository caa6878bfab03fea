//! A hook event in the domain's terms, and what follows from it alone.

use serde::{Deserialize, Serialize};
use shared::{Client, Status, excerpt, limits};

use super::{TodoEdit, Tracked};
use crate::domain::{App, folders::Folder};

pub struct Observation {
    pub client: Client,
    pub hook_id: String,
    pub cwd: Option<String>,
    /// The subagent that it comes from, under its parent's hook id.
    pub subagent: Option<String>,
    pub moment: Moment,
    pub terminal: Terminal,
}

pub enum Moment {
    Start {
        source: String,
    },
    Prompt,
    /// `mcp_call` is the id of the call, if it is to an MCP tool.
    BeforeTool {
        name: String,
        mcp_call: Option<String>,
        is_read_only: bool,
    },
    AfterTool {
        name: String,
        todo: Option<TodoEdit>,
    },
    Waiting {
        why: String,
    },
    /// The turn is over, and cannot be made to go on.
    Idle {
        why: &'static str,
    },
    /// The turn is about to end. `continued`: some hook has already made it go on.
    Stop {
        continued: bool,
    },
    End {
        reason: String,
    },
}

/// What `relaybay hook` knows of its surroundings. It travels in the query string.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Terminal {
    pub process: Option<String>,
    pub tmux_pane: Option<String>,
    /// The Claude desktop app's id for the window.
    pub desktop_id: Option<String>,
    /// Nobody sits at it, as under `claude -p`.
    pub unattended: bool,
    /// Its folders and processes are on another machine.
    pub remote: bool,
    pub no_wake: bool,
    /// Tells this run of the command from any other.
    pub attempt: Option<String>,
    /// The files in which `kubectl` would look up its context.
    pub kubeconfig: Option<String>,
}

impl Observation {
    pub(super) fn status_after(&self, app: &App, before: Option<Status>) -> Status {
        match (&self.moment, before) {
            // A subagent works on whatever the main agent does. It ends only a wait of its own.
            (Moment::BeforeTool { .. } | Moment::AfterTool { .. }, Some(before))
                if self.subagent.is_some() =>
            {
                let asker = app.presence.edit(&self.hook_id, |entry| entry.asker.clone());
                asker
                    .filter(|(id, _)| self.subagent.as_ref() == Some(id))
                    .map_or(before, |(_, earlier)| earlier)
            }
            // `/compact` at an idle prompt starts no turn.
            (Moment::Start { source }, Some(Status::Idle)) if source == "compact" => Status::Idle,
            (
                Moment::Start { .. } | Moment::Prompt | Moment::BeforeTool { .. } | Moment::AfterTool { .. },
                _,
            ) => Status::Working,
            (Moment::Waiting { .. }, _) => Status::Waiting,
            (Moment::Idle { .. } | Moment::Stop { .. }, _) => Status::Idle,
            (Moment::End { .. }, _) => Status::Ended,
        }
    }

    pub(super) fn activity(&self) -> String {
        let activity = match &self.moment {
            Moment::Start { source } => &format!("started ({source})"),
            Moment::Prompt => "prompt",
            Moment::BeforeTool { name: text, .. }
            | Moment::AfterTool { name: text, .. }
            | Moment::Waiting { why: text } => text,
            Moment::Idle { why } => *why,
            Moment::Stop { .. } => "turn finished",
            Moment::End { reason } => &format!("ended ({reason})"),
        };
        excerpt(activity, limits::TITLE)
    }

    pub(super) fn carries_mail(&self, session: &Tracked) -> bool {
        matches!(self.moment, Moment::Prompt | Moment::BeforeTool { .. } | Moment::AfterTool { .. })
            && self.subagent.is_none()
            && !session.is_guessed()
    }

    /// A subagent keeps a list of its own.
    pub(super) fn todo(&self) -> Option<&TodoEdit> {
        match &self.moment {
            Moment::AfterTool { todo, .. } if self.subagent.is_none() => todo.as_ref(),
            _ => None,
        }
    }

    pub(super) fn is_start(&self) -> bool {
        matches!(self.moment, Moment::Start { .. })
    }

    /// Whether it shows that the session runs somewhere else than was known.
    pub(super) fn is_news_of_place(&self, session: &Tracked) -> bool {
        self.is_start()
            || session.status.is_none()
            || self.terminal.process.is_some() && self.terminal.process != session.process
    }

    pub(super) fn needs_write(&self, app: &App, session: &Tracked) -> bool {
        !session.has_current(&self.hook_id)
            || self.is_news_of_place(session)
            || session.status != Some(self.status_after(app, session.status))
            || matches!(self.moment, Moment::Stop { .. })
            || self.todo().is_some()
            || session.has_mail && self.carries_mail(session)
    }

    pub(super) async fn folder(&self) -> Option<Folder> {
        let cwd = self.cwd.as_deref()?;
        Some(if self.terminal.remote { Folder::unseen(cwd) } else { Folder::look_at(cwd).await })
    }
}
