//! Reading and writing blocks.

use shared::{Block, BlockEdit};

use super::prelude::*;
use crate::domain::blocks;

/// Read a block, a standing note that every session gets at its start. Without `label`, list them.
#[derive(Deserialize, JsonSchema)]
pub struct BlockGet {
    label: Option<String>,
    /// Leave out for the global ones
    project: Option<String>,
}

impl Tool for BlockGet {
    const NAME: &str = "block_get";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let project = given(self.project);
        if let Some(label) = given(self.label) {
            let block = blocks::get(&call.app, project.as_deref(), &label).await?;
            return Ok(format!("Block {}\n{}", describe(&block), answer::quote(&block.body.text)));
        }
        let blocks = blocks::list(&call.app, project.as_deref()).await?;
        if blocks.is_empty() {
            return Ok("No blocks. Create one with block_set and base_version 0.".into());
        }
        Ok(blocks.iter().map(|block| format!("- {}", describe(block))).join("\n"))
    }
}

/// Write a block, which every later session gets at its start. Keep it short.
#[derive(Deserialize, JsonSchema)]
pub struct BlockSet {
    label: String,
    body: String,
    /// The version you read; 0 creates
    base_version: u32,
    project: Option<String>,
    description: Option<String>,
    /// 2000 by default
    char_limit: Option<u32>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for BlockSet {
    const NAME: &str = "block_set";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let Self { label, body, base_version, project, description, char_limit, who } = self;
        let edit = BlockEdit {
            base_version,
            body: Some(body),
            description: clearing(description),
            char_limit,
            owner_only: None,
        };
        let saved = blocks::set(&call.app, who.caller(&call)?, given(project), &label, edit).await?;
        Ok(answer::written(saved, |block| format!("Saved block {}", describe(&block))))
    }
}

fn describe(block: &Block) -> String {
    let facts = [
        Some(format!("**{}**", block.label)),
        Some(block.project.as_ref().map_or("global".into(), ToString::to_string)),
        Some(format!("version {}", block.version)),
        Some(format!("{}/{} characters", block.characters(), block.char_limit)),
        block.owner_only.then(|| "owner-only".into()),
        Some(format!("changed {}", answer::mark(&block.changed))),
        block.description.as_ref().map(|description| format!("“{description}”")),
    ];
    facts.iter().flatten().join(" · ")
}
