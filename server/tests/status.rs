//! Sessions' statuses, from their hooks.

use std::process::Command;

use crate::support::*;

#[test]
fn each_event_sets_the_status_and_the_activity() {
    let server = Server::shop("");
    let steps = [
        ("SessionStart", json!({ "source": "startup" }), "working: started (startup)"),
        ("UserPromptSubmit", json!({}), "working: prompt"),
        ("PreToolUse", json!({ "tool_name": "Bash" }), "working: Bash"),
        ("PermissionRequest", json!({ "tool_name": "Bash" }), "waiting: asks to use Bash"),
        (
            "Notification",
            json!({ "notification_type": "permission_prompt", "message": "May I?" }),
            "waiting: May I?",
        ),
        ("PostToolUseFailure", json!({ "tool_name": "Edit" }), "working: Edit"),
        ("PreCompact", json!({}), "working: Edit"),
        ("Stop", json!({}), "idle: turn finished"),
        (
            "Notification",
            json!({ "notification_type": "idle_prompt", "message": "Waiting" }),
            "idle: turn finished",
        ),
        ("PostToolUse", json!({ "tool_name": "Read" }), "working: Read"),
        ("StopFailure", json!({}), "idle: stopped by an API error"),
        ("Interrupt", json!({}), "idle: interrupted"),
        ("SessionEnd", json!({ "reason": "other" }), "ended: ended (other)"),
    ];
    for agent in [Agent::claude(&server, "h1"), Agent::codex(&server, "h2")] {
        for (event, fields, state) in steps.clone() {
            agent.hook(event, fields);
            assert_eq!(agent.state(), state, "{event}");
        }
    }
}

#[test]
fn activity_is_pushed_but_only_a_change_of_status_is_logged_on_each_task() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    agent.call("task_create", json!({ "project": "acme-shop", "title": "Two", "session": "Me" }));
    let mut stream = server.stream(None);

    assert!(server.logged_by(|| agent.tool("Grep")).is_empty());
    assert!(stream.any(|message| message["presence"]["activity"] == "Grep" && message["hook_id"] == "h1"));
    assert_eq!(server.logged_by(|| agent.stop(false)), ["session.status_changed"; 2]);
    assert_eq!(stream.find(|message| message["kind"] == "update").unwrap()["sessions"][0]["status"], "idle");
}

#[test]
fn prompts_and_tool_inputs_are_not_stored_however_large() {
    let server = Server::shop("");
    let (agent, private) = (Agent::claude(&server, "h1"), "PRIVATE ".repeat(700_000));
    agent.hook("UserPromptSubmit", json!({ "prompt": private }));
    agent.hook(
        "PostToolUse",
        json!({ "tool_name": "Write", "tool_input": { "content": private }, "tool_response": private }),
    );
    assert_eq!(agent.state(), "working: Write");
    agent.hook("Stop", json!({ "last_assistant_message": "done" }));

    for file in ["home/relaybay.db", "home/relaybay.db-wal", "stderr"] {
        String::from_utf8_lossy(&std::fs::read(server.sandbox.path(file)).unwrap()).lacks("PRIVATE");
    }
}

#[test]
fn what_is_not_an_event_is_refused() {
    let server = Server::shop("");
    for body in ["{", "{}", r#"{"session_id": "two words", "hook_event_name": "Stop"}"#] {
        server.send(&server.agent_token, "POST", "/hooks/claude-code", body).expect(400);
    }
    Agent::claude(&server, "never-seen").end("other");
    assert_eq!(server.get("/sessions"), json!([]));
}

#[test]
fn a_subagent_in_the_background_does_not_make_an_idle_session_work() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1");
    agent.stop(false);
    agent.hook("PreToolUse", json!({ "tool_name": "Read", "agent_id": "a1" }));
    assert_eq!(agent.session()["status"], "idle");
}

#[test]
fn an_end_frees_the_tasks_and_a_resume_regains_those_that_nobody_took() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    agent.call("task_create", json!({ "project": "acme-shop", "title": "Two", "session": "Me" }));

    let events = server.events_of(|| agent.end("prompt_input_exit"));
    assert_eq!(events.last().unwrap()["payload"]["reason"], "session_end");
    assert!(server.task()["session"].is_null());

    server.call("task_bind_session", json!({ "task": "acme-shop-2", "session": "Other" }));
    agent.start_by("resume").has("Your task: acme-shop-1").lacks("acme-shop-2");
    assert!(agent.has_the_task());
}

#[test]
fn a_late_end_from_an_earlier_process_leaves_the_newer_session_live() {
    let server = Server::shop("");
    let earlier = Agent::claude(&server, "h1").with("process=1").on_the_task();
    let later = earlier.clone().with("process=2");
    later.start_by("resume");
    earlier.end("other");
    assert!(later.state().starts_with("working") && later.has_the_task());
}

