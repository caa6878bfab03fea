//! A project's documents, their versions, and the merging of two edits.

use serde::{Deserialize, Serialize};

use crate::{Mark, Markdown};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct DocumentSummary {
    pub name: String,
    pub title: String,
    /// A word such as `spec`, `runbook` or `adr`.
    pub kind: String,
    /// The current one.
    pub version: u32,
    pub changed: Mark,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Document {
    #[serde(flatten)]
    pub summary: DocumentSummary,
    /// The version that `body` is of.
    pub shown_version: u32,
    pub body: Markdown,
    pub outline: Vec<Section>,
}

/// A heading, and everything up to the next one of the same or a higher level.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Section {
    pub anchor: String,
    pub heading: String,
    pub level: u8,
    pub characters: usize,
}

/// The database holds this JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct DocumentVersion {
    pub version: u32,
    pub made: Mark,
    /// The anchor of the one section that was written.
    pub section: Option<String>,
    pub reason: String,
    pub characters: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct DocumentEdit {
    pub body: String,
    pub reason: String,
    /// The version that was read, or 0 for a new document.
    pub base_version: u32,
    /// The anchor of the section that `body` replaces.
    pub section: Option<String>,
    pub title: Option<String>,
    pub kind: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Diff {
    pub unified: String,
}

/// Two edits of one text.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Edits {
    pub base: String,
    pub mine: String,
    pub theirs: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Merged {
    /// Where both changed the same lines, it holds both, after `<<<<<<< yours`.
    pub text: String,
    pub conflicts: usize,
}

impl Merged {
    pub const MARK: &str = "<<<<<<< yours";
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Preview {
    pub text: String,
}
