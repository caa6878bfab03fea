//! Projects.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{ProjectId, Slug, Stage, Timestamp, field::edit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Project {
    pub id: ProjectId,
    pub slug: Slug,
    pub name: String,
    pub repo_path: Option<String>,
    pub description: Option<String>,
    /// The owner has put it away. A new task brings it back.
    pub archived: bool,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ProjectSummary {
    #[serde(flatten)]
    pub project: Project,
    /// How many tasks each stage holds.
    pub tasks: BTreeMap<Stage, i64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewProject {
    pub slug: String,
    /// The slug, if left out.
    pub name: Option<String>,
    pub repo_path: Option<String>,
    pub description: Option<String>,
}

/// A field that is left out stays as it is; `null` or `""` clears it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ProjectFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub repo_path: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub description: Option<Option<String>>,
}
