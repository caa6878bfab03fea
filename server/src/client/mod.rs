//! How the commands reach a home's server.

mod launch;

use std::time::Duration;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use shared::{Problem, Role};

pub use self::launch::ensure_running;
use crate::home::Home;

pub struct Client {
    agent: ureq::Agent,
    url: String,
    authorization: String,
}

impl Client {
    pub fn new(home: &Home, url: &str, role: Role) -> Result<Self> {
        // No proxy: one from the environment would be sent the token.
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(10)));
        Ok(Self {
            agent: config.build().into(),
            url: url.into(),
            authorization: format!("Bearer {}", home.token(role)?),
        })
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let request =
            self.agent.post(format!("{}{path}", self.url)).header("authorization", &self.authorization);
        let mut response =
            request.send_empty().with_context(|| format!("the server at {} did not answer", self.url))?;
        if !response.status().is_success() {
            anyhow::bail!(response.body_mut().read_json::<Problem>()?.message);
        }
        Ok(response.body_mut().read_json()?)
    }
}
