//! What `projects.toml` holds.

use indexmap::IndexMap;
use serde::Deserialize;
use shared::{
    BlockEdit, Client, DocumentEdit, FromTemplate, NewDecision, NewNote, NewProject, NewReport, NewStep,
    Proposed, Question, StandChange, TaskFields,
};

use super::repository;

#[derive(Deserialize)]
pub struct Demo {
    pub project: Vec<Project>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Project {
    pub new: NewProject,
    #[serde(default)]
    pub branch: repository::Branches,
    /// The titles of tasks that were finished earlier.
    #[serde(default)]
    pub past: Vec<String>,
    #[serde(default)]
    pub archived: bool,
    #[serde(default)]
    pub stand: Vec<StandChange>,
    pub task: Vec<Task>,
    /// Each with its edits, in order.
    #[serde(default)]
    pub document: IndexMap<String, Vec<DocumentEdit>>,
    #[serde(default)]
    pub note: Vec<NewNote>,
    #[serde(default)]
    pub block: IndexMap<String, BlockEdit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// The session that works on it, and that session's title. Without one, the owner does.
    pub session: Option<String>,
    pub session_title: Option<String>,
    /// Its client, if hooks report the session.
    pub client: Option<Client>,
    pub pane: Option<String>,
    pub new: TaskFields,
    #[serde(default)]
    pub then: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Update(Box<TaskFields>),
    Report(NewReport),
    Decision(NewDecision),
    /// The owner writes, and the agent's next hook takes it.
    Comment(String),
    Reply(String),
    Plan(Vec<NewStep>),
    AcceptPlan {},
    /// The step's number, and its conformance if it is done.
    Advance {
        step: u32,
        done: Option<String>,
    },
    Review(Vec<NewStep>),
    Screenshot {
        step: u32,
        caption: String,
    },
    Decide {
        step: u32,
        rejected: Option<String>,
    },
    Propose {
        proposed: Proposed,
        reason: String,
    },
    /// A shell command, which the guard sees and nothing runs.
    Runs(String),
    /// With `done`, its target claims it and reports that.
    HandOff {
        new: Box<FromTemplate>,
        done: Option<String>,
    },
    Uses(String),
    /// The same, for which its client then asks permission.
    Requests(String),
    Asks(Question),
    Stops {},
}
