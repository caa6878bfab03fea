//! Past each limit in docs/limits.md there is a clear refusal, and the server goes on.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use crate::support::*;

const DOORS: [&str; 3] = ["/mcp", "/hooks/claude-code", "/api/v1/projects/acme-shop/tasks"];

/// Sends the head of a request that announces `length` bytes.
fn begin(server: &Server, request: &str, length: usize) -> TcpStream {
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let head = format!(
        "{request} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {}\r\ncontent-type: application/json\r\n\
         accept: application/json, text/event-stream\r\ncontent-length: {length}\r\n\r\n",
        server.agent_token
    );
    stream.write_all(head.as_bytes()).unwrap();
    stream
}

fn answer(stream: &mut TcpStream) -> String {
    let mut bytes = [0; 2000];
    let length = stream.read(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes[..length]).into()
}

#[test]
fn a_body_past_the_limit_is_refused_before_it_is_sent() {
    let server = Server::shop("");
    for door in DOORS {
        answer(&mut begin(&server, &format!("POST {door}"), 5 << 30)).has("413").has("16 MiB");
    }
}

#[test]
fn deep_nesting_is_refused_or_read_and_ends_nothing() {
    let server = Server::shop("");
    let deep = "[".repeat(500_000) + &"]".repeat(500_000);
    let call = format!(
        r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"task_get","arguments":{{"task":{deep}}}}}}}"#
    );
    for door in DOORS {
        assert!((400..500).contains(&server.send(&server.agent_token, "POST", door, &call).status), "{door}");
    }
    let mut bridge = Bridge::start(&mut server.sandbox.command(&["mcp"]));
    bridge.write(&call);
    bridge.read()["error"]["message"].as_str().unwrap().has("recursion");
    for markup in [">", "- ", "*a ", "[", "<div>"] {
        server
            .api("POST", "/text/preview", json!({ "text": markup.repeat(100_000) + "end" }))
            .expect(200)
            .text
            .has("end");
    }
    assert_eq!(server.task()["title"], "Checkout page");
}

#[test]
fn the_connection_past_a_thousand_is_told_so() {
    let files = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    let wanted = files.maximum.unwrap_or(u64::MAX).min(8192);
    rustix::process::setrlimit(
        rustix::process::Resource::Nofile,
        rustix::process::Rlimit { current: Some(wanted), ..files },
    )
    .unwrap();
    let server = Server::start("");
    let knock = || {
        let mut stream = begin(&server, "GET /healthz", 0);
        (answer(&mut stream), stream)
    };
    let open: Vec<_> = (0..1000).map(|_| knock()).collect();
    open[999].0.has("200 OK");
    knock().0.has("503").has("1000 connections");
    drop(open);
    eventually(|| knock().0.contains("200 OK"));
}

#[test]
fn large_bodies_share_a_budget_that_small_ones_do_not_wait_for() {
    let server = Server::shop("");
    let stalled: Vec<_> = (0..8).map(|_| begin(&server, "POST /hooks/claude-code", 16 << 20)).collect();
    let large = || server.api("POST", "/text/preview", json!({ "text": "a ".repeat(35_000) }));
    eventually(|| large().text.contains("128 MiB of other requests"));
    server.create("Small");
    drop(stalled);
    large().expect(200);
}

#[test]
fn a_refusal_that_needs_no_body_leaves_the_connection_fit_for_the_next_request() {
    let server = Server::shop("");
    for request in ["PATCH /api/v1/tasks/1?misspelt=1", "POST /api/v1/nothing", "PUT /api/v1/tasks/1"] {
        let mut connection = begin(&server, request, 2);
        // The server has had its chance to answer the head alone.
        server.get("/projects");
        connection
            .write_all(b"{}GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
            .unwrap();
        let answers = std::io::read_to_string(connection).unwrap();
        answers.has("HTTP/1.1 40").has("HTTP/1.1 200");
    }
}
