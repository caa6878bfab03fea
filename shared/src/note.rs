//! Memory notes: what agents have learned, for later sessions to find.

use serde::{Deserialize, Serialize};

use crate::{Mark, Markdown, NoteId, Slug, Timestamp, keywords::keywords};

keywords! {
    #[derive(Default)]
    pub enum NoteScope {
        Global = "global",
        Role = "role",
        #[default]
        Project = "project",
    }
}

keywords! {
    #[derive(Default)]
    pub enum NoteKind {
        User = "user",
        Feedback = "feedback",
        #[default]
        Project = "project",
        Reference = "reference",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Note {
    pub id: NoteId,
    pub scope: NoteScope,
    pub project: Option<Slug>,
    pub role: Option<String>,
    pub kind: NoteKind,
    pub title: String,
    pub body: Markdown,
    pub tags: Vec<String>,
    pub source: Option<String>,
    /// The day from which it should be checked again, such as `2027-03-01`.
    pub review_at: Option<String>,
    /// That day has come, in UTC, and the note is current.
    pub is_due: bool,
    pub version: u32,
    pub made: Mark,
    pub changed: Mark,
    pub superseded_by: Option<NoteId>,
    pub superseded_at: Option<Timestamp>,
    /// By agents, with `memory_get`.
    pub last_read_at: Option<Timestamp>,
    pub read_count: u32,
}

/// What is left out stays as it is. An empty `tags`, `source` or `review_at` clears it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NoteFields {
    pub kind: Option<NoteKind>,
    pub title: Option<String>,
    pub body: Option<String>,
    pub tags: Option<Vec<String>>,
    pub source: Option<String>,
    pub review_at: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewNote {
    pub scope: NoteScope,
    /// For the scope of that name, as is `role`.
    pub project: Option<String>,
    pub role: Option<String>,
    /// It needs a title and a body.
    pub fields: NoteFields,
    /// A current note of the same scope that this one replaces.
    pub supersedes: Option<NoteId>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NoteEdit {
    pub base_version: u32,
    pub fields: NoteFields,
}
