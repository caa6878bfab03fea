//! A running server.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use super::{Sandbox, json};

pub struct Server {
    pub process: Child,
    pub sandbox: Sandbox,
    pub url: String,
    /// What it printed as it started.
    pub banner: String,
    pub agent_token: String,
    pub owner_token: String,
    pub(super) http: ureq::Agent,
}

impl Server {
    pub fn start(config: &str) -> Self {
        Self::start_with(Sandbox::new(config), |_| {})
    }

    /// With the project `acme-shop` and its task `acme-shop-1`.
    pub fn shop(config: &str) -> Self {
        let server = Self::start(config);
        server.call("project_upsert", json!({ "slug": "acme-shop", "name": "Acme Shop" }));
        server.create("Checkout page");
        server
    }

    pub fn start_with(sandbox: Sandbox, adjust: impl FnOnce(&mut Command)) -> Self {
        let (process, url, banner) = spawn(&sandbox, adjust);
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .max_idle_connections(64)
            .max_idle_connections_per_host(64)
            .timeout_global(Some(std::time::Duration::from_secs(60)));
        Self {
            agent_token: sandbox.output(&["token"]),
            owner_token: sandbox.output(&["token", "--owner"]),
            http: config.build().into(),
            process,
            sandbox,
            url,
            banner,
        }
    }

    /// With SIGKILL.
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Kills it first, if it still runs.
    pub fn restart(&mut self) {
        self.kill();
        (self.process, self.url, self.banner) = spawn(&self.sandbox, |_| {});
    }

    pub fn log(&self) -> String {
        self.sandbox.read("stderr")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn(sandbox: &Sandbox, adjust: impl FnOnce(&mut Command)) -> (Child, String, String) {
    let mut command = sandbox.command(&[]);
    adjust(command.stdout(Stdio::piped()).stderr(File::create(sandbox.path("stderr")).unwrap()));
    let mut process = command.spawn().unwrap();
    let (mut stdout, mut banner) = (BufReader::new(process.stdout.take().unwrap()), String::new());
    while !banner.contains("Next:") {
        assert!(stdout.read_line(&mut banner).unwrap() > 0, "the server ended: {}", sandbox.read("stderr"));
    }
    let url = banner.lines().find_map(|line| line.strip_prefix("Board:")).unwrap().trim().to_owned();
    (process, url, banner)
}
