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
}
