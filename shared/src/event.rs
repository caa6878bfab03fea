//! The event log's entries.

use serde::{Deserialize, Serialize};

use crate::{
    AccessKind, Actor, AttachmentId, CommentId, DecisionId, EventId, Field, HandoffId, HandoffStatus, Link,
    LiveAction, NoteId, Peer, ProposalId, Reason, ReportId, SessionId, Slug, Stage, StandKind, Status,
    StepStatus, TaskKey, Timestamp, keywords::keywords,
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
    #[serde(rename = "project.archived")]
    ProjectArchived {},
    #[serde(rename = "project.restored")]
    ProjectRestored {},
    #[serde(rename = "task.created")]
    TaskCreated { title: String, stage: Stage },
    #[serde(rename = "task.updated")]
    TaskUpdated { fields: Vec<FieldChange> },
    #[serde(rename = "task.stage_changed")]
    StageChanged { from: Stage, to: Stage, note: Option<String>, warnings: Vec<String> },
    #[serde(rename = "task.reordered")]
    TaskReordered {},
    #[serde(rename = "task.archived")]
    TaskArchived {},
    #[serde(rename = "task.restored")]
    TaskRestored {},
    #[serde(rename = "task.session_bound")]
    SessionBound { session: SessionId, name: String },
    #[serde(rename = "task.session_unbound")]
    SessionUnbound { session: SessionId, name: String, reason: UnbindReason },
    #[serde(rename = "task.tracker_unlogged")]
    TrackerUnlogged { reason: UnlogReason },
    /// A task that this one waits for has been finished, or reopened.
    #[serde(rename = "task.blocker_changed")]
    BlockerChanged { blocker: TaskKey, done: bool },
    #[serde(rename = "question.asked")]
    QuestionAsked { summary: String },
    #[serde(rename = "session.seen")]
    SessionSeen { session: SessionId, name: String },
    #[serde(rename = "session.renamed")]
    SessionRenamed { session: SessionId, name: String },
    #[serde(rename = "session.alias_added")]
    AliasAdded { session: SessionId, name: String, alias: String },
    /// `from` showed the same hooks before, and is gone if it was nothing else.
    #[serde(rename = "session.linked")]
    SessionLinked { session: SessionId, name: String, link: Link, from: Option<SessionId> },
    #[serde(rename = "session.status_changed")]
    StatusChanged { session: SessionId, name: String, status: Status, activity: String },
    #[serde(rename = "session.branch_changed")]
    BranchChanged { session: SessionId, branch: Option<String> },
    /// `session` is the agent's side of the thread, if it has one.
    #[serde(rename = "comment.added")]
    CommentAdded { comment: CommentId, session: Option<SessionId>, summary: String },
    #[serde(rename = "comment.delivered")]
    CommentDelivered { comment: CommentId, session: SessionId },
    #[serde(rename = "comment.read")]
    CommentRead { comment: CommentId, session: Option<SessionId> },
    #[serde(rename = "session.todo_updated")]
    TodoUpdated { session: SessionId, now_doing: Option<String> },
    #[serde(rename = "plan.set")]
    PlanSet { steps: usize, reason: Option<String> },
    #[serde(rename = "plan.step_updated")]
    PlanStepUpdated { step: u32, title: String, status: StepStatus, deviation: Option<String> },
    #[serde(rename = "plan.accepted")]
    PlanAccepted { revision: i64 },
    #[serde(rename = "plan.changes_requested")]
    PlanChangesRequested { revision: i64 },
    #[serde(rename = "review.step_added")]
    ReviewStepAdded { step: u32, title: String },
    #[serde(rename = "review.step_updated")]
    ReviewStepUpdated { step: u32, title: String },
    #[serde(rename = "review.step_removed")]
    ReviewStepRemoved { step: u32, title: String },
    #[serde(rename = "review.step_accepted")]
    ReviewStepAccepted { step: u32, title: String },
    #[serde(rename = "review.step_rejected")]
    ReviewStepRejected { step: u32, title: String },
    #[serde(rename = "attachment.added")]
    AttachmentAdded { attachment: AttachmentId, step: Option<u32> },
    #[serde(rename = "attachment.updated")]
    AttachmentUpdated { attachment: AttachmentId },
    #[serde(rename = "attachment.removed")]
    AttachmentRemoved { attachment: AttachmentId },
    /// With no `until`, the reason is dismissed.
    #[serde(rename = "inbox.muted")]
    InboxMuted { reason: Reason, until: Option<Timestamp> },
    #[serde(rename = "inbox.restored")]
    InboxRestored { reason: Reason },
    #[serde(rename = "report.added")]
    ReportAdded { report: ReportId, status: Option<String>, summary: String },
    #[serde(rename = "decision.added")]
    DecisionAdded { decision: DecisionId, summary: String, supersedes: Option<DecisionId> },
    #[serde(rename = "document.updated")]
    DocumentUpdated { doc: String, version: u32, section: Option<String>, reason: String },
    #[serde(rename = "memory.added")]
    MemoryAdded { note: NoteId, title: String, supersedes: Option<NoteId> },
    #[serde(rename = "memory.updated")]
    MemoryUpdated { note: NoteId, title: String, version: u32 },
    #[serde(rename = "block.updated")]
    BlockUpdated { label: String, version: u32 },
    #[serde(rename = "block.deleted")]
    BlockDeleted { label: String },
    #[serde(rename = "rules.updated")]
    RulesUpdated { hash: String },
    #[serde(rename = "environment.created")]
    EnvironmentCreated { environment: String, kind: StandKind },
    #[serde(rename = "environment.updated")]
    EnvironmentUpdated { environment: String, fields: Vec<String> },
    #[serde(rename = "environment.deleted")]
    EnvironmentDeleted { environment: String },
    #[serde(rename = "environment.access_added")]
    AccessAdded { environment: String, kind: AccessKind },
    #[serde(rename = "environment.access_updated")]
    AccessUpdated { environment: String, kind: AccessKind },
    #[serde(rename = "environment.access_removed")]
    AccessRemoved { environment: String, kind: AccessKind },
    #[serde(rename = "environment.proposed")]
    EnvironmentProposed { proposal: ProposalId, target: String },
    #[serde(rename = "environment.proposal_accepted")]
    EnvironmentProposalAccepted { proposal: ProposalId, target: String },
    #[serde(rename = "environment.proposal_rejected")]
    EnvironmentProposalRejected { proposal: ProposalId, target: String },
    #[serde(rename = "policy.updated")]
    PolicyUpdated { scope: String },
    #[serde(rename = "policy.proposed")]
    PolicyProposed { proposal: ProposalId, target: String },
    #[serde(rename = "policy.proposal_accepted")]
    PolicyProposalAccepted { proposal: ProposalId, target: String },
    #[serde(rename = "policy.proposal_rejected")]
    PolicyProposalRejected { proposal: ProposalId, target: String },
    #[serde(rename = "live.action")]
    LiveAction(LiveAction),
    #[serde(rename = "handoff.created")]
    HandoffCreated { handoff: HandoffId, title: String, target: Peer, status: HandoffStatus },
    /// `event` names the newest line of its audit, and `tells` the session that has yet to hear its result.
    #[serde(rename = "handoff.updated")]
    HandoffUpdated {
        handoff: HandoffId,
        title: String,
        status: HandoffStatus,
        event: String,
        tells: Option<SessionId>,
    },
}

