//! `relaybay mcp`.

use crate::support::*;

fn bridge(sandbox: &Sandbox) -> Bridge {
    Bridge::start(&mut sandbox.command(&["mcp"]))
}

fn modern() -> Value {
    json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} })
}

#[test]
fn eight_at_once_start_exactly_one_server_which_outlives_them() {
    let sandbox = Sandbox::new("");
    let mut bridges = [(); 8].map(|()| bridge(&sandbox));
    std::thread::scope(|threads| {
        for (number, bridge) in bridges.iter_mut().enumerate() {
            threads.spawn(move || bridge.call("project_upsert", json!({ "slug": format!("p{number}") })));
        }
    });
    drop(bridges);

    assert_eq!(sandbox.read("home/server.log").matches("serving").count(), 1);
    assert_eq!(bridge(&sandbox).call("project_list", json!({})).matches("\n| p").count(), 8);
    assert_eq!(sandbox.read("home/server.log").matches("serving").count(), 1);
}

#[test]
fn it_carries_on_after_a_restart_a_stop_and_a_new_token() {
    let mut server = Server::shop("");
    let mut bridge = bridge(&server.sandbox);
    bridge.call("task_list", json!({})).has(TASK);

    server.restart();
    bridge.call("task_list", json!({})).has(TASK);
    server.sandbox.output(&["token", "--rotate"]);
    server.sandbox.output(&["stop"]);
    bridge.call("task_list", json!({})).has(TASK);
}

#[test]
fn it_speaks_the_handshake_and_the_2026_protocol() {
    let server = Server::shop("");
    let mut bridge = bridge(&server.sandbox);
    assert!(
        bridge.rpc("server/discover", json!({ "_meta": modern() }))["result"]
            .to_string()
            .contains("2026-07-28")
    );
    bridge.rpc("tools/call", json!({ "name": "task_list", "_meta": modern() })).to_string().has(TASK);
    bridge
        .rpc("resources/read", json!({ "uri": "relaybay://rules", "_meta": modern() }))
        .to_string()
        .has("# Rules");

    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
    assert_eq!(bridge.rpc("initialize", client)["result"]["protocolVersion"], "2025-06-18");
    bridge.write(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
    bridge.write("");
    bridge.call("task_list", json!({})).has(TASK);
}

#[test]
fn every_failure_is_a_protocol_message() {
    let sandbox = Sandbox::new("prot = 1");
    let mut bridge = bridge(&sandbox);
    for method in ["server/discover", "tools/list"] {
        let answer = bridge.rpc(method, json!({ "_meta": modern() }));
        answer["error"]["message"].as_str().unwrap().has("Unknown key `prot`");
        assert_eq!(answer["id"], 1);
    }
    bridge.write("not JSON");
    assert_eq!(bridge.read()["error"]["code"], -32700);
}

#[test]
fn it_tells_the_server_its_folder_and_reaches_one_elsewhere() {
    let server = Server::shop("");
    server.sandbox.git("магазин", "init");
    server
        .call("project_upsert", json!({ "slug": "acme-shop", "repo_path": server.sandbox.path("магазин") }));
    let mut local =
        Bridge::start(server.sandbox.command(&["mcp"]).current_dir(server.sandbox.path("магазин")));
    local.call("project_list", json!({})).has("Your folder belongs to **acme-shop**");

    let elsewhere = Sandbox::new("");
    elsewhere.write("token", &server.agent_token);
    Bridge::start(&mut elsewhere.command(&["mcp", "--url", &server.url, "--token-file", "token"]))
        .call("task_list", json!({}))
        .has(TASK);
    assert_eq!(elsewhere.output(&["stop"]), "No server is running.");
}

#[test]
fn a_call_whose_hook_was_lost_is_linked_by_the_process_that_started_the_bridge() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1");
    let start = agent.payload("SessionStart", json!({}));
    server
        .sandbox
        .feed(&["hook"], &[("CLAUDE_PID", &std::process::id().to_string())], &start)
        .wait()
        .unwrap();

    let call = json!({ "name": "report_add", "arguments": { "task": TASK, "body": "Mine" }, "_meta": { "claudecode/toolUseId": "unannounced" } });
    bridge(&server.sandbox).rpc("tools/call", call);
    assert!(agent.has_the_task());
}
