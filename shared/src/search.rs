//! What a search finds.

use serde::{Deserialize, Serialize};

use crate::{Slug, TaskKey, keywords::keywords};

keywords! {
    /// The index holds each one's place in this list, so a new one goes at the end.
    pub enum ItemKind {
        Note = "note",
        Decision = "decision",
        Document = "doc",
        Report = "report",
        Comment = "comment",
        Task = "task",
        Handoff = "handoff",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Hit {
    pub kind: ItemKind,
    /// A document's name, a task's key, a handoff's id, or else a number.
    pub id: String,
    pub project: Option<Slug>,
    pub task: Option<TaskKey>,
    pub title: String,
    /// The line that holds most of the query's words, if the text holds any.
    pub line: Option<Line>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Line {
    pub number: usize,
    /// Of a long line, the part around the first word found.
    pub text: String,
}
