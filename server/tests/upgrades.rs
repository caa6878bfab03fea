//! Data of an earlier relaybay, and a server of one.

use crate::support::*;

/// `fixtures/` has a backup in each released format. None is ever changed or taken away.
#[test]
fn a_home_in_the_first_format_opens_and_reads_whole() {
    let sandbox = Sandbox::new("");
    sandbox.output(&["restore", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-5.tar")]);
    let server = Server::start_with(sandbox, |_| {});
    server.sandbox.check_invariants();

    let mut read = Vec::new();
    let mut get = |path: String| {
        let answer = server.get(&path);
        read.push(answer.to_string());
        answer.get("items").unwrap_or(&answer).as_array().cloned().unwrap_or_default()
    };
    let name = |item: &Value, field: &str| item[field].to_string().replace('"', "");
    let mut counts = Vec::new();
    let lists: [(&str, &str, &[&str]); 6] = [
        ("/tasks?include_done=true&limit=500", "key", &["", "/reports", "/comments", "/plan", "/review"]),
        (
            "/projects",
            "slug",
            &["/environments", "/decisions?include_superseded=true", "/insights", "/archived-tasks"],
        ),
        ("/projects/acme-shop/docs", "name", &["", "?version=1", "/versions"]),
        ("/handoffs?limit=200", "id", &[""]),
        ("/notes?project=acme-shop", "id", &[""]),
        ("/sessions", "id", &["", "/comments"]),
    ];
    for (list, id, parts) in lists {
        let (items, path) = (get(list.into()), list.split('?').next().unwrap());
        counts.push(items.len());
        for (item, part) in itertools::iproduct!(&items, parts) {
            get(format!("{path}/{}{part}", name(item, id)));
        }
    }
    for path in [
        "/inbox",
        "/proposals",
        "/blocks?project=acme-shop",
        "/policy?scope=acme-shop",
        "/rules?project=acme-shop",
    ] {
        get(path.into());
    }
    let mut events = get("/activity?limit=500".into());
    events.extend(get(format!("/activity?limit=500&before={}", events.last().unwrap()["id"])));
    // Sessions are left out of the count: the list drops those that ended long ago.
    assert_eq!(counts[..5], [35, 3, 2, 22, 3]);
    assert_eq!(events.last().unwrap()["id"], 1);

    // Whatever the schema has become, each text that was stored still comes out.
    let read = read.concat();
    for text in include_str!("fixtures/format-5.txt").lines() {
        assert!(read.contains(text), "{text} is lost");
    }
    server.api("GET", "/attachments/1", Value::Null).expect(200);
    assert_eq!(server.get("/search?q=postcodes&kinds=handoff")[0]["task"], "acme-shop-25");
    server.create("New").has("acme-shop-33");
}

#[test]
fn an_upgrade_backs_up_first_and_one_that_is_interrupted_loses_nothing() {
    let mut server = Server::shop("");
    server.kill();
    // The last migration is undone, and a name that it needs halfway through is taken.
    server.sandbox.sql("DROP TABLE dependency; DELETE FROM _sqlx_migrations WHERE version = 5; CREATE TABLE dependency_on_blocker (x)");
    assert_eq!(server.sandbox.run(&["serve"]).code, 1);
    assert_eq!(server.sandbox.rows("SELECT name FROM sqlite_schema WHERE name = 'dependency'"), [""; 0]);

    server.sandbox.sql("DROP TABLE dependency_on_blocker");
    server.restart();
    server.call("task_create", in_shop(json!({ "title": "Next", "blocked_by": [TASK] })));
    let before = Sandbox::new("");
    before.output(&[
        "restore",
        server.sandbox.path("home/backups/before-upgrade-from-format-4.tar").to_str().unwrap(),
    ]);
    assert_eq!(before.rows("SELECT title FROM task"), ["Checkout page"]);
}

#[test]
fn a_newer_binary_replaces_a_server_in_the_background_once_no_handoff_runs() {
    let sandbox = Sandbox::new("");
    // It waits until the test writes to the pipe.
    sandbox.program("codex", "read line < \"$HOME/pipe\"");
    assert!(std::process::Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
    sandbox.git("repo", "init");
    let older = sandbox.path("older");
    let run = |program: &str, args: &[&str]| {
        assert!(std::process::Command::new(program).args(args).arg(&older).status().unwrap().success())
    };
    run("cp", &[env!("CARGO_BIN_EXE_relaybay")]);
    run("touch", &["-t", "202001010000"]);
    let pid = || serde_json::from_str::<Value>(&sandbox.read("home/server.json")).unwrap()["pid"].clone();

    let mut bridge = Bridge::start(sandbox.command_of(&older, &["mcp"]).current_dir(sandbox.path("repo")));
    let handoff = json!({ "target_agent": "codex", "task": "Look", "auto_spawn": true });
    bridge.write(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "create_quick_handoff", "arguments": handoff } }).to_string());
    let mut pipe = std::fs::File::create(sandbox.path("pipe")).unwrap();
    let first = pid();
    sandbox.output(&["open", "--print"]);
    assert_eq!(pid(), first, "it was replaced under a run");

    std::io::Write::write_all(&mut pipe, b"\n").unwrap();
    bridge.read();
    eventually(|| sandbox.run(&["open", "--print"]).code == 0 && pid() != first);
    let second = pid();
    bridge.call("list_handoffs", json!({})).has("Look").lacks("server_stopped");
    assert_eq!(pid(), second, "the older binary replaced the newer");
}
