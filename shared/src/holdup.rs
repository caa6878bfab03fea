//! What has stopped an agent until the owner acts. The server keeps these in memory only.

use serde::{Deserialize, Serialize};

use crate::{SessionId, Timestamp, Touch, keywords::keywords};

keywords! {
    pub enum HoldupKind {
        /// Its client asks whether a tool call may go ahead.
        Permission = "permission",
        /// The guard would have asked, and Codex cannot.
        Guard = "guard",
        Question = "question",
        Plan = "plan",
        Failed = "failed",
        Finished = "finished",
    }
}

impl HoldupKind {
    pub fn ends_the_turn(self) -> bool {
        matches!(self, Self::Failed | Self::Finished)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Holdup {
    /// Random, so that an answer from before a restart fits nothing after it.
    pub id: String,
    pub kind: HoldupKind,
    pub session: SessionId,
    pub since: Timestamp,
    pub tool: Option<String>,
    pub folder: Option<String>,
    /// Each argument of the call, or else the agent's words. Secrets are masked.
    pub parts: Vec<Part>,
    pub touches: Vec<Touch>,
    /// What the owner can do about it here.
    pub choices: Vec<Choice>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Part {
    pub name: String,
    pub text: String,
}

keywords! {
    pub enum Choice {
        Allow = "allow",
        /// This exact command, in this folder, until the session ends.
        AllowForSession = "allow_for_session",
        Deny = "deny",
        Reply = "reply",
        /// It leaves the Inbox. A client that waited goes on as it would without relaybay.
        Dismiss = "dismiss",
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Resolution {
    pub choice: Choice,
    /// The reason for a denial, or the reply.
    pub text: Option<String>,
}

/// A command that a session may run without asking again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Allowance {
    pub id: String,
    pub session: SessionId,
    pub command: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Holdups {
    /// Oldest first.
    pub open: Vec<Holdup>,
    pub allowances: Vec<Allowance>,
}
