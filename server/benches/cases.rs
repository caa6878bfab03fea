//! What is timed.

use std::process::Command;

use futures::executor::block_on;
use sqlx::{ConnectOptions, sqlite::SqliteConnectOptions};

use crate::{
    corpus::{Corpus, new_handoff, new_task, session, stage, words},
    measure::Bench,
    support::{Agent, Bridge, DELETE_POD, PNG, Value, json},
};

pub const READ: &str = "Floor: an empty HTTP route";
pub const WRITE: &str = "Floor: that, and one flushed SQLite insert";
const PROCESS: &str = "Floor: an empty process";

pub fn all(bench: &mut Bench, corpus: &Corpus) {
    corpus.server.call("project_upsert", json!({ "slug": "acme-shop" }));
    corpus.server.add_stands();
    floors(bench, corpus);
    tools(bench, corpus);
    crate::memory::all(bench, corpus);
    api(bench, corpus);
    stdio(bench, corpus);
    hooks(bench, corpus);
    guard(bench, corpus);
    commands(bench, corpus);
}

fn floors(bench: &mut Bench, Corpus { server, .. }: &Corpus) {
    let empty_route = || server.request("GET", "/healthz", &[], "");
    bench.time(READ, None, || (), |()| empty_route());

    let file = SqliteConnectOptions::new().filename(server.sandbox.path("floor.db")).create_if_missing(true);
    let mut db = block_on(file.connect()).unwrap();
    let mut run = |sql: &'static str| block_on(sqlx::query(sql).execute(&mut db)).unwrap();
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE row (body)");
    bench.time(WRITE, None, || (), |()| (empty_route(), run("INSERT INTO row VALUES (randomblob(200))")));

    bench.time(PROCESS, None, || (), |()| Command::new("true").output().unwrap());
}

fn tools(bench: &mut Bench, corpus: &Corpus) {
    let (server, task) = (&corpus.server, || corpus.any_task());
    let some_steps = || [(); 4].map(|()| json!({ "title": words(5), "details": words(30) }));
    let with_steps = |tool| {
        let task = task();
        server.call(tool, json!({ "task": task, "steps": some_steps() }));
        task
    };
    let screenshot = || {
        server.sandbox.write(
            "shot.png",
            PNG.iter()
                .copied()
                .chain(std::iter::repeat_with(|| fastrand::u8(..)).take(200_000))
                .collect::<Vec<_>>(),
        );
        server.sandbox.path("shot.png")
    };
    let bound_task = || {
        let task = task();
        server.call("task_bind_session", json!({ "task": task, "session": session() }));
        task
    };
    let cases: [(&str, &str, &dyn Fn() -> Value); _] = [
        ("project_list", READ, &|| json!({})),
        ("project_snapshot", READ, &|| json!({ "project": "main" })),
        ("task_list of 50", READ, &|| json!({ "project": "main", "limit": 50 })),
        ("task_list by session", READ, &|| json!({ "session": session(), "limit": 50 })),
        ("task_get", READ, &|| json!({ "task": task() })),
        ("decision_list", READ, &|| json!({ "project": "main" })),
        (
            "events_since",
            READ,
            &|| json!({ "project": "main", "since_id": fastrand::usize(..corpus.events - 100) }),
        ),
        ("rules_get", READ, &|| json!({ "project": "main" })),
        ("environments_get", READ, &|| json!({ "project": "acme-shop" })),
        ("policy_get", READ, &|| json!({ "project": "acme-shop", "environment": "live" })),
        ("project_upsert", WRITE, &|| json!({ "slug": "extra", "description": words(10) })),
        ("task_create", WRITE, &|| new_task("extra")),
        ("task_update", WRITE, &|| json!({ "task": task(), "next_step": words(8), "session": session() })),
        ("task_patch", WRITE, &|| json!({ "task": task(), "fields": { "progress": words(40) } })),
        ("task_set_stage", WRITE, &|| json!({ "task": task(), "stage": stage(), "next_step": words(6) })),
        ("task_bind_session", WRITE, &|| json!({ "task": task(), "session": session() })),
        ("task_unbind_session", WRITE, &|| json!({ "task": bound_task() })),
        ("report_add", WRITE, &|| json!({ "task": task(), "body": words(100), "progress": words(40) })),
        ("report_add of 100 kB", WRITE, &|| json!({ "task": "extra-1", "body": words(13_000) })),
        ("plan_set", WRITE, &|| json!({ "task": task(), "steps": some_steps() })),
        ("plan_get", READ, &|| json!({ "task": with_steps("plan_set") })),
        (
            "plan_step_update",
            WRITE,
            &|| json!({ "task": with_steps("plan_set"), "step": 1, "status": "in_progress" }),
        ),
        ("review_steps_set", WRITE, &|| json!({ "task": task(), "steps": some_steps() })),
        ("review_get", READ, &|| json!({ "task": with_steps("review_steps_set") })),
        ("attach_file of 200 kB", WRITE, &|| json!({ "task": task(), "path": screenshot() })),
        ("comment_add", WRITE, &|| json!({ "task": task(), "body": words(30) })),
        ("comments_list", READ, &|| json!({ "task": task() })),
        ("task_claim", WRITE, &|| {
            server.call("task_create", json!({ "project": "extra", "title": words(6) }));
            json!({ "project": "extra", "session": session() })
        }),
        ("create_quick_handoff", WRITE, &new_handoff),
        ("read_latest_handoff", READ, &|| json!({})),
        ("list_handoffs", READ, &|| json!({})),
        ("decision_add", WRITE, &|| json!({ "project": "main", "text": words(20) })),
    ];
    server.call("task_create", new_task("extra"));
    for (name, floor, arguments) in cases {
        let tool = name.split(' ').next().unwrap();
        bench.time(&format!("MCP {name}"), Some(floor), arguments, |arguments| server.call(tool, arguments));
    }
    bench.time_together(
        "MCP task_create, 8 clients",
        8,
        || new_task("extra"),
        |task| server.call("task_create", task),
    );
}