impl Change {
    /// The sessions that this is about.
    pub fn sessions(&self) -> impl Iterator<Item = SessionId> + use<> {
        let about = match *self {
            Self::SessionLinked { session, from, .. } => [Some(session), from],
            Self::SessionBound { session, .. }
            | Self::SessionUnbound { session, .. }
            | Self::SessionRenamed { session, .. }
            | Self::StatusChanged { session, .. }
            | Self::TodoUpdated { session, .. }
            | Self::BranchChanged { session, .. }
            | Self::CommentDelivered { session, .. } => [Some(session), None],
            Self::CommentAdded { session, .. } | Self::CommentRead { session, .. } => [session, None],
            Self::HandoffUpdated { tells, .. } => [tells, None],
            _ => [None, None],
        };
        about.into_iter().flatten()
    }

    pub fn handoff(&self) -> Option<&HandoffId> {
        match self {
            Self::HandoffCreated { handoff, .. } | Self::HandoffUpdated { handoff, .. } => Some(handoff),
            _ => None,
        }
    }

    pub fn is_about_a_project(&self) -> bool {
        matches!(
            self,
            Self::ProjectCreated { .. }
                | Self::ProjectUpdated { .. }
                | Self::ProjectArchived {}
                | Self::ProjectRestored {}
        )
    }

    /// Whether it may change which stands there are, or what the policy says of them.
    pub fn is_about_access(&self) -> bool {
        matches!(
            self,
            Self::ProjectCreated { .. }
                | Self::PolicyUpdated { .. }
                | Self::EnvironmentCreated { .. }
                | Self::EnvironmentUpdated { .. }
                | Self::EnvironmentDeleted { .. }
                | Self::AccessAdded { .. }
                | Self::AccessUpdated { .. }
                | Self::AccessRemoved { .. }
        )
    }

    pub fn is_about_a_proposal(&self) -> bool {
        matches!(
            self,
            Self::EnvironmentProposed { .. }
                | Self::EnvironmentProposalAccepted { .. }
                | Self::EnvironmentProposalRejected { .. }
                | Self::PolicyProposed { .. }
                | Self::PolicyProposalAccepted { .. }
                | Self::PolicyProposalRejected { .. }
        )
    }

    pub fn is_about_a_comment(&self) -> bool {
        matches!(self, Self::CommentAdded { .. } | Self::CommentDelivered { .. } | Self::CommentRead { .. })
    }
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
        SessionEnd = "session_end",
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
