//! Searching everything.

use shared::{Hit, ItemKind, NoteScope};

use super::prelude::*;
use crate::domain::search;

/// Search notes, decisions, documents, reports, comments, tasks and handoffs. Every word must match, by prefix or stem.
#[derive(Deserialize, JsonSchema)]
pub struct MemorySearch {
    query: String,
    /// Only notes of this scope
    scope: Option<NoteScope>,
    project: Option<String>,
    #[serde(default)]
    kinds: Vec<ItemKind>,
    #[schemars(range(min = 1))]
    limit: Option<u32>,
}

impl Tool for MemorySearch {
    const NAME: &str = "memory_search";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let (project, limit) = (given(self.project), self.limit.unwrap_or(10));
        let hits =
            search::search(&call.app, &self.query, project.as_deref(), self.kinds, self.scope, limit).await?;
        if hits.is_empty() {
            return Ok("No hits. Every word must match, so try fewer.".into());
        }
        Ok(hits.iter().map(line).join("\n"))
    }
}

fn line(Hit { kind, id, project, task, title, line }: &Hit) -> String {
    let number =
        if matches!(kind, ItemKind::Document | ItemKind::Task | ItemKind::Handoff) { "" } else { "#" };
    let facts = [
        Some(format!("{kind} {number}{id}")),
        project.as_ref().map(ToString::to_string),
        task.as_ref().filter(|_| *kind != ItemKind::Task).map(|task| format!("task {task}")),
        Some(format!("“{title}”")),
    ];
    let line = line.as_ref().map(|line| format!("\n  line {}: {}", line.number, line.text));
    format!("- {}{}", facts.iter().flatten().join(" · "), line.unwrap_or_default())
}
