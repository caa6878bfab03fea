//! Calling a server: plain HTTP, the JSON API and MCP.

use ureq::http::{HeaderMap, Request, Response};

use super::{Server, TASK, Value, json};

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {} {}", self.status, self.text))
    }

    #[track_caller]
    pub fn expect(&self, status: u16) -> &Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }
}

impl Server {
    pub(super) fn open(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Response<ureq::Body> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        match method {
            "GET" | "DELETE" => self.http.run(request.body(()).unwrap()),
            _ => self.http.run(request.body(body).unwrap()),
        }
        .unwrap()
    }

    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let (head, body) = self.open(method, path, headers, body).into_parts();
        let bytes = body.into_with_config().limit(u64::MAX).read_to_vec().unwrap();
        Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            text: String::from_utf8_lossy(&bytes).into(),
        }
    }

    /// With `token`, and the headers that a JSON or MCP client sends.
    pub fn send(&self, token: &str, method: &str, path: &str, body: &str) -> Reply {
        let headers = [
            ("authorization", &*format!("Bearer {token}")),
            ("content-type", "application/json"),
            ("accept", "application/json, text/event-stream"),
        ];
        self.request(method, path, &headers, body)
    }

    /// Posts a file as the owner, and returns the answer.
    pub fn upload(&self, path: &str, file: &[u8]) -> Value {
        let request = self.http.post(format!("{}/api/v1{path}", self.url));
        let mut response =
            request.header("authorization", format!("Bearer {}", self.owner_token)).send(file).unwrap();
        assert!(response.status().is_success());
        response.body_mut().read_json().unwrap()
    }

    /// As the owner, under `/api/v1`.
    pub fn api(&self, method: &str, path: &str, body: Value) -> Reply {
        self.send(&self.owner_token, method, &format!("/api/v1{path}"), &body.to_string())
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.api("GET", path, Value::Null).expect(200).json()
    }

    /// Each method and path of the API's own description, without `/api/v1`.
    pub fn routes(&self) -> Vec<(String, String)> {
        let of_path = |(path, methods): (&String, &Value)| {
            let methods = methods.as_object().unwrap().keys();
            methods.map(|method| (method.to_uppercase(), path.replace("/api/v1", ""))).collect::<Vec<_>>()
        };
        self.get("/openapi.json")["paths"].as_object().unwrap().iter().flat_map(of_path).collect()
    }

    /// The whole JSON-RPC response.
    #[track_caller]
    pub fn rpc(&self, method: &str, params: Value) -> Value {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        self.send(&self.agent_token, "POST", "/mcp", &message.to_string()).json()
    }

    #[track_caller]
    pub fn try_call(&self, tool: &str, arguments: Value) -> Result<String, String> {
        tool_answer(&self.rpc("tools/call", json!({ "name": tool, "arguments": arguments })))
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> String {
        self.try_call(tool, arguments).expect("the tool should succeed")
    }

    /// `None` if the server went away before it had answered.
    pub fn call_if_alive(&self, tool: &str, arguments: &Value) -> Option<Result<String, String>> {
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } });
        let request = self
            .http
            .post(format!("{}/mcp", self.url))
            .header("accept", "application/json, text/event-stream");
        let mut response =
            request.header("authorization", format!("Bearer {}", self.agent_token)).send_json(call).ok()?;
        Some(tool_answer(&response.body_mut().read_json().ok()?))
    }

    /// The error of a call that must fail, and must change nothing.
    #[track_caller]
    pub fn refuse(&self, tool: &str, arguments: Value) -> String {
        let before = self.get("/activity?limit=1");
        let error = self.try_call(tool, arguments).expect_err("the tool should fail");
        assert_eq!(self.get("/activity?limit=1"), before, "a refused call logged an event");
        error
    }

    #[track_caller]
    pub fn resource(&self, uri: &str) -> String {
        self.rpc("resources/read", json!({ "uri": uri }))["result"]["contents"][0]["text"]
            .as_str()
            .unwrap()
            .into()
    }

    pub fn create(&self, title: &str) -> String {
        self.call("task_create", json!({ "project": "acme-shop", "title": title }))
    }

    /// Calls a tool on `acme-shop-1`.
    #[track_caller]
    pub fn on_task(&self, tool: &str, mut arguments: Value) -> String {
        arguments["task"] = TASK.into();
        self.call(tool, arguments)
    }

    /// `acme-shop-1`, from the API.
    pub fn task(&self) -> Value {
        self.get("/tasks/acme-shop-1")
    }

    /// Writes to `acme-shop-1` as the owner, and returns the comment's id.
    pub fn comment(&self, body: &str) -> i64 {
        self.api("POST", "/tasks/acme-shop-1/comments", json!({ "body": body })).expect(201).json()["id"]
            .as_i64()
            .unwrap()
    }

    /// The owner's decision on a step of `acme-shop-1` as it is now.
    pub fn decide(&self, step: usize, verdict: &str, text: Option<&str>) -> Reply {
        let revision = &self.get("/tasks/1/review")["steps"][step - 1]["revision"];
        self.api(
            "POST",
            "/tasks/1/review/decisions",
            json!([{ "step": step, "revision": revision, "verdict": verdict, "text": text }]),
        )
    }

    /// The same for its plan.
    pub fn decide_on_plan(&self, changes: Option<&str>) -> Reply {
        self.api(
            "POST",
            "/tasks/1/plan/decision",
            json!({ "revision": self.get("/tasks/1/plan")["revision"], "changes": changes }),
        )
    }

    /// `part` is `plan` or `review`.
    pub fn step_statuses(&self, part: &str) -> Vec<Value> {
        let view = self.get(&format!("/tasks/1/{part}"));
        view["steps"].as_array().unwrap().iter().map(|step| step["status"].clone()).collect()
    }

    /// The events that `action` logs, oldest first.
    pub fn events_of<T>(&self, action: impl FnOnce() -> T) -> Vec<Value> {
        let before = self.get("/activity?limit=1")["items"][0]["id"].as_i64();
        action();
        let newest_first = self.get("/activity?limit=500")["items"].as_array().unwrap().clone();
        newest_first.into_iter().rev().filter(|event| event["id"].as_i64() > before).collect()
    }

    /// The types of the events that `action` logs.
    pub fn logged_by<T>(&self, action: impl FnOnce() -> T) -> Vec<String> {
        self.events_of(action).iter().map(|event| event["type"].as_str().unwrap().into()).collect()
    }
}

#[track_caller]
pub fn tool_answer(response: &Value) -> Result<String, String> {
    let text =
        response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}")).to_owned();
    assert!(text.encode_utf16().count() <= 40_000, "the answer is too long for a client");
    if response["result"]["isError"] == true { Err(text) } else { Ok(text) }
}
