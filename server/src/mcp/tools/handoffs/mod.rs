//! RelayOS's fourteen tools, and the two that claim a handoff and complete it.

mod create;
mod diagnose;
mod read;
mod render;
mod work;

use crate::mcp::tool::Toolbox;

pub fn add_to(tools: Toolbox) -> Toolbox {
    tools
        .with_json::<create::CreateQuickHandoff>()
        .with_json::<create::CreateHandoffFromTemplate>()
        .with_json::<create::CreateHandoff>()
        .with_json::<create::ValidateHandoff>()
        .with_json::<work::ClaimHandoff>()
        .with_json::<work::CompleteHandoff>()
        .with_json::<work::WriteAuditLog>()
        .with_json::<read::ReadHandoff>()
        .with_json::<read::ReadLatestHandoff>()
        .with_json::<read::ListOpenHandoffs>()
        .with_json::<read::ListHandoffs>()
        .with_json::<render::RenderClaudePrompt>()
        .with_json::<render::RenderCodexPrompt>()
        .with_json::<diagnose::ListTemplates>()
        .with_json::<diagnose::InspectConfig>()
        .with_json::<diagnose::Doctor>()
}

mod prelude {
    pub use serde_json::{Value, json};
    pub use shared::Peer;

    pub use crate::{
        domain::handoffs,
        mcp::{json_answer, tools::prelude::*},
    };
}
