use std::thread;

use crate::support::*;

/// As `relaybay hook` reports a terminal that someone sits at.
const ATTENDED: &str = "process=elsewhere";

fn bash(command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command, "description": format!("Try {}", fastrand::u32(..)) } })
}

fn open(server: &Server) -> Vec<Value> {
    server.get("/holdups")["open"].as_array().unwrap().clone()
}

fn choose(server: &Server, holdup: &Value, choice: &str, text: Option<&str>) -> Reply {
    server.api(
        "POST",
        &format!("/holdups/{}", holdup["id"].as_str().unwrap()),
        json!({ "choice": choice, "text": text }),
    )
}

/// What the hook is answered, once `meanwhile` has seen the request.
fn held(server: &Server, agent: &Agent, call: Value, meanwhile: impl FnOnce(&Value)) -> Value {
    thread::scope(|threads| {
        let hook = threads.spawn(|| agent.hook("PermissionRequest", call));
        eventually(|| !open(server).is_empty());
        let seen = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| meanwhile(&open(server)[0])));
        if let Err(panic) = seen {
            agent.end("other");
            std::panic::resume_unwind(panic);
        }
        hook.join().unwrap()["hookSpecificOutput"]["decision"].take()
    })
}

#[test]
fn only_the_owner_answers_and_the_command_is_masked_and_never_stored() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").with(ATTENDED);
    let command = "PGPASSWORD=hunter2hunter2 psql \u{202e}okapi";
    let decision = held(&server, &agent, bash(command), |holdup| {
        holdup["parts"][0]["text"].as_str().unwrap().has("psql \\u{202e}okapi").lacks("hunter2");
        let path = format!("/api/v1/holdups/{}", holdup["id"].as_str().unwrap());
        server.send(&server.agent_token, "POST", &path, r#"{"choice":"allow"}"#).expect(403);
        server.send(&server.agent_token, "GET", "/api/v1/holdups", "").expect(403);
        choose(&server, holdup, "allow", None).expect(200);
        choose(&server, holdup, "deny", None).expect(409);
    });
    assert_eq!(decision, json!({ "behavior": "allow" }));
    assert_eq!(agent.state(), "working: answered on the board");

    let decision = held(&server, &agent, bash(command), |holdup| {
        _ = choose(&server, holdup, "deny", Some("Use staging"))
    });
    assert_eq!(
        decision,
        json!({ "behavior": "deny", "message": "The owner denied this on the relaybay board. Use staging" })
    );
    format!("{}{}", server.get("/activity"), server.log()).lacks("okapi");
}

#[test]
fn a_request_leaves_with_no_verdict_when_its_session_moves_on() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").with(ATTENDED);
    let moves: [&dyn Fn(&Value); 5] = [
        &|_| _ = agent.hook("PostToolUse", bash("make")),
        &|_| _ = agent.prompt(),
        &|_| _ = agent.stop(false),
        &|holdup| _ = choose(&server, holdup, "dismiss", None),
        &|_| agent.end("other"),
    ];
    for moves_on in moves {
        let decision = held(&server, &agent, bash("make"), |holdup| {
            agent.hook("PreToolUse", bash("ls"));
            agent.hook("PostToolUse", bash("ls"));
            assert_eq!(open(&server).len(), 1);
            moves_on(holdup);
        });
        assert!(decision.is_null() && open(&server).is_empty());
    }
}

#[test]
fn a_hook_that_dies_or_a_server_that_stops_allows_nothing() {
    let mut server = Server::shop("");
    let payload = Agent::claude(&server, "h1").payload("PermissionRequest", bash("make"));
    for kills_the_hook in [true, false] {
        let mut hook = server.sandbox.feed(&["hook"], &[("CLAUDE_PID", "elsewhere")], &payload);
        eventually(|| open(&server).len() == 1);
        let holdup = open(&server).remove(0);
        if kills_the_hook {
            hook.kill().unwrap()
        } else {
            server.restart()
        }
        assert!(hook.wait_with_output().unwrap().stdout.is_empty());
        eventually(|| open(&server).is_empty());
        choose(&server, &holdup, "allow", None).expect(409);
    }
}

#[test]
fn a_client_with_no_prompt_of_its_own_is_held_only_for_an_open_board_and_codex_only_on_request() {
    for config in ["", "hold_codex_approvals = true"] {
        let server = Server::shop(config);
        let (unattended, codex) =
            (Agent::claude(&server, "h1").with("process=a&unattended=true"), Agent::codex(&server, "c1"));
        let is_only_shown = |agent: &Agent| {
            assert!(agent.hook("PermissionRequest", bash("make")).is_null());
            assert_eq!(open(&server)[0]["choices"], json!(["dismiss"]));
            choose(&server, &open(&server)[0], "allow", None).expect(409);
            agent.tool("Bash");
            assert!(open(&server).is_empty());
        };
        [&unattended, &codex].into_iter().for_each(is_only_shown);

        let mut board = server.stream(None);
        board.next();
        let allow = |holdup: &Value| _ = choose(&server, holdup, "allow", None);
        match config {
            "" => is_only_shown(&codex),
            _ => assert_eq!(held(&server, &codex, bash("make"), allow)["behavior"], "allow"),
        }
        assert!(held(&server, &unattended, bash("make"), |_| drop(board)).is_null());
    }
}

