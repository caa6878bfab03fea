//! What the guard makes of a tool call.

use serde::{Deserialize, Serialize};

use crate::{Level, Slug, StandKind, keywords::keywords};

keywords! {
    /// From the mildest to the strictest. None of them approves a call: the client's own checks follow.
    pub enum Outcome {
        Pass = "pass",
        Log = "log",
        Warn = "warn",
        Ask = "ask",
        Deny = "deny",
    }
}

/// What a call means for one stand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Touch {
    pub project: Slug,
    pub environment: String,
    pub kind: StandKind,
    /// The stand's name that the call holds.
    pub matched: String,
    pub level: Level,
    /// The rule that takes the call for a change, or cannot tell.
    pub rule: Option<String>,
    pub decision: Outcome,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Ruling {
    pub decision: Outcome,
    /// As the agent would be told it.
    pub reason: String,
    /// The strictest first.
    pub touches: Vec<Touch>,
    /// It names a live stand, even one whose guard is off.
    pub is_on_live: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Trial {
    pub command: String,
}

/// A line of the journal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct LiveAction {
    pub environment: String,
    pub tool: String,
    /// Masked and shortened.
    pub command: String,
    pub decision: Outcome,
    pub level: Level,
    pub rule: Option<String>,
}
