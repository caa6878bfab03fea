//! Arguments that several tools share.

use schemars::JsonSchema;
use serde::Deserialize;
use shared::{Edit, NewStep};

use super::tool::Call;
use crate::{
    domain::{Caller, paging::Window, sessions::Identity},
    error::Result,
};

// The server's instructions explain these once, instead of every tool's schema.
#[derive(Deserialize, JsonSchema)]
pub struct Who {
    session: Option<String>,
    session_title: Option<String>,
    hook_session: Option<String>,
}

impl Who {
    pub fn caller(self, call: &Call) -> Result<Caller> {
        let identity =
            Identity::new(given(self.session), given(self.session_title), given(self.hook_session))?;
        Ok(Caller { role: call.role, identity: identity.proven_by(call.hook_id.clone()) })
    }
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Paged {
    #[schemars(range(min = 1))]
    limit: Option<u32>,
    offset: Option<u32>,
}

impl Paged {
    pub fn window(&self, default_limit: u32) -> Window {
        Window::new(self.limit.unwrap_or(default_limit), self.offset)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Step {
    title: String,
    details: Option<String>,
}

impl From<Step> for NewStep {
    fn from(step: Step) -> Self {
        Self { title: step.title, details: given(step.details) }
    }
}

/// Models cannot always send an empty string, so `"-"` means none as well.
pub fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !matches!(text.trim(), "" | "-"))
}

/// Left out keeps the field; `"-"` or `""` clears it.
pub fn edit(text: Option<String>) -> Edit<String> {
    text.map(|text| given(Some(text)))
}

/// The same, for a command in which an empty text clears the field.
pub fn clearing(text: Option<String>) -> Option<String> {
    edit(text).map(Option::unwrap_or_default)
}
