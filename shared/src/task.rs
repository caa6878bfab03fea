//! Tasks, as cards and in full.

use serde::{Deserialize, Serialize};

use crate::{
    Actor, Attention, Binding, Decision, EventId, Field, HandoffSummary, Markdown, Page, PlanSummary,
    ProjectId, Report, ReviewSummary, SessionRef, Slug, TaskFields, TaskId, TaskKey, Timestamp,
    keywords::keywords,
};

keywords! {
    /// In the order of the board's columns. A task may move from any stage to any other.
    #[derive(Default)]
    pub enum Stage {
        #[default]
        Plan = "plan",
        Dev = "dev",
        Review = "review",
        Test = "test",
        Live = "live",
        Done = "done",
    }
}

keywords! {
    pub enum Size {
        S = "S",
        M = "M",
        L = "L",
    }
}

/// A task without its long texts and its history.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Card {
    pub id: TaskId,
    pub key: TaskKey,
    pub project_id: ProjectId,
    pub project: Slug,
    pub title: String,
    pub stage: Stage,
    pub stage_note: Option<String>,
    pub size: Option<Size>,
    pub priority: i32,
    /// Orders the tasks of one priority.
    pub position: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked_by: Vec<Blocker>,
    pub waiting_on: Option<String>,
    /// `waiting_on` names the owner, who has not answered since.
    pub needs_owner: bool,
    pub next_step: Option<String>,
    /// The next step was written before the last move.
    pub next_step_stale: bool,
    pub branch: Option<String>,
    pub doc_path: Option<String>,
    pub tracker_name: Option<String>,
    pub tracker_ref: Option<String>,
    pub tracker_url: Option<String>,
    pub tracker_logged: bool,
    /// Done, but without the work log that `require_tracker_log` asks for.
    pub not_logged: bool,
    /// Off the board: the owner took it off, or it has been done for longer than the done window.
    pub archived: bool,
    pub session: Option<SessionRef>,
    /// Agents' comments that the owner has not read.
    pub unread_replies: i64,
    pub plan: Option<PlanSummary>,
    pub review: Option<ReviewSummary>,
    /// The newest.
    pub handoff: Option<HandoffSummary>,
    pub attention: Attention,
    pub version: i64,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// When it entered its stage.
    pub moved_at: Timestamp,
    pub closed_at: Option<Timestamp>,
    /// When the owner took it off the board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub archived_at: Option<Timestamp>,
    /// When they last brought it back, which starts the done window anew.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restored_at: Option<Timestamp>,
}

/// A task that another waits for. The database holds this JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Blocker {
    pub key: TaskKey,
    pub done: bool,
}

fn keys<'a>(blockers: impl Iterator<Item = &'a Blocker>) -> Option<String> {
    blockers.map(|blocker| blocker.key.to_string()).reduce(|all, key| format!("{all}, {key}"))
}

impl Card {
    /// The keys of the tasks that it still waits for.
    pub fn open_blockers(&self) -> Option<String> {
        keys(self.blocked_by.iter().filter(|blocker| !blocker.done))
    }

    /// The value of `field` as text. A card holds neither description nor progress.
    pub fn value(&self, field: Field) -> Option<String> {
        match field {
            Field::Title => Some(self.title.clone()),
            Field::Stage => Some(self.stage.to_string()),
            Field::StageNote => self.stage_note.clone(),
            Field::Size => self.size.map(|size| size.to_string()),
            Field::Priority => Some(self.priority.to_string()),
            Field::BlockedBy => keys(self.blocked_by.iter()),
            Field::WaitingOn => self.waiting_on.clone(),
            Field::NextStep => self.next_step.clone(),
            Field::Branch => self.branch.clone(),
            Field::DocPath => self.doc_path.clone(),
            Field::Description | Field::Progress => None,
            Field::TrackerName => self.tracker_name.clone(),
            Field::TrackerRef => self.tracker_ref.clone(),
            Field::TrackerUrl => self.tracker_url.clone(),
            Field::TrackerLogged => Some(self.tracker_logged.to_string()),
        }
    }

    /// Takes the values that `fields` names. What follows from them is the server's to work out.
    pub fn assign(&mut self, fields: &TaskFields) {
        fn assign<T: Clone>(slot: &mut T, value: &Option<T>) {
            if let Some(value) = value {
                slot.clone_from(value);
            }
        }
        assign(&mut self.title, &fields.title);
        assign(&mut self.stage, &fields.stage);
        assign(&mut self.stage_note, &fields.stage_note);
        assign(&mut self.size, &fields.size);
        assign(&mut self.priority, &fields.priority);
        assign(&mut self.waiting_on, &fields.waiting_on);
        assign(&mut self.next_step, &fields.next_step);
        assign(&mut self.branch, &fields.branch);
        assign(&mut self.doc_path, &fields.doc_path);
        assign(&mut self.tracker_name, &fields.tracker_name);
        assign(&mut self.tracker_ref, &fields.tracker_ref);
        assign(&mut self.tracker_url, &fields.tracker_url);
        assign(&mut self.tracker_logged, &fields.tracker_logged);
    }

    /// The tracker and its issue, such as `Linear ENG-12`.
    pub fn issue(&self) -> Option<String> {
        Some(issue(self.tracker_name.as_deref(), self.tracker_ref.as_deref()?))
    }
}

fn issue(tracker: Option<&str>, key: &str) -> String {
    tracker.map_or_else(|| key.to_owned(), |tracker| format!("{tracker} {key}"))
}

/// The cards that are not archived.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Board {
    /// The cards show every event up to this one.
    pub as_of: EventId,
    pub cards: Vec<Card>,
}

/// A task's description or progress, and who wrote it last.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct TaskText {
    #[serde(flatten)]
    pub body: Markdown,
    pub author: Actor,
}

/// An issue key that a task has or has had.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct TrackerEntry {
    pub tracker_name: Option<String>,
    pub tracker_ref: String,
    pub tracker_url: Option<String>,
    pub added_at: Timestamp,
    pub logged_at: Option<Timestamp>,
    pub unlogged_at: Option<Timestamp>,
}

impl TrackerEntry {
    pub fn issue(&self) -> String {
        issue(self.tracker_name.as_deref(), &self.tracker_ref)
    }
}

/// A task in full. Its lists are newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Task {
    #[serde(flatten)]
    pub card: Card,
    pub description: Option<TaskText>,
    pub progress: Option<TaskText>,
    pub reports: Page<Report>,
    pub decisions: Page<Decision>,
    pub bindings: Vec<Binding>,
    pub tracker_history: Vec<TrackerEntry>,
}

impl Task {
    pub fn text(&self, field: Field) -> Option<&TaskText> {
        match field {
            Field::Description => self.description.as_ref(),
            Field::Progress => self.progress.as_ref(),
            _ => None,
        }
    }

    /// The value of `field` as text.
    pub fn value(&self, field: Field) -> Option<String> {
        self.text(field).map(|text| text.body.text.clone()).or_else(|| self.card.value(field))
    }
}
