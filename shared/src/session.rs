//! Agent sessions, and their bindings to tasks.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{SessionId, Slug, TaskKey, Timestamp, TodoItem, keywords::keywords};

keywords! {
    pub enum Client {
        ClaudeCode = "claude-code",
        Codex = "codex",
    }
}

impl Client {
    pub const fn label(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
        }
    }
}

keywords! {
    /// In the order in which sessions are listed.
    pub enum Status {
        /// Held up in its terminal, as by a permission prompt.
        Waiting = "waiting",
        Working = "working",
        /// Its turn is over.
        Idle = "idle",
        Ended = "ended",
    }
}

keywords! {
    /// How sure it is that a client's hooks belong to the session that shows them.
    pub enum Link {
        Exact = "exact",
        /// A desktop session, matched only by folder. It is sent no comments.
        Guessed = "guessed",
        /// It may be one of several desktop sessions, and stands alone until its agent says which.
        Unlinked = "unlinked",
    }
}

/// A session as a task shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct SessionRef {
    pub id: SessionId,
    pub name: String,
    /// `local_<uuid>`, for a session of the Claude desktop app.
    pub desktop_id: Option<String>,
    /// Opens the session in the desktop app.
    pub desktop_link: Option<String>,
}

impl fmt::Display for SessionRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.desktop_id {
            Some(id) if *id != self.name => write!(f, "{} ({id})", self.name),
            _ => f.write_str(&self.name),
        }
    }
}

/// A stretch of time in which one session worked on a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Binding {
    pub session: SessionRef,
    pub bound_at: Timestamp,
    pub unbound_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct BindSession {
    /// A desktop id (`local_<uuid>`) or a name.
    pub session: String,
    pub session_title: Option<String>,
}

/// What changes too often to be stored. The server forgets it when it stops.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Presence {
    /// Such as the current tool's name.
    pub activity: Option<String>,
    /// When a hook last reported.
    pub seen_at: Option<Timestamp>,
    /// Its wake-up hook is waiting for comments.
    pub listening: bool,
    /// Why the last attempt to wake it failed.
    pub wake_error: Option<String>,
}

impl Presence {
    /// With the activity and time of `earlier`, if no hook has reported since the server started.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            activity: self.activity.or(earlier.activity),
            seen_at: self.seen_at.or(earlier.seen_at),
            ..self
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct TaskRef {
    pub key: TaskKey,
    pub title: String,
}

/// A session, and all that tells it from the others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Session {
    pub id: SessionId,
    pub name: String,
    pub desktop_link: Option<String>,
    /// The id under which its client reports it.
    pub hook_id: Option<String>,
    pub link: Option<Link>,
    pub client: Option<Client>,
    /// `null` until one of its hooks has reported.
    pub status: Option<Status>,
    pub status_since: Option<Timestamp>,
    pub presence: Presence,
    /// The server will notice if its process ends without a word.
    pub watched: bool,
    /// The server can wake it with `codex queue`.
    pub queueable: bool,
    pub project: Option<Slug>,
    /// The root of its repository, or else its folder.
    pub repo: Option<String>,
    pub branch: Option<String>,
    pub tmux_pane: Option<String>,
    pub resume_command: Option<String>,
    /// The open tasks that it is bound to.
    pub tasks: Vec<TaskRef>,
    pub todo: Vec<TodoItem>,
    /// Unread replies in its own thread.
    pub unread_replies: i64,
}

impl Session {
    /// The slug of its folder's project, or else of its task's.
    pub fn home_project(&self) -> Option<&str> {
        self.project
            .as_ref()
            .map(|slug| slug.0.as_str())
            .or(self.tasks.first().map(|task| task.key.project()))
    }

    pub fn is_live(&self) -> bool {
        self.status.is_some_and(|status| status != Status::Ended)
    }
}

/// When a comment to `session` will arrive, or why it will not.
pub fn delivery_outlook(session: Option<&Session>) -> String {
    let Some(session) = session else {
        return "No session is bound to this task. The first one that is gets the comment.".into();
    };
    let Presence { listening, wake_error, .. } = &session.presence;
    let outlook = match (session.status, wake_error) {
        (None, _) => {
            "has sent no hook, so it sees comments only when it reads the task. Settings shows how its client is connected"
        }
        (Some(Status::Ended), _) => "has ended. Resume it, or bind another session",
        _ if session.link == Some(Link::Guessed) => {
            "is matched only by its folder, and gets comments once it calls relaybay"
        }
        (Some(Status::Working), _) => "is working, and gets comments with its next tool call or prompt",
        (Some(Status::Waiting), _) => {
            "is waiting in its terminal, and gets comments with its next tool call or prompt"
        }
        (Some(Status::Idle), Some(error)) => {
            return format!("{} is idle and could not be woken: {error}", session.name);
        }
        (Some(Status::Idle), None) if *listening || session.queueable => "is idle. A comment wakes it",
        (Some(Status::Idle), None) => "is idle, and gets comments with its next prompt",
    };
    format!("{} {outlook}.", session.name)
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct RenameSession {
    pub name: String,
}

/// How one client is connected, on the server's machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Integration {
    pub client: Client,
    pub found: bool,
    /// Its settings hold relaybay's hooks.
    pub hooks: bool,
    /// Its settings hold relaybay's MCP server.
    pub mcp: bool,
    pub wakes: bool,
    /// The server on another machine that it is set up for.
    pub url: Option<String>,
    /// What is wrong with its settings.
    pub error: Option<String>,
    pub last_hook: Option<Timestamp>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Assign {
    pub session: SessionId,
}

/// For a shell.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct StartCommand {
    pub client: Client,
    pub command: String,
}
