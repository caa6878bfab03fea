//! Recording and listing decisions.

use shared::{DecisionId, NewDecision};

use super::prelude::*;
use crate::domain::decisions;

/// Record a decision of a project, or of one of its tasks, so that later sessions keep to it.
#[derive(Deserialize, JsonSchema)]
pub struct DecisionAdd {
    project: String,
    text: String,
    task: Option<String>,
    decided_by: Option<String>,
    /// report:12, comment:7, event:301 or message:<id>, and/or words
    source: Option<String>,
    /// Id of the decision that this one replaces
    supersedes: Option<i64>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for DecisionAdd {
    const NAME: &str = "decision_add";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let decision = NewDecision {
            text: self.text,
            task: given(self.task),
            decided_by: given(self.decided_by),
            source: given(self.source),
            supersedes: self.supersedes.map(DecisionId),
        };
        let project = self.project.trim().to_ascii_lowercase();
        let added = decisions::add(&call.app, self.who.caller(&call)?, self.project, decision).await?;
        Ok(answer::written(added, |decision| {
            let scope = decision.task.map_or(project, |task| task.0);
            let replaces = self.supersedes.map(|old| format!(" It supersedes #{old}.")).unwrap_or_default();
            format!("Decision #{} recorded for **{scope}**.{replaces}", decision.id)
        }))
    }
}

/// List a project's current decisions, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct DecisionList {
    project: String,
    /// Only this task's
    task: Option<String>,
    /// Words to find; best matches come first
    query: Option<String>,
    #[serde(default)]
    include_superseded: bool,
    #[serde(flatten)]
    paged: Paged,
}

impl Tool for DecisionList {
    const NAME: &str = "decision_list";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let (task, query, window) = (given(self.task), given(self.query), self.paged.window(20));
        let page = decisions::list(
            &call.app,
            &self.project,
            task.as_deref(),
            query.as_deref(),
            self.include_superseded,
            window,
        )
        .await?;
        if page.items.is_empty() {
            let none = if query.is_some() {
                "No decision holds all of those words."
            } else {
                "No decisions. Record one with decision_add."
            };
            return Ok(answer::empty(window.offset, none));
        }
        Ok(answer::list(Self::NAME, &page, window.offset, "", |decision| {
            answer::decision(decision, usize::MAX)
        }))
    }
}
