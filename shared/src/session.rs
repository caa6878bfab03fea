//! Agent sessions, and their bindings to tasks.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{SessionId, Timestamp};

/// A session as a task shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct SessionRef {
    pub id: SessionId,
    pub name: String,
    /// `local_<uuid>`, for a session of the Claude desktop app.
    pub desktop_id: Option<String>,
    /// Opens the session in the desktop app.
    pub desktop_link: Option<String>,
}

impl fmt::Display for SessionRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.desktop_id {
            Some(id) if *id != self.name => write!(f, "{} ({id})", self.name),
            _ => f.write_str(&self.name),
        }
    }
}

/// A stretch of time in which one session worked on a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Binding {
    pub session: SessionRef,
    pub bound_at: Timestamp,
    pub unbound_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct BindSession {
    /// A desktop id (`local_<uuid>`) or a name.
    pub session: String,
    pub session_title: Option<String>,
}
