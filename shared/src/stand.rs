//! Stands, which the tools call environments: where a project runs, and what agents may do there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{GuardMode, Mark, Preset, Slug, keywords::keywords};

keywords! {
    #[derive(Default)]
    pub enum StandKind {
        Local = "local",
        Test = "test",
        #[default]
        Live = "live",
    }
}

keywords! {
    /// What agents may do, from the least to the most.
    pub enum Level {
        None = "none",
        Read = "read",
        Ask = "ask",
        Full = "full",
    }
}

keywords! {
    /// A level, or `default` for none of the stand's own.
    pub enum LevelChoice {
        None = "none",
        Read = "read",
        Ask = "ask",
        Full = "full",
        Default = "default",
    }
}

impl LevelChoice {
    pub fn level(self) -> Option<Level> {
        Level::parse(self.as_str())
    }
}

keywords! {
    pub enum Capability {
        SignIn = "sign_in",
        Ssh = "ssh",
        Kubectl = "kubectl",
        Db = "db",
        Deploy = "deploy",
    }
}

keywords! {
    pub enum AccessKind {
        Ssh = "ssh",
        Kubectl = "kubectl",
        Db = "db",
        Gitops = "gitops",
        Logs = "logs",
        Monitoring = "monitoring",
        Other = "other",
    }
}

impl AccessKind {
    /// Empty for the kind that takes any.
    pub const fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Ssh => &["alias", "host", "port", "user", "key_path_ref"],
            Self::Kubectl => &["context", "namespace"],
            Self::Db => &["type", "host", "port", "port_forward", "database", "user", "password_ref"],
            Self::Gitops => &["repo", "path", "branch"],
            Self::Logs | Self::Monitoring => &["url"],
            Self::Other => &[],
        }
    }

    pub const fn capability(self) -> Option<Capability> {
        match self {
            Self::Ssh => Some(Capability::Ssh),
            Self::Kubectl => Some(Capability::Kubectl),
            Self::Db => Some(Capability::Db),
            Self::Gitops => Some(Capability::Deploy),
            Self::Logs | Self::Monitoring | Self::Other => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum AccessValue {
    Text(String),
    /// Its value is left out wherever it is masked. Sent back so, it stays as it is.
    TestSecret {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        value: Option<String>,
        test: bool,
    },
}

impl AccessValue {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::TestSecret { .. } => None,
        }
    }
}

impl std::fmt::Display for AccessValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::TestSecret { value: Some(value), .. } => write!(f, "{value} (test secret)"),
            Self::TestSecret { value: None, .. } => f.write_str("•••• (test secret)"),
        }
    }
}

/// One way to reach a stand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Access {
    /// Its number in the stand. A change that has one replaces that entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    pub kind: AccessKind,
    pub fields: BTreeMap<String, AccessValue>,
}

impl Access {
    /// Such as `alias: acme-live · user: deploy`, in the kind's order.
    pub fn summary(&self) -> String {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_by_key(|(name, _)| self.kind.fields().iter().position(|known| known == name));
        fields.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(" · ")
    }
}

/// The database holds this JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Stand {
    pub name: String,
    pub kind: StandKind,
    pub base_url: Option<String>,
    pub notes: Option<String>,
    pub sign_in_allowed: bool,
    pub login_state_path: Option<String>,
    /// Without one, the policy's applies.
    pub level: Option<Level>,
    pub overrides: BTreeMap<Capability, Level>,
    pub access: Vec<Access>,
    /// The number that the newest entry was given.
    pub last_access_id: u32,
}

impl Stand {
    pub fn has_test_secrets(&self) -> bool {
        self.access.iter().flat_map(|entry| entry.fields.values()).any(|value| value.text().is_none())
    }

    pub fn mask_test_secrets(&mut self) {
        for field in self.access.iter_mut().flat_map(|entry| entry.fields.values_mut()) {
            if let AccessValue::TestSecret { value, .. } = field {
                *value = None;
            }
        }
    }
}

/// What is left out stays as it is, and `""` clears a text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StandChange {
    pub name: Option<String>,
    /// A new stand needs one.
    pub kind: Option<StandKind>,
    pub base_url: Option<String>,
    pub notes: Option<String>,
    pub sign_in_allowed: Option<bool>,
    pub login_state_path: Option<String>,
    pub level: Option<LevelChoice>,
    pub overrides: BTreeMap<Capability, LevelChoice>,
    /// Entries to add or replace.
    pub access: Vec<Access>,
    pub remove_access: Vec<u32>,
}

/// A level in force.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Grant {
    pub level: Level,
    /// The layer of the policy that sets it; `null` if the stand does.
    pub layer: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct StandView {
    #[serde(flatten)]
    pub stand: Stand,
    pub grant: Grant,
    /// Each capability that has a level of its own.
    pub grants: BTreeMap<Capability, Grant>,
    pub mode: GuardMode,
    /// The names by which the guard knows it.
    pub names: Vec<String>,
    pub takes_test_secrets: bool,
    pub changed: Mark,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Environments {
    pub project: Slug,
    pub preset: Preset,
    pub mode: GuardMode,
    pub stands: Vec<StandView>,
}
