//! Tokens, roles, Host and Origin.

use crate::support::*;

/// Every operation of the API, and MCP and the hooks.
fn routes(server: &Server) -> Vec<(String, String)> {
    let document = server.get("/openapi.json");
    let operations = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .keys()
            .map(|method| (method.to_uppercase(), path.replace(['{', '}'], "")))
    });
    let others = ["/mcp", "/hooks/claude-code", "/hooks/codex", "/hooks/claude-code/wait"];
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

#[test]
fn an_agent_cannot_do_what_only_the_owner_may() {
    let server = Server::shop("");
    Agent::claude(&server, "h1").start();
    server.on_task("plan_set", steps(&["One"]));
    server.sandbox.write("shot.png", PNG);
    server.on_task("attach_file", json!({ "path": server.sandbox.path("shot.png") }));
    let comment = r#"{"body": "Ship it"}"#;
    let owners = [
        ("POST", "/tasks/1/comments", comment),
        ("POST", "/tasks/1/comments/read", ""),
        ("GET", "/sessions", ""),
        ("GET", "/sessions/1", ""),
        ("PATCH", "/sessions/1", r#"{"name": "x"}"#),
        ("POST", "/sessions/1/end", ""),
        ("PUT", "/sessions/1/tasks/1", ""),
        ("GET", "/sessions/1/comments", ""),
        ("POST", "/sessions/1/comments", comment),
        ("POST", "/sessions/1/comments/read", ""),
        ("GET", "/integrations", ""),
        ("GET", "/inbox", ""),
        ("PUT", "/tasks/1/muted/plan", "{}"),
        ("DELETE", "/tasks/1/muted/plan", ""),
        ("POST", "/tasks/1/plan/decision", r#"{"revision": 1}"#),
        ("POST", "/tasks/1/review/decisions", "[]"),
        ("DELETE", "/attachments/1", ""),
    ];
    for (method, path, body) in owners {
        server
            .send(&server.agent_token, method, &format!("/api/v1{path}"), body)
            .expect(403)
            .text
            .has("Only the owner");
        assert!(
            server.send(&server.owner_token, method, &format!("/api/v1{path}"), body).status < 300,
            "{path}"
        );
    }
}
