//! Creating, changing and moving tasks.

use std::{borrow::Cow, sync::LazyLock};

use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value};
use shared::{Field, Size, Stage, TaskFields};

use super::prelude::*;
use crate::{
    domain::tasks::{self, Updated},
    error::Error,
    lenient::Reader,
};

// Every field but the title, which only a new task must have.
#[derive(Deserialize, JsonSchema)]
struct Fields {
    stage: Option<Stage>,
    stage_note: Option<String>,
    size: Option<SizeOrNone>,
    /// Higher is listed first
    priority: Option<i32>,
    /// Keys of tasks to finish first
    blocked_by: Option<Vec<String>>,
    /// Who acts next
    waiting_on: Option<String>,
    next_step: Option<String>,
    branch: Option<String>,
    doc_path: Option<String>,
    /// What to do and why, in 1-5 sentences
    description: Option<String>,
    /// Everything done so far
    progress: Option<String>,
    tracker_name: Option<String>,
    /// Issue key, e.g. ENG-12
    tracker_ref: Option<String>,
    tracker_url: Option<String>,
    tracker_logged: Option<bool>,
}

impl Fields {
    fn with_title(self, title: Option<String>) -> TaskFields {
        TaskFields {
            title: title.map(|title| given(Some(title)).unwrap_or_default()),
            stage: self.stage,
            stage_note: edit(self.stage_note),
            size: self.size.map(|size| Size::parse(&size.0)),
            priority: self.priority,
            blocked_by: self.blocked_by.map(Some),
            waiting_on: edit(self.waiting_on),
            next_step: edit(self.next_step),
            branch: edit(self.branch),
            doc_path: edit(self.doc_path),
            description: edit(self.description),
            progress: edit(self.progress),
            tracker_name: edit(self.tracker_name),
            tracker_ref: edit(self.tracker_ref),
            tracker_url: edit(self.tracker_url),
            tracker_logged: self.tracker_logged,
        }
    }
}

#[derive(Deserialize)]
struct SizeOrNone(String);

impl JsonSchema for SizeOrNone {
    fn schema_name() -> Cow<'static, str> {
        "SizeOrNone".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let words = Size::ALL.iter().map(|size| size.as_str()).chain(["-", ""]).collect_vec();
        json_schema!({ "type": "string", "enum": words })
    }
}

/// Create a task under the project's next key. With session, the task is bound to that session.
#[derive(Deserialize, JsonSchema)]
pub struct TaskCreate {
    project: String,
    title: String,
    #[serde(flatten)]
    fields: Fields,
    #[serde(flatten)]
    who: Who,
}

impl Tool for TaskCreate {
    const NAME: &str = "task_create";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let fields = self.fields.with_title(Some(self.title));
        let created = tasks::create(&call.app, self.who.caller(&call)?, self.project, fields).await?;
        Ok(answer::written(created, |card| format!("Created {}.", answer::task(&card))))
    }
}

#[derive(Deserialize, JsonSchema)]
struct Edits {
    title: Option<String>,
    #[serde(flatten)]
    fields: Fields,
}

impl From<Edits> for TaskFields {
    fn from(edits: Edits) -> Self {
        edits.fields.with_title(edits.title)
    }
}

/// Change a task's fields. An omitted field stays; "-" clears one.
#[derive(Deserialize, JsonSchema)]
pub struct TaskUpdate {
    task: String,
    #[serde(flatten)]
    edits: Edits,
    /// Fail if the task is no longer at this version
    expected_version: Option<i64>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for TaskUpdate {
    const NAME: &str = "task_update";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        update(call, self.who, self.task, self.edits.into(), self.expected_version).await
    }
}

/// Change any editable field, even one that your copy of task_update lacks. task_get ends with their names.
#[derive(Deserialize, JsonSchema)]
pub struct TaskPatch {
    task: String,
    /// Field names and values; "-" or null clears one
    fields: Map<String, Value>,
    expected_version: Option<i64>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for TaskPatch {
    const NAME: &str = "task_patch";
    const EFFECT: Effect = Effect::Sets;

    async fn run(mut self, call: Call) -> Result<String> {
        static READER: LazyLock<Reader<Edits>> = LazyLock::new(|| Reader::new("field"));
        for (name, value) in self.fields.iter_mut().filter(|(_, value)| value.is_null()) {
            if Field::parse(name).is_some_and(|field| !field.can_be_cleared()) {
                return Err(Error::invalid(format!(
                    "`{name}` cannot be cleared. Give it a value, or leave it out."
                )));
            }
            *value = "-".into();
        }
        let fields = READER.read(self.fields.into())?.into();
        update(call, self.who, self.task, fields, self.expected_version).await
    }
}

/// Move a task to a stage, and say what happens next. The move is checked against the rules.
#[derive(Deserialize, JsonSchema)]
pub struct TaskSetStage {
    task: String,
    stage: Stage,
    /// Shown beside the stage
    note: Option<String>,
    next_step: Option<String>,
    /// Who acts next; "-" for nobody
    waiting_on: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for TaskSetStage {
    const NAME: &str = "task_set_stage";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let fields = TaskFields {
            stage: Some(self.stage),
            stage_note: edit(self.note),
            next_step: edit(self.next_step),
            waiting_on: edit(self.waiting_on),
            ..TaskFields::default()
        };
        update(call, self.who, self.task, fields, None).await
    }
}

async fn update(
    call: Call,
    who: Who,
    task: String,
    fields: TaskFields,
    version: Option<i64>,
) -> Result<String> {
    let updated = tasks::update(&call.app, who.caller(&call)?, task, fields, version).await?;
    Ok(answer::written(updated, |updated| {
        let (task, changed) = (answer::task(&updated.card), updated.changed.iter().join(", "));
        let said = match (updated.moved_from, changed.is_empty()) {
            (None, true) => format!("No changes to {task}."),
            (None, false) => format!("Updated {task}. Changed: {changed}."),
            (Some(from), true) => format!("Moved {task}. It was in {from}."),
            (Some(from), false) => format!("Moved {task}. It was in {from}. Also changed: {changed}."),
        };
        said + unlogged_note(&updated)
    }))
}

pub fn unlogged_note(updated: &Updated) -> &'static str {
    if updated.unlogged {
        "\nNote: tracker_logged is now false. Set it again once the tracker's log covers this work."
    } else {
        ""
    }
}
