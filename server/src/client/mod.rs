//! How the commands reach a server.

pub mod bridge;
mod launch;

use std::{fs, path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use shared::{Problem, Role};

pub use self::launch::ensure_running;
use crate::home::Home;

/// A quarter of the default, since each run of a hook zeroes two. It still holds the longest header.
const BUFFER: usize = 32 << 10;

/// For agents on another machine than the server.
#[derive(clap::Args, Clone)]
pub struct Remote {
    /// Reach the server at this address, such as that of a tunnel, instead of the home's
    #[arg(long, requires = "token_file")]
    pub url: Option<String>,
    /// The file that holds the agents' token
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
}

/// An address, and the token to send there.
pub struct Endpoint {
    pub url: String,
    pub authorization: String,
}

impl Remote {
    /// Looked up for each request, so that a restart on another port or a new token is followed.
    /// With `patience`, the home's server is started if none runs.
    pub fn endpoint(&self, home: &Home, patience: Option<Duration>) -> Result<Endpoint> {
        let url = match (&self.url, patience) {
            (Some(url), _) => url.trim_end_matches('/').trim_end_matches("/mcp").into(),
            (None, Some(patience)) => ensure_running(home, patience)?,
            (None, None) => home.server_url()?.context("no server is running")?,
        };
        let token = match &self.token_file {
            Some(file) => {
                fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?
            }
            None => home.token(Role::Agent)?,
        };
        Ok(Endpoint::new(url, &token))
    }
}

/// An HTTP client that gives up after `patience`, if that is set.
pub fn agent(patience: Option<Duration>) -> ureq::Agent {
    // No proxy and no redirects: either could be sent the token.
    let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    let config = config.input_buffer_size(BUFFER).output_buffer_size(BUFFER);
    config.timeout_global(patience).timeout_connect(Some(Duration::from_secs(5))).build().into()
}

impl Endpoint {
    pub fn new(url: String, token: &str) -> Self {
        Self { url, authorization: format!("Bearer {}", token.trim()) }
    }

    pub fn post(&self, agent: &ureq::Agent, path: &str) -> ureq::RequestBuilder<ureq::typestate::WithBody> {
        agent
            .post(format!("{}{path}", self.url))
            .header("authorization", &self.authorization)
            .content_type("application/json")
    }

    /// A request with no body, whose answer is JSON.
    pub fn call<T: DeserializeOwned>(&self, method: &str, path: &str) -> Result<T> {
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = request.header("authorization", &self.authorization).body(())?;
        let answer = agent(Some(Duration::from_secs(10))).run(request);
        let mut response = answer.with_context(|| format!("the server at {} did not answer", self.url))?;
        if !response.status().is_success() {
            bail!(response.body_mut().read_json::<Problem>()?.message);
        }
        Ok(response.body_mut().read_json()?)
    }
}
