use crate::support::*;

fn instructions(config: &str) -> String {
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
    let result = &Server::start(config).rpc("initialize", client)["result"];
    assert_eq!(result["serverInfo"]["name"], "relaybay");
    result["instructions"].as_str().unwrap().into()
}

#[test]
fn the_instructions_are_short_open_with_the_essentials_and_follow_the_rules() {
    let default = instructions("");
    assert!(default.chars().count() < 4_000);
    assert!(default.lines().next().unwrap().has("project_snapshot").chars().count() <= 250);

    let config = "rules_mode = 'strict'\n[rules.report_format]\nfirst_line = 'state | size | gist'\nstates = ['changed']";
    instructions(config).has("`state | size | gist` (states: changed; sizes: S, M, L)").has("is refused");
}

#[test]
fn every_tool_has_a_plain_schema_and_annotations() {
    let tools = &Server::start("").rpc("tools/list", json!({}))["result"]["tools"];
    for tool in tools.as_array().unwrap() {
        let (schema, annotations) = (&tool["inputSchema"], &tool["annotations"]);
        assert_eq!(schema["type"], "object", "{tool}");
        assert!(
            schema["properties"].as_object().unwrap().values().all(|it| it["type"].is_string()),
            "{tool}"
        );
        schema.to_string().lacks("$ref").lacks("anyOf").lacks("oneOf").lacks("allOf");
        assert!(tool["description"].as_str().unwrap().len() > 20, "{tool}");
        let can_start_a_process = schema["properties"]["auto_spawn"].is_object();
        assert_eq!(
            annotations["readOnlyHint"] == true || annotations["destructiveHint"] == false,
            !can_start_a_process,
            "{tool}"
        );
        assert_eq!(annotations["openWorldHint"], can_start_a_process);
    }
}

#[test]
fn a_client_of_the_2026_protocol_needs_no_handshake() {
    let server = Server::shop("");
    let meta = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "task_list", "_meta": meta } });
    let headers = [
        ("authorization", &*format!("Bearer {}", server.agent_token)),
        ("content-type", "application/json"),
        ("accept", "application/json, text/event-stream"),
        ("mcp-protocol-version", "2026-07-28"),
        ("mcp-method", "tools/call"),
        ("mcp-name", "task_list"),
    ];
    server.request("POST", "/mcp", &headers, &message.to_string()).expect(200).text.has(TASK);
}

#[test]
fn what_is_not_a_call_is_answered_with_what_to_do() {
    let server = Server::shop("");
    server.send(&server.agent_token, "GET", "/mcp", "").expect(405);
    let malformed = server.send(&server.agent_token, "POST", "/mcp", r#"{"jsonrpc": "2.0", "id""#);
    malformed.expect(400).text.has("Parse error");
    server.rpc("tools/call", json!({ "name": "task_delete" })).to_string().has("Unknown tool `task_delete`");
    for uri in ["relaybay://nothing", "relaybay://project/nothing", "file:///etc/passwd"] {
        server.rpc("resources/read", json!({ "uri": uri }))["error"].to_string().has("Unknown");
    }
}

#[test]
fn every_listed_resource_can_be_read() {
    let server = Server::shop("");
    server
        .call("doc_update", in_shop(json!({ "doc": "spec", "body": "a", "reason": "a", "base_version": 0 })));
    let uris = |method, list: &str, field: &str| -> Vec<String> {
        let listed = &server.rpc(method, json!({}))["result"][list];
        listed.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().into()).collect()
    };
    let mut all = uris("resources/list", "resources", "uri");
    assert!(all.contains(&"relaybay://project/acme-shop".into()));
    all.extend(uris("resources/templates/list", "resourceTemplates", "uriTemplate"));
    for uri in all.iter().filter(|uri| !uri.contains("attachment")) {
        assert!(
            !server
                .resource(
                    &uri.replace("{slug}", "acme-shop")
                        .replace("{project}", "acme-shop")
                        .replace("{doc}", "spec")
                )
                .is_empty()
        );
    }
}
