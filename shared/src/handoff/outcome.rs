//! What came of a handoff.

use serde::{Deserialize, Serialize};

use crate::{Timestamp, keywords::keywords};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Spawn {
    pub started_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    pub exit_code: Option<i32>,
    pub duration_ms: Option<u64>,
    pub stdout_tail: String,
    pub stderr_tail: String,
    /// The client's own id for the run, by which it can be resumed.
    pub session_id: Option<String>,
    pub final_message: Option<String>,
    pub usage: Option<Usage>,
    /// The calls that the client refused.
    pub denials: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Usage {
    /// With those that came from a cache.
    pub input_tokens: u64,
    pub cached_input_tokens: u64,
    pub output_tokens: u64,
    /// Codex reports none.
    pub cost_usd: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Failure {
    pub code: String,
    pub message: String,
}

keywords! {
    /// What the target says of its own work.
    pub enum Claim {
        Completed = "completed",
        Failed = "failed",
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct HandoffResult {
    /// `null` if the target never called `complete_handoff`.
    pub reported: Option<Claim>,
    pub summary: String,
    /// Those that break the scope come first.
    pub changed_files: Vec<ChangedFile>,
    /// How many more changed than are listed.
    pub unlisted_files: usize,
    /// Why the files could not be compared.
    pub scope_unchecked: Option<String>,
}

impl HandoffResult {
    pub fn flagged(&self) -> impl Iterator<Item = &ChangedFile> {
        self.changed_files.iter().filter(|file| file.flagged)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ChangedFile {
    /// From the repository's root.
    pub path: String,
    pub by: Author,
    pub violation: Option<Violation>,
    /// It breaks the scope, and did not just change meanwhile.
    pub flagged: bool,
}

keywords! {
    pub enum Author {
        Run = "run",
        /// None of the run's own events accounts for it.
        Meanwhile = "changed meanwhile",
        /// No events of the run were seen.
        Unknown = "unknown",
    }
}

keywords! {
    pub enum Violation {
        Forbidden = "forbidden",
        OutsideAllowed = "outside_allowed",
        ReadOnly = "read_only",
    }
}

impl Violation {
    pub const fn label(self) -> &'static str {
        match self {
            Self::Forbidden => "forbidden",
            Self::OutsideAllowed => "outside the allowed files",
            Self::ReadOnly => "changed in a read-only mode",
        }
    }
}
