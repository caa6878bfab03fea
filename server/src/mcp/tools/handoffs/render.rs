//! Showing a handoff's prompt and command line.

use std::sync::LazyLock;

use shared::NewHandoff;

use super::prelude::*;
use crate::{domain::handoffs::Source, error::Error, lenient::Reader};

#[derive(Deserialize, JsonSchema)]
struct Subject {
    handoff_id: Option<String>,
    /// Instead of an id: the arguments of create_handoff
    inline: Option<serde_json::Map<String, Value>>,
}

impl Subject {
    async fn render(self, call: Call, target: Peer) -> Result<String> {
        static INLINE: LazyLock<Reader<NewHandoff>> = LazyLock::new(|| Reader::new("field"));
        let source = match (given(self.handoff_id), self.inline) {
            (Some(id), None) => Source::Stored(id),
            (None, Some(inline)) => Source::Inline(INLINE.read(inline.into())?.into()),
            _ => return Err(Error::invalid("Pass exactly one of `handoff_id` and `inline`.")),
        };
        Ok(json_answer::object(handoffs::render(&call.app, &call.asker(), source, target).await?, Vec::new()))
    }
}

/// Show the prompt and the `claude -p` command line for a handoff.
#[derive(Deserialize, JsonSchema)]
pub struct RenderClaudePrompt(Subject);

impl Tool for RenderClaudePrompt {
    const NAME: &str = "render_claude_prompt";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        self.0.render(call, Peer::Claude).await
    }
}

/// Show the prompt and the `codex exec` command line for a handoff.
#[derive(Deserialize, JsonSchema)]
pub struct RenderCodexPrompt(Subject);

impl Tool for RenderCodexPrompt {
    const NAME: &str = "render_codex_prompt";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        self.0.render(call, Peer::Codex).await
    }
}
