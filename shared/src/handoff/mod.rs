//! Work that one agent hands to another. The names in the JSON are RelayOS's.

mod assignment;
mod envelope;
mod outcome;

use serde::{Deserialize, Serialize};

pub use self::{assignment::*, envelope::*, outcome::*};
use crate::{HandoffId, Markdown, Slug, TaskKey, Timestamp};

/// A handoff as a list or a card shows it. The database holds this JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct HandoffSummary {
    pub id: HandoffId,
    pub created_at: Timestamp,
    pub source_agent: Peer,
    pub target_agent: Peer,
    pub status: HandoffStatus,
    pub task_title: String,
    pub execution_mode: ExecutionMode,
    pub auto_spawn: bool,
    pub tags: Vec<String>,
    pub project: Option<Slug>,
    pub task: Option<TaskKey>,
    /// Why its run waits for the owner.
    pub approval: Option<String>,
    /// The first files that it changed and should not have.
    pub flagged: Vec<String>,
    /// It is in the Inbox, for one of those two reasons.
    pub needs_owner: bool,
    pub usage: Option<Usage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Handoff {
    pub summary: HandoffSummary,
    pub envelope: Envelope,
    pub events: Vec<AuditLine>,
    /// The task's description and the result's summary, rendered.
    pub description: Markdown,
    pub said: Markdown,
}

/// Part of a run's output, in plain words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct RunLog {
    pub lines: Vec<String>,
    /// What to pass as `after` for the rest.
    pub end: u64,
    pub more: bool,
}
