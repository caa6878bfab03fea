//! What a handoff asks for.

use serde::{Deserialize, Serialize};

use crate::{Client, keywords::keywords};

keywords! {
    /// A client, as handoffs name it.
    pub enum Peer {
        Claude = "claude",
        Codex = "codex",
    }
}

impl Peer {
    pub const fn client(self) -> Client {
        match self {
            Self::Claude => Client::ClaudeCode,
            Self::Codex => Client::Codex,
        }
    }
}

impl From<Client> for Peer {
    fn from(client: Client) -> Self {
        if client == Client::Codex { Self::Codex } else { Self::Claude }
    }
}

keywords! {
    pub enum Effort {
        Max = "max",
        XHigh = "xhigh",
        High = "high",
        Medium = "medium",
        Low = "low",
    }
}

keywords! {
    pub enum ExecutionMode {
        ReadOnly = "read_only",
        Plan = "plan",
        Patch = "patch",
        Test = "test",
        Review = "review",
    }
}

impl ExecutionMode {
    pub const fn writes(self) -> bool {
        matches!(self, Self::Patch | Self::Test)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema, utoipa::ToSchema))]
pub struct Assignment {
    pub source_agent: Peer,
    pub target_agent: Peer,
    pub model: String,
    pub effort: Effort,
    pub execution_mode: ExecutionMode,
    pub task_title: String,
    pub task_description: String,
    /// Globs; none means any file
    #[serde(default)]
    pub allowed_files: Vec<String>,
    #[serde(default)]
    pub forbidden_files: Vec<String>,
    #[serde(default)]
    pub constraints: Vec<String>,
    pub expected_output: Vec<String>,
    /// What a Claude patch or test run may execute, such as "npm test"
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed_commands: Vec<String>,
    #[serde(flatten)]
    pub placing: Placing,
}

/// Where and when it runs, which no template decides.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema, utoipa::ToSchema))]
#[serde(default)]
pub struct Placing {
    /// Your own folder by default
    #[serde(skip_serializing_if = "Option::is_none")]
    pub working_dir: Option<String>,
    /// Start the target now
    pub auto_spawn: bool,
    /// A task's key: its card shows the handoff, and the result becomes a report
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board_task: Option<String>,
    /// Work on a branch of its own, in a git worktree
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub worktree: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema, utoipa::ToSchema))]
#[serde(default)]
pub struct Provenance {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_handoff_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_session_id: Option<String>,
    pub tags: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema, utoipa::ToSchema))]
pub struct NewHandoff {
    #[serde(flatten)]
    pub assignment: Assignment,
    #[serde(default)]
    pub audit_metadata: Provenance,
}

/// What one layer of a template sets.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema, utoipa::ToSchema))]
pub struct Overrides {
    pub source_agent: Option<Peer>,
    pub target_agent: Option<Peer>,
    pub model: Option<String>,
    pub effort: Option<Effort>,
    pub execution_mode: Option<ExecutionMode>,
    pub allowed_files: Option<Vec<String>>,
    /// Added to the template's
    pub forbidden_files: Option<Vec<String>>,
    pub constraints: Option<Vec<String>>,
    pub expected_output: Option<Vec<String>>,
    pub allowed_commands: Option<Vec<String>>,
    pub working_dir: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema, utoipa::ToSchema))]
pub struct FromTemplate {
    /// Such as codex-patch; list_templates names them
    pub template: String,
    pub task: String,
    pub task_title: Option<String>,
    #[serde(default)]
    pub overrides: Overrides,
    #[serde(flatten)]
    pub placing: Placing,
    #[serde(default)]
    pub audit_metadata: Provenance,
}

keywords! {
    pub enum TemplateSource {
        Builtin = "builtin",
        Project = "project",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Template {
    pub name: String,
    pub description: String,
    pub source: TemplateSource,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_agent: Option<Peer>,
    pub target_agent: Peer,
    pub model: String,
    pub effort: Effort,
    pub execution_mode: ExecutionMode,
    pub allowed_files: Vec<String>,
    pub forbidden_files: Vec<String>,
    pub constraints: Vec<String>,
    pub expected_output: Vec<String>,
    pub allowed_commands: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub working_dir: Option<String>,
}
