//! A handoff as it is stored, in the database and in its file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Assignment, Failure, HandoffResult, Provenance, Spawn};
use crate::{HandoffId, Mark, Timestamp, keywords::keywords};

keywords! {
    pub enum HandoffStatus {
        /// It is offered to its target.
        Recorded = "recorded",
        Claimed = "claimed",
        /// Its run waits for a free place, or for the owner.
        Queued = "queued",
        /// Its run is under way.
        Spawning = "spawning",
        Completed = "completed",
        Failed = "failed",
        Cancelled = "cancelled",
    }
}

impl HandoffStatus {
    pub const fn is_final(self) -> bool {
        matches!(self, Self::Completed | Self::Failed | Self::Cancelled)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Envelope {
    pub id: HandoffId,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub status: HandoffStatus,
    #[serde(flatten)]
    pub assignment: Assignment,
    #[serde(default)]
    pub launch_command: String,
    #[serde(default)]
    pub audit_metadata: AuditMetadata,
    /// Why its run waits for the owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkout: Option<Checkout>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimed: Option<Mark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spawn: Option<Spawn>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<HandoffResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

impl Envelope {
    /// Where the work is done.
    pub fn folder(&self) -> Option<&str> {
        self.checkout.as_ref().map(|it| it.working_dir.as_str()).or(self
            .assignment
            .placing
            .working_dir
            .as_deref())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct AuditMetadata {
    #[serde(flatten)]
    pub provenance: Provenance,
    pub event_count: u32,
    pub last_event_ts: Timestamp,
    pub cli_detection: CliDetection,
    /// What only the prompt asks for.
    pub enforcement_notes: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct CliDetection {
    pub target_binary: String,
    pub found: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_path: Option<String>,
}

/// A handoff's own git worktree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Checkout {
    pub path: String,
    /// The handoff's folder in it.
    pub working_dir: String,
    pub branch: String,
    /// The checkout that it was branched from.
    pub origin: String,
    /// Commits what is left there, and merges the branch into the origin.
    pub merge_command: String,
    pub removed: bool,
}

/// A line of `audit.jsonl`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct AuditLine {
    pub ts: Timestamp,
    pub handoff_id: HandoffId,
    pub event: String,
    #[serde(default)]
    pub detail: Value,
}

impl AuditLine {
    /// The label of a `custom` event, or else the event.
    pub fn name(&self) -> &str {
        self.detail["label"].as_str().filter(|_| self.event == "custom").unwrap_or(&self.event)
    }
}
