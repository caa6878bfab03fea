//! Handoffs. Where a test needs a client to run, a shell script plays it; `end2end/clients` has the real ones.

mod claims;
mod examples;
mod files;
mod launch;
mod runs;
mod scope;
mod templates;

use std::ops::Deref;

use crate::support::*;

/// A server whose project `acme-shop` is a git repository with a commit.
struct Shop {
    server: Server,
    repo: String,
}

impl Deref for Shop {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

#[track_caller]
fn parsed(answer: Result<String, String>) -> Value {
    serde_json::from_str(&answer.unwrap_or_else(|error| error)).unwrap()
}

/// `base`, with `changes` over it.
fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn envelope(changes: Value) -> Value {
    let base = json!({
        "source_agent": "claude", "target_agent": "codex", "model": "gpt-5.5", "effort": "high", "execution_mode": "patch",
        "task_title": "Fix the cart", "task_description": "Count items.", "expected_output": "A diff.",
    });
    with(base, changes)
}

/// Each event of a `read_handoff` answer, by its label if it has one.
fn trail(handoff: &Value) -> Vec<&str> {
    let events = handoff["events"].as_array().unwrap().iter();
    events.map(|line| line["detail"]["label"].as_str().or(line["event"].as_str()).unwrap()).collect()
}

impl Shop {
    fn new(config: &str) -> Self {
        let server = Server::shop(config);
        for file in ["src/cart.ts", "README.md", "secrets/key"] {
            server.sandbox.write(&format!("shop/{file}"), "first\n");
        }
        server.sandbox.write("shop/.gitignore", ".env\nnode_modules\n");
        ["init -b main", "add .", "commit -m first"].iter().for_each(|args| server.sandbox.git("shop", args));
        let repo = server.sandbox.path("shop").to_str().unwrap().to_owned();
        server.call("project_upsert", json!({ "slug": "acme-shop", "repo_path": repo }));
        Self { server, repo }
    }

    /// With the real tools on its PATH, and `$ROOT` for the sandbox.
    fn client(&self, name: &str, script: &str) {
        self.sandbox.program(name, &format!("PATH=/usr/bin:/bin ROOT=$HOME\n{script}"));
    }

    fn bridge(&self, folder: &str) -> Bridge {
        std::fs::create_dir_all(self.sandbox.path(folder)).unwrap();
        Bridge::start(self.sandbox.command(&["mcp"]).current_dir(self.sandbox.path(folder)))
    }

    /// Through a stdio bridge in the repository.
    #[track_caller]
    fn ask(&self, tool: &str, arguments: Value) -> Value {
        parsed(self.bridge("shop").try_call(tool, arguments))
    }

    fn hand_off(&self, changes: Value) -> Value {
        self.ask("create_handoff", envelope(changes))
    }

    fn read(&self, made: &Value) -> Value {
        parsed(self.try_call("read_handoff", json!({ "handoff_id": made["handoff_id"] })))
    }

    /// Its envelope, once it has ended.
    fn ended(&self, made: &Value) -> Value {
        parsed(self.try_call("read_handoff", json!({ "handoff_id": made["handoff_id"], "wait_seconds": 30 })))
            ["envelope"]
            .take()
    }

    fn act(&self, made: &Value, action: &str) -> Reply {
        self.api("POST", &format!("/handoffs/{}/{action}", made["handoff_id"].as_str().unwrap()), Value::Null)
    }

    fn inbox(&self) -> Vec<Value> {
        self.get("/handoffs?needs_owner=true")["items"].as_array().unwrap().clone()
    }

    fn agent<'a>(&'a self, make: fn(&'a Server, &str) -> Agent<'a>, id: &str) -> Agent<'a> {
        let agent = make(self, id).at(&self.repo);
        agent.start();
        agent
    }
}