fn api(bench: &mut Bench, corpus: &Corpus) {
    let server = &corpus.server;
    let cases: [(&str, &str, &dyn Fn() -> Value); _] = [
        ("GET", "/projects", &|| Value::Null),
        ("GET", "/projects/main/board", &|| Value::Null),
        ("GET", "/tasks?limit=50", &|| Value::Null),
        ("GET", "/tasks/{key}", &|| Value::Null),
        ("GET", "/activity?task={key}", &|| Value::Null),
        ("GET", "/inbox", &|| Value::Null),
        ("GET", "/sessions", &|| Value::Null),
        ("POST", "/projects/extra/tasks", &|| json!({ "title": words(6) })),
        ("PATCH", "/tasks/{key}", &|| json!({ "title": words(6) })),
        ("POST", "/tasks/{key}/reports", &|| json!({ "body": words(100) })),
    ];
    for (method, path, body) in cases {
        let floor = if method == "GET" { READ } else { WRITE };
        let request = || (path.replace("{key}", &corpus.any_task()), body());
        bench.time(&format!("API {method} {path}"), Some(floor), request, |(path, body)| {
            assert!(server.api(method, &path, body).status < 300);
        });
    }

    let mut stream = server.stream(None).skip(1);
    let write = || json!({ "task": corpus.any_task(), "branch": fastrand::u64(..) >> 1 });
    bench.time("MCP task_update until its event is read", Some(WRITE), write, |arguments| {
        server.call("task_update", arguments);
        stream.next()
    });
}

fn stdio(bench: &mut Bench, corpus: &Corpus) {
    let mut bridge = Bridge::start(&mut corpus.server.sandbox.command(&["mcp"]));
    let cases: [(&str, &str, &dyn Fn() -> Value); _] = [
        ("task_get", READ, &|| json!({ "task": corpus.any_task() })),
        ("task_list of 50", READ, &|| json!({ "project": "main", "limit": 50 })),
        ("task_create", WRITE, &|| new_task("extra")),
        ("task_update", WRITE, &|| json!({ "task": corpus.any_task(), "next_step": words(8) })),
    ];
    for (name, floor, arguments) in cases {
        let tool = name.split(' ').next().unwrap();
        bench
            .time(&format!("stdio {name}"), Some(floor), arguments, |arguments| bridge.call(tool, arguments));
    }
}

fn hooks(bench: &mut Bench, Corpus { server, .. }: &Corpus) {
    server.sandbox.git("repo", "init");
    let agent = Agent::claude(server, "bench").at(server.sandbox.path("repo").to_str().unwrap());
    agent.start();
    agent.call("report_add", json!({ "task": "extra-1", "body": "Mine" }));
    let comment = || {
        agent.call("comment_ack", json!({ "task": "extra-1" }));
        server.api("POST", "/tasks/extra-1/comments", json!({ "body": words(30) }))
    };

    bench.time("Hook PreToolUse", Some(READ), || (), |()| agent.tool("Bash"));
    bench.time("Hook UserPromptSubmit", Some(WRITE), || agent.stop(false), |_| agent.prompt());
    bench.time("Hook Stop", Some(WRITE), || agent.prompt(), |_| agent.stop(false));
    bench.time("Hook SessionStart, in a git repository", Some(WRITE), || (), |()| agent.start());
    bench.time("Hook PreToolUse, with a comment", Some(WRITE), comment, |_| {
        assert!(!agent.tool("Bash").is_empty())
    });
    for (name, size) in [("1 kB", 130), ("5 MB", 650_000)] {
        let event =
            agent.payload("PostToolUse", json!({ "tool_name": "Read", "tool_response": words(size) }));
        let run = |()| server.sandbox.feed(&["hook"], &[], &event).wait();
        bench.time(&format!("CLI hook, about {name}"), Some(PROCESS), || (), run);
    }
}

fn guard(bench: &mut Bench, Corpus { server, .. }: &Corpus) {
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

fn commands(bench: &mut Bench, Corpus { server, .. }: &Corpus) {
    let run = |args: &[&str]| server.sandbox.output(args);
    bench.time("CLI token", Some(PROCESS), || (), |()| run(&["token"]));
    bench.time("CLI open --print", Some(PROCESS), || (), |()| run(&["open", "--print"]));
    let first_answer = |_| Bridge::start(&mut server.sandbox.command(&["mcp"])).call("rules_get", json!({}));
    bench.time(
        "CLI mcp until its first answer, with no server running",
        Some(PROCESS),
        || run(&["stop"]),
        first_answer,
    );
}
