//! Reports: what an agent says about its work on a task.

use serde::{Deserialize, Serialize};

use crate::{Actor, Markdown, ReportId, Size, Timestamp, field::edit, keywords::keywords};

keywords! {
    pub enum ReportState {
        Inspected = "inspected",
        Changed = "changed",
        Verified = "verified",
        Committed = "committed",
        Pushed = "pushed",
        Blocked = "blocked",
    }
}

/// What a report's first line, `state · size · gist`, says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Headline {
    pub state: Option<ReportState>,
    /// The state's second word, as in `verified locally`.
    pub qualifier: Option<String>,
    pub size: Option<Size>,
    /// The gist, or the whole first line where that has another form.
    pub summary: String,
}

impl Headline {
    /// Such as `verified · M · checkout works`.
    pub fn line(&self) -> String {
        self.status().map_or_else(|| self.summary.clone(), |status| format!("{status} · {}", self.summary))
    }

    /// Such as `verified · M`.
    pub fn status(&self) -> Option<String> {
        let (state, size) = self.state.zip(self.size)?;
        Some(match &self.qualifier {
            Some(qualifier) => format!("{state} {qualifier} · {size}"),
            None => format!("{state} · {size}"),
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Report {
    pub id: ReportId,
    #[serde(flatten)]
    pub headline: Headline,
    pub body: Markdown,
    pub author: Actor,
    pub created_at: Timestamp,
}

/// A report, and task fields that are saved with it. `null` or `""` clears one.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewReport {
    pub body: String,
    #[serde(default, deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub progress: Option<Option<String>>,
    #[serde(default, deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub next_step: Option<Option<String>>,
    #[serde(default, deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub waiting_on: Option<Option<String>>,
}
