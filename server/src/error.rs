//! The one error type of every use case. `mcp` and `http` each render it in one place.

use shared::{Current, Problem, ProblemKind};

use crate::domain::secrets::{self, Scan};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Says what was wrong and what to do next, in words for whoever made the call.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ProblemKind,
    pub message: String,
    /// What the handoff tools call it, where they say more than its kind.
    pub code: Option<&'static str>,
    pub current: Option<Box<Current>>,
}

impl Error {
    /// A message may quote what was sent, so any key in it is masked.
    pub fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: secrets::mask(&message.into(), Scan::Unmistakable).into_owned(),
            code: None,
            current: None,
        }
    }

    pub fn coded(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ProblemKind::Invalid, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ProblemKind::NotFound, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(ProblemKind::Conflict, message)
    }

    /// `what` has moved on from the version that a write was based on.
    pub fn stale(what: String, base: u32, version: u32, text: String) -> Self {
        Self::conflict(format!(
            "Version conflict: {what} is at version {version}, not {base}. Nothing was saved. \
             Merge your change into the current text, and send it with base_version={version}."
        ))
        .meeting(Current { version, text })
    }

    pub fn meeting(self, current: Current) -> Self {
        Self { current: Some(current.into()), ..self }
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ProblemKind::Unavailable, message)
    }

    pub fn panicked() -> Self {
        Self::unavailable("relaybay hit a bug and dropped this request. Its log has the details.")
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        tracing::error!(%error, "the database failed");
        Self::unavailable(format!(
            "The database failed ({error}). Nothing changed. Check that the disk has room and that \
             no other program holds the database, then try again."
        ))
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { error: error.kind, message: error.message, current: error.current }
    }
}
