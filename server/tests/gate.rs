//! Tokens, roles, Host and Origin.

use crate::support::*;

/// Every operation of the API, and MCP and the hooks.
fn routes(server: &Server) -> Vec<(String, String)> {
    let operations = server
        .routes()
        .into_iter()
        .map(|(method, path)| (method, format!("/api/v1{}", path.replace(['{', '}'], ""))));
    let others = ["/mcp", "/hooks/claude-code", "/hooks/codex", "/hooks/claude-code/wait", "/retire"];
    operations.chain(others.map(|path| ("POST".into(), path.into()))).collect()
}

#[test]
fn every_route_but_signing_in_needs_a_token() {
    let server = Server::start("");
    for (method, path) in routes(&server).iter().filter(|(_, path)| path != "/api/v1/sign-in") {
        server.request(method, path, &[], "{}").expect(401).text.has("relaybay token");
        server.send("wrong", method, path, "{}").expect(401);
        server.send("", method, path, "{}").expect(401);
    }
    assert_eq!(server.request("GET", "/healthz", &[], "").expect(200).json()["status"], "ok");
}

#[test]
fn every_route_refuses_a_foreign_host_or_origin() {
    let server = Server::start("");
    let token = format!("Bearer {}", server.owner_token);
    let foreign = [
        ("host", "evil.example"),
        ("host", "localhost.evil.example"),
        ("origin", "https://evil.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
    ];
    let public = ["/", "/healthz"].map(|path| ("GET".into(), path.into()));
    for (method, path) in routes(&server).iter().chain(&public) {
        for header in foreign {
            server
                .request(method, path, &[("authorization", &token), header], "{}")
                .expect(403)
                .text
                .has("allowed_hosts");
        }
    }
}

#[test]
fn a_tunnel_and_a_listed_proxy_are_let_in() {
    let server = Server::start(r#"allowed_hosts = ["board.example"]"#);
    let let_in: [&[_]; 3] = [
        &[("host", "localhost:9000"), ("origin", "http://localhost:9000")],
        &[("host", "Board.example:8443"), ("origin", "https://board.example:8443")],
        &[("origin", "https://board.example")],
    ];
    for headers in let_in {
        server.request("GET", "/healthz", headers, "").expect(200);
    }
}

#[test]
fn only_the_owner_makes_sign_in_codes_and_each_works_once() {
    let server = Server::start("");
    server.send(&server.agent_token, "POST", "/api/v1/sign-in/codes", "").expect(403);
    let issue = || server.api("POST", "/sign-in/codes", Value::Null).expect(201).text.clone();
    let redeem = |code: &str| server.send("", "POST", "/api/v1/sign-in", code);

    let (code, before_rotation) = (issue(), issue());
    assert_eq!(redeem(&code).expect(200).json()["token"], server.owner_token);
    redeem(&code).expect(401);
    server.sandbox.output(&["token", "--owner", "--rotate"]);
    redeem(&before_rotation).expect(401);
}

#[test]
fn a_session_that_calls_itself_owner_is_an_agent() {
    let server = Server::shop("");
    let events =
        server.events_of(|| server.on_task("task_update", json!({ "title": "Mine", "session": "owner" })));
    assert!(events.len() == 2 && events.iter().all(|event| event["actor"]["role"] == "agent"));
}

/// What a route needs before it looks at who calls it: the end of its path, its query, and its body.
const WELL_FORMED: [(&str, &str, &str); 29] = [
    ("/blocks/{label}", "?base_version=0", r#"{"base_version": 0, "body": "x"}"#),
    ("/handoffs", "", r#"{"template": "codex-review", "task": "x"}"#),
    ("/holdups/{id}", "", r#"{"choice": "deny"}"#),
    ("/notes", "", r#"{"scope": "global", "fields": {"title": "x", "body": "x"}}"#),
    ("/notes/{id}", "", r#"{"base_version": 1, "fields": {"body": "y"}}"#),
    ("/policy", "", r#"{"text": "{}"}"#),
    ("/projects", "", r#"{"slug": "other"}"#),
    ("/review/decisions", "", "[]"),
    ("/decisions", "", r#"{"text": "x"}"#),
    ("/docs/{doc}", "", r#"{"base_version": 0, "body": "x", "reason": "x"}"#),
    ("/diff", "?from=0&to=1", ""),
    ("/guard", "", r#"{"command": "ls"}"#),
    ("/rules", "", r#"{"text": ""}"#),
    ("/search", "?q=x", ""),
    ("/digest", "?since=0", ""),
    ("/changes/file", "?path=x", ""),
    ("/sessions/{id}", "", r#"{"name": "x"}"#),
    ("/comments", "", r#"{"body": "x"}"#),
    ("/reports", "", r#"{"body": "x"}"#),
    ("/answers", "", r#"{"question": "x", "answer": "x"}"#),
    ("/assign", "", r#"{"session": 1}"#),
    ("/place", "", r#"{"stage": "dev"}"#),
    ("/plan/decision", "", r#"{"revision": 1}"#),
    ("/session", "", r#"{"session": "x"}"#),
    ("/text/merge", "", r#"{"base": "", "mine": "", "theirs": ""}"#),
    ("/text/preview", "", r#"{"text": ""}"#),
    ("/tasks", "", r#"{"title": "x"}"#),
    ("/environments", "", r#"{"name": "x", "kind": "test"}"#),
    ("", "", "{}"),
];

/// A new route shows in the snapshot, where someone has to agree that agents may call it.
#[test]
fn the_owner_may_call_every_route_and_an_agent_only_those_listed() {
    let server = Server::shop("");
    Agent::claude(&server, "h1").start();
    let mut open = Vec::new();
    for (method, route) in
        server.routes().into_iter().filter(|(_, path)| !["/events", "/sign-in"].contains(&path.as_str()))
    {
        let (_, query, body) = WELL_FORMED.iter().find(|(end, ..)| route.ends_with(end)).unwrap();
        let values = [
            ("{slug}", "acme-shop"),
            ("{reason}", "plan"),
            ("{action}", "cancel"),
            ("{key}", "1"),
            ("{id}", "1"),
        ];
        let path = values
            .iter()
            .fold(route.clone(), |path, (name, value)| path.replace(name, value))
            .replace(['{', '}'], "");
        let send = |token| server.send(token, &method, &format!("/api/v1{path}{query}"), body);
        let (agent, owner) = (send(&server.agent_token), send(&server.owner_token));
        agent.text.lacks("openapi.json describes");
        assert!(![401, 403, 503].contains(&owner.status), "{method} {route}: {}", owner.text);
        open.extend((agent.status != 403).then(|| format!("{method} {route}")));
    }
    snapshot!("routes_open_to_agents", open.join("\n"));
    server.send(&server.agent_token, "POST", "/retire", "").expect(403);
}
