use crate::support::*;

/// Joined at run time, so that no scanner takes this file for a leak.
fn key() -> String {
    ["gh", "p_a1B2c3D4e5F6g7H8i9J0k1L2"].concat()
}

fn assert_nowhere(server: &Server, secret: &str) {
    for file in ["home/relaybay.db", "home/relaybay.db-wal", "stderr"] {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(server.sandbox.path(file)).unwrap()).contains(secret),
            "{file}"
        );
    }
}

#[test]
fn every_text_of_every_writing_tool_refuses_a_key() {
    let server = Server::shop("");
    server.on_task("plan_set", steps(&["One"]));
    server.on_task("review_steps_set", steps(&["One"]));
    server.sandbox.write("shot.png", PNG);
    let valid = json!({
        "task": TASK, "project": "acme-shop", "slug": "acme-shop", "title": "T", "body": "B", "text": "T", "stage": "dev", "step": 1,
        "status": "in_progress", "steps": [], "fields": {}, "session": "S", "attachment_id": 1, "caption": "C",
    });
    server.on_task("attach_file", json!({ "path": server.sandbox.path("shot.png") }));

    let mut refused = 0;
    let tools = server.rpc("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone();
    for tool in tools.iter().filter(|tool| tool["annotations"]["readOnlyHint"] != true) {
        let schema = &tool["inputSchema"];
        let required = schema["required"].as_array().into_iter().flatten().map(|name| name.as_str().unwrap());
        let mut base: Value = required.map(|name| (name, valid[name].clone())).collect();
        if tool["name"] == "attach_file" {
            base["path"] = json!(server.sandbox.path("shot.png"));
        }
        for (name, _) in
            schema["properties"].as_object().unwrap().iter().filter(|(_, it)| it["type"] == "string")
        {
            let mut arguments = base.clone();
            arguments[name] = format!("see {}", key()).into();
            let answer =
                server.try_call(tool["name"].as_str().unwrap(), arguments).unwrap_or_else(|error| error);
            answer.lacks(&key());
            refused += usize::from(answer.contains("(detector: github-token)"));
        }
    }
    assert!(refused > 80, "only {refused} texts were refused");
    server
        .refuse(
            "plan_set",
            json!({ "task": TASK, "steps": [{ "title": "T", "details": format!("a\n{}", key()) }] }),
        )
        .has("In step 1, `details` holds what looks like a secret, on line 2");
    server.api("POST", "/tasks/1/comments", json!({ "body": key() })).expect(400);
    assert_nowhere(&server, &key());
}

#[test]
fn a_decision_is_scanned_thoroughly_and_a_report_may_quote_a_command() {
    let server = Server::shop("");
    let text = "Connect with psql postgres://app:hunter2@db";
    server
        .refuse("decision_add", json!({ "project": "acme-shop", "text": text }))
        .has("`text`")
        .has("url-credentials")
        .lacks("hunter2");
    server.call(
        "decision_add",
        json!({ "project": "acme-shop", "text": text.replace("hunter2", "$DB_PASSWORD") }),
    );
    server.on_task("report_add", json!({ "body": "mysql -pexample failed with password: required" }));
}

#[test]
fn what_a_hook_says_is_masked() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1");
    let todos = json!({ "todos": [{ "content": format!("{} {}", "x".repeat(190), key()) }, { "content": "Run with --password hunter2" }] });
    agent.hook("PostToolUse", json!({ "tool_name": "TodoWrite", "tool_input": todos }));
    agent.hook("Notification", json!({ "message": format!("May I use {}?", key()) }));

    assert_eq!(agent.state(), "waiting: May I use [secret]?");
    assert_eq!(agent.session()["todo"][1]["text"], "Run with --password [secret]");
    assert_nowhere(&server, &key()[..7]);
}
