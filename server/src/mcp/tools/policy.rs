//! Reading the policy, and proposing changes to it.

use shared::{Layer, Proposed};

use super::{environments::proposal_text, prelude::*};
use crate::{
    domain::{policy, proposals},
    error::Error,
};

/// Read the policy in force (levels, guard, secrets), with the layer that set each value. With no arguments, the global one.
#[derive(Deserialize, JsonSchema)]
pub struct PolicyGet {
    project: Option<String>,
    environment: Option<String>,
    /// The character to go on from, after a cut
    offset: Option<u32>,
}

impl Tool for PolicyGet {
    const NAME: &str = "policy_get";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let scope = match (given(self.project), given(self.environment)) {
            (None, None) => "global".into(),
            (Some(project), None) => format!("project:{project}"),
            (Some(project), Some(environment)) => format!("{project}/{environment}"),
            (None, Some(_)) => {
                return Err(Error::invalid(
                    "`environment` needs `project` too. Pass the one that it belongs to.",
                ));
            }
        };
        let view = policy::get(&call.app, &scope).await?;
        let settings = view.settings.iter().map(|it| format!("- {} = {} ({})", it.key, it.value, it.layer));
        let ignored = view.ignored.iter().map(|why| format!("Ignored, because it is broken: {why}"));
        let text = format!(
            "# Policy\nLayers, of which the last wins: {}\n{}",
            view.layers.join(" → "),
            settings.chain(ignored).join("\n")
        );
        Ok(answer::part(Self::NAME, text, self.offset))
    }
}

/// Propose a change to one layer of the policy. Nothing changes until the owner accepts.
#[derive(Deserialize, JsonSchema)]
pub struct PolicyPropose {
    /// global, <project> or <project>/<environment>
    scope: String,
    /// Merged into the layer, such as {"levels":{"test":{"default":"ask"}}}; null removes a key
    patch: Layer,
    reason: String,
    #[serde(flatten)]
    who: Who,
}

impl Tool for PolicyPropose {
    const NAME: &str = "policy_propose";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let proposed = Proposed::Policy { scope: answer::line(&self.scope), patch: self.patch };
        Ok(answer::written(
            proposals::add(&call.app, self.who.caller(&call)?, proposed, &self.reason).await?,
            proposal_text,
        ))
    }
}