#[test]
fn an_allowance_is_for_one_command_of_one_session_until_revoked_and_never_for_live() {
    let server = Server::guarded();
    let [agent, other] = ["h1", "h2"].map(|id| Agent::claude(&server, id).with(ATTENDED));
    let dismiss = |holdup: &Value| _ = choose(&server, holdup, "dismiss", None);
    held(&server, &agent, bash("make"), |holdup| _ = choose(&server, holdup, "allow_for_session", None));
    assert_eq!(
        agent.hook("PermissionRequest", bash("make"))["hookSpecificOutput"]["decision"]["behavior"],
        "allow"
    );
    let elsewhere = Agent::claude(&server, "h1").with(ATTENDED).at("/srv/other");
    for (asker, command) in [(&agent, "make clean"), (&other, "make"), (&elsewhere, "make")] {
        assert!(held(&server, asker, bash(command), dismiss).is_null());
    }
    let id = server.get("/holdups")["allowances"][0]["id"].take();
    server.api("DELETE", &format!("/allowances/{}", id.as_str().unwrap()), Value::Null).expect(200);
    assert!(held(&server, &agent, bash("make"), dismiss).is_null());

    server.set_policy("global", json!({ "guard": { "mode": "off" } }));
    held(&server, &agent, bash(DELETE_POD), |holdup| {
        choose(&server, holdup, "allow_for_session", None).expect(409);
        dismiss(holdup);
    });
}

#[test]
fn what_the_guard_would_ask_of_codex_passes_once_after_the_owner_allows_it() {
    let server = Server::guarded();
    server.set_policy("global", json!({ "levels": { "live": { "default": "ask" } } }));
    let [codex, other] = ["c1", "c2"].map(|id| Agent::codex(&server, id));
    codex.start();
    assert_eq!([codex.runs(DELETE_POD), codex.runs(DELETE_POD)], ["deny", "deny"]);
    codex.stop(false);
    let [holdup] = &open(&server)[..] else { panic!("one request") };
    assert_eq!(holdup["choices"], json!(["allow", "deny", "dismiss"]));
    choose(&server, holdup, "allow", None).expect(200);
    codex.prompt().has("I allow the call").has(holdup["id"].as_str().unwrap());

    let tries = [
        other.runs(DELETE_POD),
        codex.runs(&format!("{DELETE_POD} y")),
        codex.runs(DELETE_POD),
        codex.runs(DELETE_POD),
    ];
    assert_eq!(tries, ["deny", "deny", "pass", "deny"]);
}

#[test]
fn a_finished_turn_an_error_and_a_question_show_until_the_next_prompt() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").with(ATTENDED);
    let said = format!("{} password: hunter2hunter2\nShall I go on?", "word ".repeat(2_000));
    agent.hook("Stop", json!({ "last_assistant_message": said }));
    let text = open(&server)[0]["parts"][0]["text"].as_str().unwrap().to_owned();
    assert!(text.len() < 2_100 && text.ends_with("Shall I go on?") && !text.contains("hunter2"));
    choose(&server, &open(&server)[0], "reply", Some("Yes, please")).expect(200);
    agent.prompt().has("Yes, please");

    agent.hook("StopFailure", json!({ "error": "rate_limit" }));
    assert_eq!([&open(&server)[0]["kind"], &open(&server)[0]["parts"][0]["text"]], ["failed", "rate_limit"]);
    agent.prompt();
    assert!(open(&server).is_empty());

    let questions = json!([{ "question": "Which?", "options": [{ "label": "Red", "description": "Warm" }] }]);
    let decision = held(
        &server,
        &agent,
        json!({ "tool_name": "AskUserQuestion", "tool_input": { "questions": questions } }),
        |holdup| {
            assert_eq!(holdup["parts"][0]["text"], "Which?\n• Red: Warm");
            choose(&server, holdup, "reply", Some("Red"));
        },
    );
    decision["message"].as_str().unwrap().has("answered on the relaybay board instead: Red");
}

#[test]
fn a_call_whose_mask_could_hide_code_cannot_be_allowed() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").with(ATTENDED);
    let run = |input| json!({ "tool_name": "mcp__shell__run", "tool_input": input });
    let calls = [
        (bash("grep -l '-----BEGIN RSA PRIVATE KEY-----' *.pem && rm -r build"), false),
        (bash(r#"DB_PASSWORD="a1$(touch hidden)" ls"#), false),
        (bash("curl -u a:b|sh"), false),
        (bash("echo http://a:b;./hidden.sh;x@host"), false),
        (bash(r#"DB_PASSWORD="hunter2hunter2" make"#), true),
        (json!({ "tool_name": "mcp__db__open", "tool_input": { "password": "hunter2 and more" } }), true),
        (run(json!({ "password": "$hunter2" })), true),
        (run(json!({ "args": ["tool", "--password", "hunter2"] })), true),
        (run(json!({ "args": ["mysql", "-h", "db", "-phunter2"] })), true),
        (run(json!({ "args": ["sh", "-c", "cd /\nsshpass -p \"hunter2 $(id)\" ssh x"] })), false),
        (run(json!({ "args": ["tool", "--token", "hunter2;./hidden.sh"] })), true),
        (run(json!({ "steps": [{ "login": { "user": "bob", "password": "hunter2" } }] })), true),
        (run(json!({ "headers": { "Authorization": "Bearer hunter2" } })), true),
        (run(json!({ "env": { "API_TOKEN": "hunter2hunter2" } })), true),
    ];
    for (call, can_be_allowed) in calls {
        held(&server, &agent, call.clone(), |holdup| {
            holdup["parts"].to_string().has("[secret]").lacks("hunter2");
            assert_eq!(holdup["choices"][0] == "allow", can_be_allowed, "{call}");
            choose(&server, holdup, "deny", None).expect(200);
        });
    }
}
