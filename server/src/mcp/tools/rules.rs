//! Reading the working rules.

use super::prelude::*;
use crate::domain::{App, rules};

/// Read the working rules: report format, what each stage requires, the description template and guidance.
#[derive(Deserialize, JsonSchema)]
pub struct RulesGet {
    /// Without it, the global rules
    project: Option<String>,
    /// The character to go on from, after a cut
    offset: Option<u32>,
}

impl Tool for RulesGet {
    const NAME: &str = "rules_get";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        rules_text(&call.app, given(self.project).as_deref(), self.offset).await
    }
}

pub async fn rules_text(app: &App, project: Option<&str>, offset: Option<u32>) -> Result<String> {
    Ok(answer::part(RulesGet::NAME, rules::get(app, project).await?.markdown, offset))
}
