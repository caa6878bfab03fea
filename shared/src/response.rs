//! The wrappers that the JSON API puts around its answers.

use serde::{Deserialize, Serialize};

use crate::keywords::keywords;

/// Part of a longer list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Whether the list goes on after these items.
    pub more: bool,
}

/// What a write made or changed, and what the caller should know about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Written<T> {
    #[serde(flatten)]
    pub value: T,
    pub warnings: Vec<String>,
}

impl<T> Written<T> {
    pub fn map<U>(self, f: impl FnOnce(T) -> U) -> Written<U> {
        Written { value: f(self.value), warnings: self.warnings }
    }
}

keywords! {
    pub enum ProblemKind {
        Invalid = "invalid",
        Unauthorized = "unauthorized",
        Forbidden = "forbidden",
        NotFound = "not_found",
        /// The thing is no longer as the caller expected, or already exists.
        Conflict = "conflict",
        /// It would widen agents' access on live. Send it again with `confirm=true`.
        Unconfirmed = "unconfirmed",
        TooLarge = "too_large",
        /// The working rules, in strict mode, refuse the change.
        Rules = "rules",
        /// The server could not do the work; trying again later may help.
        Unavailable = "unavailable",
    }
}

/// Why a request failed. A request that fails changes nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Problem {
    pub error: ProblemKind,
    /// What was wrong, and what to do next.
    pub message: String,
    /// What a write met instead of the text that it was based on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub current: Option<Box<Current>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Current {
    pub version: u32,
    pub text: String,
}
