//! The policy, and agents' proposals to change it or a stand.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Mark, ProposalId, Slug, StandChange, keywords::keywords};

keywords! {
    #[derive(Default)]
    pub enum Preset {
        #[default]
        Default = "default",
        Strict = "strict",
        Trusted = "trusted",
    }
}

keywords! {
    /// From the weakest to the strongest.
    pub enum GuardMode {
        Off = "off",
        Log = "log",
        Warn = "warn",
        Block = "block",
    }
}

keywords! {
    /// Whether a handoff may start its agent.
    pub enum SpawnPolicy {
        Allow = "allow",
        Ask = "ask",
        Deny = "deny",
    }
}

/// One layer of the policy, as `/api/v1/policy.schema.json` describes it.
pub type Layer = Map<String, Value>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Setting {
    /// Such as `levels.live.default`.
    pub key: String,
    pub value: Value,
    /// The last layer that set it.
    pub layer: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PolicyView {
    /// In the order in which they apply. The last is the scope's own.
    pub layers: Vec<String>,
    pub settings: Vec<Setting>,
    /// Each broken layer, and what is wrong with it.
    pub ignored: Vec<String>,
    /// The scope's own layer, as it was written.
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct LayerText {
    pub text: String,
    /// The text that the edit began with. If that is no longer the layer's, nothing is saved.
    pub base: Option<String>,
}

/// The database holds this JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(tag = "about", rename_all = "snake_case")]
pub enum Proposed {
    Environment {
        project: Slug,
        environment: String,
        change: Box<StandChange>,
    },
    Policy {
        /// `global`, `<project>` or `<project>/<environment>`.
        scope: String,
        #[cfg_attr(feature = "server", schema(value_type = Object))]
        patch: Layer,
    },
}

impl Proposed {
    /// The stand or the layer that it would change, as a scope names it.
    pub fn target(&self) -> String {
        match self {
            Self::Environment { project, environment, .. } => format!("{project}/{environment}"),
            Self::Policy { scope, .. } => scope.clone(),
        }
    }
}

keywords! {
    pub enum ProposalStatus {
        Pending = "pending",
        Accepted = "accepted",
        Rejected = "rejected",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Difference {
    pub field: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Proposal {
    pub id: ProposalId,
    #[serde(flatten)]
    pub proposed: Proposed,
    pub reason: String,
    pub made: Mark,
    pub status: ProposalStatus,
    /// What accepting it would change, as things stand now.
    pub differences: Vec<Difference>,
    /// How it would widen agents' access on live. If it would, accepting takes `confirm=true`.
    pub widens: Vec<String>,
    /// Why it can no longer be accepted.
    pub obstacle: Option<String>,
}
