//! The working rules, as callers read them.

use serde::{Deserialize, Serialize};

use crate::keywords::keywords;

keywords! {
    /// What an unmet stage requirement does.
    #[derive(Default)]
    pub enum RulesMode {
        #[default]
        Warn = "warn",
        Strict = "strict",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct RulesView {
    /// Changes exactly when the rules or their mode do.
    pub hash: String,
    pub mode: RulesMode,
    pub description_template: Option<String>,
    /// The same text as `rules_get` gives.
    pub markdown: String,
    pub html: String,
    /// As it was written.
    pub project_override: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct RulesEdit {
    /// JSON. An empty text removes the override.
    pub text: String,
    /// The override that was read. If it has changed since, nothing is written.
    pub base: Option<String>,
}
