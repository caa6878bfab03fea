//! Blocks: short standing notes that every session is given as it starts.

use serde::{Deserialize, Serialize};

use crate::{Mark, Markdown, Slug};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Block {
    /// With none, it is global.
    pub project: Option<Slug>,
    pub label: String,
    pub description: Option<String>,
    pub body: Markdown,
    pub char_limit: u32,
    pub owner_only: bool,
    pub version: u32,
    pub changed: Mark,
}

impl Block {
    pub const DEFAULT_LIMIT: u32 = 2_000;

    pub fn characters(&self) -> usize {
        self.body.text.chars().count()
    }
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct BlockEdit {
    /// The version that was read, or 0 for a new block.
    pub base_version: u32,
    pub body: Option<String>,
    pub description: Option<String>,
    pub char_limit: Option<u32>,
    /// For the owner only.
    pub owner_only: Option<bool>,
}
