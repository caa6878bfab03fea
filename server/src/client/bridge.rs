//! MCP over stdio: each line is posted to the server, and its answer is printed.

use std::{
    env,
    io::{self, BufRead, Write},
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering},
    thread::{self, Scope},
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use parking_lot::Mutex;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};
use shared::excerpt;

use super::Remote;
use crate::{
    agents::process::Process,
    domain::folders::without_tilde,
    home::Home,
    mcp::{CONFIG_HEADER, CWD_HEADER, HANDOFF_DIR_HEADER, PROCESS_HEADER},
};

/// How long a call waits for a server that is starting or restarting.
const PATIENCE: Duration = Duration::from_secs(20);
/// A client that gets an error for `server/discover` goes on with `initialize`; silence stalls it.
const DISCOVER_PATIENCE: Duration = Duration::from_millis(500);

/// The parts of a message that its HTTP headers repeat.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Envelope {
    id: Option<Value>,
    method: String,
    params: Option<Params>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Params {
    name: Value,
    uri: Value,
    #[serde(rename = "_meta")]
    meta: Value,
}

pub struct Bridge {
    home: Home,
    remote: Remote,
    http: ureq::Agent,
    /// The headers that hold paths, which mean nothing on another machine.
    paths: Vec<(&'static str, String)>,
    client: Option<String>,
    /// What `initialize` agreed on.
    protocol: Mutex<Option<String>>,
    /// Threads that are waiting for a line.
    idle: AtomicUsize,
}

impl Bridge {
    pub fn new(home: Home, remote: Remote) -> Self {
        let variable = |name| std::path::absolute(without_tilde(env::var_os(name)?.as_ref())).ok();
        let paths = [
            (CWD_HEADER, env::current_dir().ok()),
            (CONFIG_HEADER, variable("RELAYOS_CONFIG")),
            (HANDOFF_DIR_HEADER, variable("HANDOFF_DIR")),
        ];
        let encoded = |(header, path): (_, Option<PathBuf>)| {
            Some((header, utf8_percent_encode(&path?.to_string_lossy(), NON_ALPHANUMERIC).to_string()))
        };
        let paths = paths.into_iter().filter(|_| remote.url.is_none()).filter_map(encoded).collect();
        Self {
            home,
            remote,
            http: super::agent(None),
            paths,
            client: Process::parent().map(|(process, _)| process.to_string()),
            protocol: Mutex::default(),
            idle: AtomicUsize::new(1),
        }
    }

    /// Until stdin ends and every call has its answer.
    pub fn run(&self) {
        thread::scope(|threads| self.serve(threads));
    }

    /// One thread is always left to read, so that a slow call holds up no other.
    fn serve<'scope>(&'scope self, threads: &'scope Scope<'scope, '_>) {
        let mut line = Vec::new();
        while io::stdin().lock().read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0) {
            if self.idle.fetch_sub(1, Ordering::SeqCst) == 1 {
                self.idle.fetch_add(1, Ordering::SeqCst);
                threads.spawn(|| self.serve(threads));
            }
            let answer =
                Some(line.trim_ascii()).filter(|line| !line.is_empty()).and_then(|line| self.answer(line));
            self.idle.fetch_add(1, Ordering::SeqCst);
            if let Some(answer) = answer {
                _ = io::stdout().lock().write_all(format!("{answer}\n").as_bytes());
            }
            line.clear();
        }
    }

    /// Nothing but protocol messages may reach stdout, so every failure becomes one.
    fn answer(&self, message: &[u8]) -> Option<String> {
        let error = |id, code: i32, text: String| {
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": text } }).to_string()
        };
        let envelope: Envelope = match serde_json::from_slice(message) {
            Ok(envelope) => envelope,
            Err(cause) => {
                return Some(error(
                    Value::Null,
                    -32700,
                    format!("Send one JSON-RPC message a line: {cause}"),
                ));
            }
        };
        // The server keeps no session, so it has no use for notifications and asks nothing itself.
        let id = envelope.id.clone().filter(|_| !envelope.method.is_empty())?;
        Some(
            self.forward(&envelope, message)
                .unwrap_or_else(|cause| error(id, -32603, format!("relaybay: {cause:#}"))),
        )
    }

    fn forward(&self, envelope: &Envelope, message: &[u8]) -> Result<String> {
        let mut response = self.post(envelope, message)?;
        let text = response.body_mut().with_config().limit(u64::MAX).read_to_string()?;
        if response.status() != 200 {
            // An error of the protocol is passed on, under this request's id; any other is quoted.
            match serde_json::from_str::<Value>(&text) {
                Ok(answer) if answer["error"].is_object() => {
                    return Ok(
                        json!({ "jsonrpc": "2.0", "id": envelope.id, "error": answer["error"] }).to_string()
                    );
                }
                Ok(problem) if problem["message"].is_string() => {
                    bail!("{}", problem["message"].as_str().unwrap_or_default())
                }
                _ => bail!("the server answered {}: {}", response.status(), excerpt(&text, 300)),
            }
        }
        if envelope.method == "initialize" {
            *self.protocol.lock() =
                serde_json::from_str::<Value>(&text)?["result"]["protocolVersion"].as_str().map(Into::into);
        }
        Ok(text)
    }

    /// Tries again only where the server cannot have seen the request: a write must not be made twice.
    fn post(&self, envelope: &Envelope, message: &[u8]) -> Result<ureq::http::Response<ureq::Body>> {
        let patience = if envelope.method == "server/discover" { DISCOVER_PATIENCE } else { PATIENCE };
        let deadline = Instant::now() + patience;
        let params = envelope.params.as_ref();
        let own_protocol =
            params.and_then(|params| params.meta["io.modelcontextprotocol/protocolVersion"].as_str());
        let agreed = self.protocol.lock().clone().filter(|_| envelope.method != "initialize");
        let headers = [
            ("accept", Some("application/json, text/event-stream")),
            ("mcp-protocol-version", own_protocol.or(agreed.as_deref())),
            ("mcp-method", Some(&envelope.method)),
            ("mcp-name", params.and_then(|params| params.name.as_str().or(params.uri.as_str()))),
            (PROCESS_HEADER, self.client.as_deref()),
        ];
        loop {
            let mut request = self.remote.endpoint(&self.home, Some(patience))?.post(&self.http, "/mcp");
            for (name, value) in
                headers.into_iter().chain(self.paths.iter().map(|(name, path)| (*name, Some(path.as_str()))))
            {
                if let Some(value) =
                    value.filter(|value| value.bytes().all(|byte| matches!(byte, b' '..=b'~')))
                {
                    request = request.header(name, value);
                }
            }
            match request.send(message) {
                Err(ureq::Error::Io(cause))
                    if cause.kind() == io::ErrorKind::ConnectionRefused && Instant::now() < deadline =>
                {
                    thread::sleep(Duration::from_millis(20));
                }
                Err(cause) => bail!(
                    "the server did not answer ({cause}). Check whether the call took effect before you repeat it."
                ),
                Ok(response) => return Ok(response),
            }
        }
    }
}
