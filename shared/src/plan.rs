//! A task's plan, and the agent's own todo list beneath it.

use serde::{Deserialize, Serialize};

use crate::{Actor, Mark, Markdown, Timestamp, keywords::keywords};

keywords! {
    #[derive(Default)]
    pub enum StepStatus {
        #[default]
        Pending = "pending",
        InProgress = "in_progress",
        Done = "done",
        Blocked = "blocked",
    }
}

/// What a finished step came to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Checkpoint {
    pub at: Timestamp,
    /// Why it did not go as planned.
    pub deviation: Option<String>,
    /// `report:12`, or a URL.
    pub link: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PlanStep {
    pub title: String,
    pub details: Option<Markdown>,
    pub status: StepStatus,
    pub outcome: Option<String>,
    pub checkpoint: Option<Checkpoint>,
}

impl PlanStep {
    pub fn deviation(&self) -> Option<&str> {
        self.checkpoint.as_ref()?.deviation.as_deref()
    }
}

/// A task with no plan has one with no steps. The database holds this JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Plan {
    pub steps: Vec<PlanStep>,
    /// Goes up whenever the steps' text changes. A decision names the revision that it is about.
    pub revision: i64,
    /// It is a draft until this is set.
    pub accepted: Option<Mark>,
    /// The owner has asked for changes to this revision.
    pub changes_asked: bool,
}

impl Plan {
    /// The step in progress, else the first that is not done, with its number.
    pub fn current(&self) -> Option<(usize, &PlanStep)> {
        let mut steps = (1..).zip(&self.steps);
        let in_progress = steps.clone().find(|(_, step)| step.status == StepStatus::InProgress);
        in_progress.or_else(|| steps.find(|(_, step)| step.status != StepStatus::Done))
    }

    pub fn summary(&self) -> Option<PlanSummary> {
        let mark = |step: &PlanStep| (step.status, step.deviation().is_some());
        (!self.steps.is_empty()).then(|| PlanSummary {
            steps: self.steps.iter().map(mark).collect(),
            current: self.current().map(|(_, step)| step.title.clone()),
            accepted: self.accepted.is_some(),
            changes_asked: self.changes_asked,
        })
    }
}

/// What a card shows of its plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PlanSummary {
    /// Each step's status, and whether it deviated.
    pub steps: Vec<(StepStatus, bool)>,
    /// The current step's title; `null` once all are done.
    pub current: Option<String>,
    pub accepted: bool,
    pub changes_asked: bool,
}

impl PlanSummary {
    /// Such as `2/4`.
    pub fn progress(&self) -> String {
        let done = self.steps.iter().filter(|(status, _)| *status == StepStatus::Done).count();
        format!("{done}/{}", self.steps.len())
    }

    pub fn deviations(&self) -> usize {
        self.steps.iter().filter(|(_, deviated)| *deviated).count()
    }
}

/// One write of a plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PlanVersion {
    pub steps: Vec<NewStep>,
    pub reason: Option<String>,
    pub author: Actor,
    pub at: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PlanView {
    #[serde(flatten)]
    pub plan: Plan,
    /// The latest writes, newest first.
    pub history: Vec<PlanVersion>,
    /// That of the bound session.
    pub todo: Vec<TodoItem>,
}

/// A step of a plan or of a review, as an agent writes it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewStep {
    pub title: String,
    pub details: Option<String>,
}

/// The owner accepts a plan, or with `changes` asks for those instead.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PlanDecision {
    /// The revision that the owner has read. The decision is refused if the plan has changed since.
    pub revision: i64,
    pub changes: Option<String>,
}

/// An item of the todo list that Claude Code keeps for itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct TodoItem {
    pub id: Option<String>,
    pub text: String,
    pub status: StepStatus,
}

/// The item in progress.
pub fn now_doing(todo: &[TodoItem]) -> Option<&str> {
    todo.iter().find(|item| item.status == StepStatus::InProgress).map(|item| item.text.as_str())
}
