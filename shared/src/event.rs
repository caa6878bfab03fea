//! The event log's entries.

use serde::{Deserialize, Serialize};

use crate::{
    Actor, DecisionId, EventId, Field, ReportId, SessionId, Slug, Stage, TaskKey, Timestamp,
    keywords::keywords,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Event {
    pub id: EventId,
    pub at: Timestamp,
    pub actor: Actor,
    pub project: Option<Slug>,
    pub task: Option<TaskKey>,
    #[serde(flatten)]
    pub change: Change,
}

/// What happened. The log stores this JSON, so a variant's fields are part of the database format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(tag = "type", content = "payload")]
pub enum Change {
    #[serde(rename = "project.created")]
    ProjectCreated { name: String },
    #[serde(rename = "project.updated")]
    ProjectUpdated { fields: Vec<String> },
    #[serde(rename = "task.created")]
    TaskCreated { title: String, stage: Stage },
    #[serde(rename = "task.updated")]
    TaskUpdated { fields: Vec<FieldChange> },
    #[serde(rename = "task.stage_changed")]
    StageChanged { from: Stage, to: Stage, note: Option<String>, warnings: Vec<String> },
    #[serde(rename = "task.session_bound")]
    SessionBound { session: SessionId, name: String },
    #[serde(rename = "task.session_unbound")]
    SessionUnbound { session: SessionId, name: String, reason: UnbindReason },
    #[serde(rename = "task.tracker_unlogged")]
    TrackerUnlogged { reason: UnlogReason },
    #[serde(rename = "session.seen")]
    SessionSeen { session: SessionId, name: String },
    #[serde(rename = "session.renamed")]
    SessionRenamed { session: SessionId, name: String },
    #[serde(rename = "session.alias_added")]
    AliasAdded { session: SessionId, name: String, alias: String },
    #[serde(rename = "report.added")]
    ReportAdded { report: ReportId, status: Option<String>, summary: String },
    #[serde(rename = "decision.added")]
    DecisionAdded { decision: DecisionId, summary: String, supersedes: Option<DecisionId> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct FieldChange {
    pub field: Field,
    /// The start of the new value; `null` if the field was cleared.
    pub to: Option<String>,
}

keywords! {
    pub enum UnbindReason {
        Requested = "requested",
    }
}

keywords! {
    /// The new work that the tracker's log does not cover.
    pub enum UnlogReason {
        Report = "report",
        Progress = "progress",
        Reopened = "reopened",
    }
}
