//! Who is calling, who did something, and signing in.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{SessionId, keywords::keywords};

keywords! {
    /// What a token allows. The owner may do everything that an agent may.
    pub enum Role {
        Agent = "agent",
        Owner = "owner",
    }
}

/// Who made a change, under the name that they had then.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Actor {
    pub role: Role,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl From<Role> for Actor {
    fn from(role: Role) -> Self {
        Self { role, session: None, name: None }
    }
}

/// The role comes first, so that a session which calls itself "owner" does not read as the owner.
impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.role, &self.name) {
            (Role::Owner, _) => f.write_str("the owner"),
            (Role::Agent, None) => f.write_str("an agent"),
            (Role::Agent, Some(name)) => write!(f, "agent “{name}”"),
        }
    }
}

/// A short-lived code that signs one browser in, once.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SignInCode {
    pub code: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct SignedIn {
    /// The owner's token.
    pub token: String,
}
