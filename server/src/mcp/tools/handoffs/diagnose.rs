//! Templates, the project's config, and the health of handoffs.

use shared::Page;

use super::prelude::*;

/// List the handoff templates: the built-in ones and the project's.
#[derive(Deserialize, JsonSchema)]
pub struct ListTemplates {
    target_agent: Option<Peer>,
    /// Your folder, if you connect over HTTP
    working_dir: Option<String>,
    offset: Option<u32>,
}

impl Tool for ListTemplates {
    const NAME: &str = "list_templates";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let all =
            handoffs::list_templates(&call.app, &call.asker(), given(self.working_dir).as_deref()).await?;
        let (wanted, offset) = (self.target_agent, self.offset.unwrap_or(0));
        let items = all
            .into_iter()
            .filter(|it| wanted.is_none_or(|target| it.target_agent == target))
            .skip(offset as usize)
            .collect();
        Ok(json_answer::list(Self::NAME, &Page { items, more: false }, offset, |template| json!(template)))
    }
}

/// Show which .relayos/config.json applies to handoffs here, and what it sets or what is wrong with it.
#[derive(Deserialize, JsonSchema)]
pub struct InspectConfig {
    /// Your folder, if you connect over HTTP
    working_dir: Option<String>,
}

impl Tool for InspectConfig {
    const NAME: &str = "inspect_config";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let config =
            handoffs::inspect_config(&call.app, &call.asker(), given(self.working_dir).as_deref()).await?;
        Ok(json_answer::object(config, call.warnings(Vec::new())))
    }
}

/// Check what handoffs need: the config, the storage folder and both CLIs.
#[derive(Deserialize, JsonSchema)]
pub struct Doctor {
    /// Your folder, if you connect over HTTP
    working_dir: Option<String>,
}

impl Tool for Doctor {
    const NAME: &str = "doctor";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let report = handoffs::doctor(&call.app, &call.asker(), given(self.working_dir).as_deref()).await?;
        Ok(json_answer::object(report, call.warnings(Vec::new())))
    }
}
