//! A client's session, played through its hooks and its MCP calls in the shapes that the real ones send.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Server, TASK, Value, http::tool_answer, json};

#[derive(Clone)]
pub struct Agent<'a> {
    server: &'a Server,
    client: &'static str,
    pub id: String,
    pub cwd: String,
    /// What `relaybay hook` would add.
    pub query: String,
}

impl<'a> Agent<'a> {
    pub fn claude(server: &'a Server, id: &str) -> Self {
        Self {
            server,
            client: "claude-code",
            id: id.into(),
            cwd: "/srv/acme-shop".into(),
            query: String::new(),
        }
    }

    pub fn codex(server: &'a Server, id: &str) -> Self {
        Self { client: "codex", ..Self::claude(server, id) }
    }

    pub fn with(self, query: &str) -> Self {
        Self { query: query.into(), ..self }
    }

    pub fn at(self, cwd: &str) -> Self {
        Self { cwd: cwd.into(), ..self }
    }

    /// Started, and bound to `acme-shop-1` by working on it.
    pub fn on_the_task(self) -> Self {
        self.start();
        self.call("task_set_stage", json!({ "task": TASK, "stage": "dev" }));
        self
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> String {
        (fields["session_id"], fields["cwd"], fields["hook_event_name"]) =
            (json!(self.id), json!(self.cwd), json!(event));
        fields.to_string()
    }

    /// The server's answer; `null` if it has none.
    #[track_caller]
    pub fn hook(&self, event: &str, fields: Value) -> Value {
        let path = format!("/hooks/{}?{}", self.client, self.query);
        let reply = self.server.send(&self.server.agent_token, "POST", &path, &self.payload(event, fields));
        if reply.status == 204 { Value::Null } else { reply.expect(200).json() }
    }

    /// What the event adds to the model's context.
    #[track_caller]
    pub fn hears(&self, event: &str, fields: Value) -> String {
        let answer = &self.hook(event, fields)["hookSpecificOutput"];
        assert!(answer.is_null() || answer["hookEventName"] == event);
        answer["additionalContext"].as_str().unwrap_or_default().into()
    }

    pub fn start(&self) -> String {
        self.start_by("startup")
    }

    pub fn start_by(&self, source: &str) -> String {
        self.hears("SessionStart", json!({ "source": source }))
    }

    pub fn prompt(&self) -> String {
        self.hears("UserPromptSubmit", json!({ "prompt": "Go on" }))
    }

    pub fn tool(&self, name: &str) -> String {
        self.hears("PreToolUse", json!({ "tool_name": name, "tool_input": {}, "tool_use_id": "toolu_0" }))
    }

    /// The reason, if the turn is made to go on.
    pub fn stop(&self, continued: bool) -> Option<String> {
        let answer = self.hook("Stop", json!({ "stop_hook_active": continued }));
        assert!(answer.is_null() || answer["decision"] == "block");
        answer["reason"].as_str().map(Into::into)
    }

    pub fn end(&self, reason: &str) {
        self.hook("SessionEnd", json!({ "reason": reason }));
    }

    /// An MCP call, with what the client attaches to it and nothing from the model.
    #[track_caller]
    pub fn try_call(&self, tool: &str, arguments: Value) -> Result<String, String> {
        static CALLS: AtomicU64 = AtomicU64::new(1);
        let call = format!("toolu_{}", CALLS.fetch_add(1, Ordering::Relaxed));
        let meta = if self.client == "codex" {
            json!({ "sessionId": self.id, "threadId": self.id, "callId": call })
        } else {
            self.hook(
                "PreToolUse",
                json!({ "tool_name": format!("mcp__relaybay__{tool}"), "tool_use_id": call }),
            );
            json!({ "claudecode/toolUseId": call })
        };
        tool_answer(
            &self.server.rpc("tools/call", json!({ "name": tool, "arguments": arguments, "_meta": meta })),
        )
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> String {
        self.try_call(tool, arguments).expect("the tool should succeed")
    }

    /// The session that has this agent's id now; `null` if none has.
    pub fn session(&self) -> Value {
        let all = self.server.get("/sessions");
        all.as_array()
            .unwrap()
            .iter()
            .find(|session| session["hook_id"] == self.id)
            .cloned()
            .unwrap_or_default()
    }

    /// Such as `working: Bash`.
    pub fn state(&self) -> String {
        let session = self.session();
        format!(
            "{}: {}",
            session["status"].as_str().unwrap(),
            session["presence"]["activity"].as_str().unwrap()
        )
    }

    pub fn has_the_task(&self) -> bool {
        let bound = &self.server.task()["session"];
        !bound.is_null() && bound["id"] == self.session()["id"]
    }
}
