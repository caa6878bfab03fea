//! Decisions of a project, or of one of its tasks.

use serde::{Deserialize, Serialize};

use crate::{Actor, DecisionId, TaskKey, Timestamp};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Decision {
    pub id: DecisionId,
    pub task: Option<TaskKey>,
    pub text: String,
    /// Who decided, according to the author.
    pub decided_by: Option<String>,
    pub source: Option<String>,
    pub superseded_by: Option<DecisionId>,
    pub author: Actor,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewDecision {
    pub text: String,
    /// The key or id of a task of the same project.
    pub task: Option<String>,
    pub decided_by: Option<String>,
    /// `report:12`, `comment:7`, `event:301` or `message:<id>`, display text, or both.
    pub source: Option<String>,
    /// A current decision of the same project that this one replaces.
    pub supersedes: Option<DecisionId>,
}