#[test]
fn a_session_ends_when_its_process_is_killed_even_while_the_server_is_down() {
    let mut server = Server::shop("");
    let mut clients = ["h1", "h2"].map(|id| {
        let client = Command::new("sleep").arg("60").spawn().unwrap();
        let event = Agent::claude(&server, id).payload("SessionStart", json!({}));
        server.sandbox.feed(&["hook"], &[("CLAUDE_PID", &client.id().to_string())], &event).wait().unwrap();
        client
    });
    server.on_task("task_bind_session", json!({ "session": "acme-shop" }));
    let mut kill = |index: usize| clients[index].kill().and_then(|()| clients[index].wait()).unwrap();
    let is_gone =
        |server: &Server, id| Agent::claude(server, id).state() == "ended: ended (its process is gone)";

    kill(0);
    eventually(|| is_gone(&server, "h1"));
    assert!(server.task()["session"].is_null() && !is_gone(&server, "h2"));

    server.kill();
    kill(1);
    server.restart();
    eventually(|| is_gone(&server, "h2"));
}

#[test]
fn the_project_is_found_through_subfolders_symlinks_and_worktrees() {
    let server = Server::shop("");
    let sandbox = &server.sandbox;
    sandbox.git("it's a shop", "init -b main");
    sandbox.git("it's a shop", "commit --allow-empty -m first");
    sandbox.git("it's a shop/src", "worktree add -b feat/pay ../../elsewhere");
    sandbox.git("it's a shop-2", "init -b main");
    std::os::unix::fs::symlink(sandbox.path("it's a shop"), sandbox.path("link")).unwrap();
    server.call("project_upsert", json!({ "slug": "acme-shop", "repo_path": "~/link/" }));

    let start_in = |folder: &str| {
        let agent =
            Agent::claude(&server, &folder.replace(' ', "")).at(sandbox.path(folder).to_str().unwrap());
        (agent.start(), agent)
    };
    for (folder, branch) in [("it's a shop/src", "main"), ("link", "main"), ("elsewhere", "feat/pay")] {
        let (greeting, agent) = start_in(folder);
        greeting.has("the project acme-shop");
        agent.call("project_list", json!({})).has("Your folder belongs to **acme-shop**");
        assert_eq!(
            [&agent.session()["repo"], &agent.session()["branch"]],
            [&json!(sandbox.path("it's a shop")), &json!(branch)]
        );
    }
    let (greeting, other) = start_in("it's a shop-2");
    greeting.has("in no project yet");
    let resume = shlex::split(other.session()["resume_command"].as_str().unwrap()).unwrap();
    assert_eq!(resume, ["cd", &other.cwd, "&&", "claude", "--resume", &other.id]);

    sandbox.git("it's a shop-2", "switch -c next");
    other.stop(false);
    eventually(|| other.session()["branch"] == "next");
}

#[test]
fn live_sessions_have_distinct_names_and_the_owners_choice_stands() {
    let server = Server::shop("");
    let agents = ["h1", "h2", "h3"].map(|id| Agent::claude(&server, id));
    agents.iter().for_each(|agent| _ = agent.start());
    assert_eq!(
        agents.each_ref().map(|agent| agent.session()["name"].clone()),
        ["acme-shop", "acme-shop 2", "acme-shop 3"]
    );

    server.api("PATCH", "/sessions/1", json!({ "name": "ACME-SHOP 2" })).expect(409);
    server.api("PATCH", "/sessions/1", json!({ "name": "Mine" })).expect(200);
    agents[0].call("task_update", json!({ "task": TASK, "session": "Its own", "session_title": "Its own" }));
    assert_eq!(agents[0].session()["name"], "Mine");
}

#[test]
fn the_greeting_names_the_project_the_task_and_the_unread_comments() {
    let server = Server::shop("");
    server.call("project_upsert", json!({ "slug": "acme-shop", "repo_path": "/srv/acme-shop" }));
    let agent = Agent::claude(&server, "h1").on_the_task();
    server.comment("Hello");
    snapshot!("greeting", agent.start_by("compact"));
}

#[test]
fn a_burst_of_hooks_beside_task_writes_meets_no_lock() {
    let server = &Server::shop("");
    std::thread::scope(|threads| {
        for number in 0..6 {
            let agent = Agent::claude(server, &format!("h{number}"));
            threads.spawn(move || {
                (0..30).for_each(|_| _ = (agent.tool("Bash"), agent.stop(false), server.create("More")))
            });
        }
    });
    assert_eq!(server.get("/projects")[0]["tasks"]["plan"], 181);
}

#[test]
fn a_subagent_ends_only_a_wait_of_its_own() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1");
    let subagent = |event| agent.hook(event, json!({ "tool_name": "Read", "agent_id": "a1" }));
    agent.prompt();
    agent.hook("PermissionRequest", json!({ "tool_name": "Bash" }));
    subagent("PreToolUse");
    assert_eq!(agent.state(), "waiting: asks to use Bash");

    agent.stop(false);
    subagent("PermissionRequest");
    assert_eq!(agent.session()["status"], "waiting");
    subagent("PostToolUse");
    assert_eq!(agent.session()["status"], "idle");
}
