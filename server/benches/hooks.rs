//! Hook events, and the guard.

use std::{thread, time::Duration};

use crate::{
    corpus::{Corpus, words},
    measure::{Bench, PROCESS, READ, WRITE},
    support::{Agent, DELETE_POD, json},
};

pub fn events(bench: &mut Bench, corpus @ Corpus { server, .. }: &Corpus) {
    let agent = Agent::claude(server, "bench").at(server.sandbox.path("repo").to_str().unwrap());
    agent.start();
    let task = corpus.fresh_task();
    agent.call("report_add", json!({ "task": task, "body": "Mine" }));
    let comment = || {
        agent.call("comment_ack", json!({ "task": task }));
        server.api(
            "POST",
            &format!("/tasks/{}/comments", task.as_str().unwrap()),
            json!({ "body": words(30) }),
        )
    };

    bench.time("Hook PreToolUse", Some(READ), || (), |()| agent.tool("Bash"));
    bench.time("Hook UserPromptSubmit", Some(WRITE), || agent.stop(false), |_| agent.prompt());
    bench.time("Hook Stop", Some(WRITE), || agent.prompt(), |_| agent.stop(false));
    bench.time("Hook SessionStart, in a git repository", Some(WRITE), || (), |()| agent.start());
    bench.time("Hook PreToolUse, with a comment", Some(WRITE), comment, |_| {
        assert!(!agent.tool("Bash").is_empty())
    });
    let call =
        || json!({ "tool_name": "Bash", "tool_input": { "command": "make" }, "tool_response": words(100) });
    for event in ["PostToolUse", "PostToolUseFailure"] {
        bench.time(&format!("Hook {event}"), Some(READ), call, |call| agent.hook(event, call));
    }
    let unattended = agent.clone().with("unattended=true");
    let ends = [
        ("PermissionRequest", call()),
        ("Notification", json!({ "notification_type": "permission_prompt", "message": "Allow?" })),
        ("Interrupt", json!({})),
        ("StopFailure", json!({ "error": "rate_limit" })),
        ("SessionEnd", json!({ "reason": "other" })),
    ];
    for (event, fields) in ends {
        bench.time(
            &format!("Hook {event}"),
            Some(WRITE),
            || agent.prompt(),
            |_| unattended.hook(event, fields.clone()),
        );
    }
    agent.start();
    for (name, size) in [("1 kB", 130), ("5 MB", 650_000)] {
        let event =
            agent.payload("PostToolUse", json!({ "tool_name": "Read", "tool_response": words(size) }));
        let run = |()| server.sandbox.feed(&["hook"], &[], &event).wait();
        bench.time(&format!("CLI hook, about {name}"), Some(PROCESS), || (), run);
    }
}

pub fn guard(bench: &mut Bench, Corpus { server, .. }: &Corpus) {
    let agent = Agent::claude(server, "bench");
    let script = |length| {
        format!("cd src && cat > notes.md <<'EOF'\n{}\nEOF\ngit diff --stat | tail -3", words(length))
    };
    bench.time("Guard, a script of about 1 kB", Some(READ), || script(130), |script| agent.runs(&script));
    bench.time("Guard, a script of about 1 MB", Some(READ), || script(130_000), |script| agent.runs(&script));
    bench.time(
        "Guard, a refusal on live",
        Some(WRITE),
        || (),
        |()| assert_eq!(agent.runs(DELETE_POD), "deny"),
    );

    let event =
        agent.payload("PreToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": script(130) } }));
    let run = |args: &[&str]| server.sandbox.feed(args, &[], &event).wait();
    bench.time("CLI hook, with the guard", Some(PROCESS), || (), |()| run(&["hook"]));
    let no_server = ["hook", "--token-file", "missing"];
    bench.time("CLI hook, with the guard and no server", Some(PROCESS), || (), |()| run(&no_server));
}

/// Each agent works through turns of a prompt, four tool calls and a stop.
pub fn under_load(bench: &mut Bench, Corpus { server, .. }: &Corpus) {
    for _ in 0..10 {
        let board = server.stream(None);
        thread::spawn(move || board.count());
    }
    let agent = |number| {
        let agent = Agent::claude(server, &format!("busy-{number}"));
        agent.start();
        move |step: usize| match (step + number) % 10 {
            0 => _ = agent.prompt(),
            9 => _ = agent.stop(false),
            odd if odd % 2 == 1 => _ = agent.runs("cargo test --locked 2>&1 | tail -20"),
            _ => _ = agent.hook("PostToolUse", json!({ "tool_name": "Bash", "tool_response": words(200) })),
        }
    };
    bench.time_paced(
        "Hooks of 50 agents at 5 a second, 10 event streams open",
        50,
        Duration::from_millis(200),
        agent,
    );
}
