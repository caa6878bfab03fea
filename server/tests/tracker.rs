use crate::support::*;

fn logged() -> Server {
    let server = Server::shop("");
    server.on_task(
        "task_update",
        json!({ "stage": "live", "progress": "Done", "tracker_ref": "ENG-1", "tracker_logged": true }),
    );
    server
}

#[test]
fn new_work_takes_the_logged_mark_away() {
    let new_work = [
        ("report_add", json!({ "body": "More" }), "report"),
        ("task_update", json!({ "progress": "More" }), "progress"),
        ("task_set_stage", json!({ "stage": "review" }), "reopened"),
    ];
    for (tool, arguments, reason) in new_work {
        let server = logged();
        let events =
            server.events_of(|| server.on_task(tool, arguments).has("tracker_logged is now false").len());
        let unlogged = events.iter().find(|event| event["type"] == "task.tracker_unlogged").unwrap();
        assert_eq!(unlogged["payload"]["reason"], reason);
        assert_eq!([&server.task()["tracker_logged"], &server.task()["version"]], [&json!(false), &json!(3)]);
    }
}

#[test]
fn other_edits_keep_the_mark_and_passing_it_wins() {
    let server = logged();
    server.on_task("task_update", json!({ "title": "T", "next_step": "N", "tracker_name": "Jira", "progress": "Done", "stage": "done" }));
    server.on_task("task_update", json!({ "progress": "More", "stage": "dev", "tracker_logged": true }));
    server.on_task("task_set_stage", json!({ "stage": "plan" }));
    assert_eq!(server.task()["tracker_logged"], true);
}

#[test]
fn every_issue_key_stays_in_the_history_with_its_own_marks() {
    let server = logged();
    let marks = || -> Vec<(String, bool, bool)> {
        let entry = |it: &Value| {
            (
                it["tracker_ref"].as_str().unwrap().into(),
                it["logged_at"].is_string(),
                it["unlogged_at"].is_string(),
            )
        };
        server.task()["tracker_history"].as_array().unwrap().iter().map(entry).collect()
    };
    let first = ("ENG-1".to_owned(), true, false);

    let events = server
        .logged_by(|| server.on_task("task_update", json!({ "tracker_ref": "ENG-2", "progress": "More" })));
    assert_eq!(events, ["task.updated"]);
    assert_eq!(marks(), [("ENG-2".into(), false, false), first.clone()]);

    server.on_task("task_update", json!({ "tracker_logged": true }));
    server.on_task("report_add", json!({ "body": "More" }));
    assert_eq!(marks()[0], ("ENG-2".into(), true, true));

    server.on_task("task_update", json!({ "tracker_logged": true }));
    server.on_task("task_update", json!({ "tracker_ref": "-" }));
    assert_eq!(marks(), [("ENG-2".into(), true, false), first]);
}

#[test]
fn a_link_must_be_a_plain_web_address() {
    let server = Server::shop("");
    server.on_task("task_update", json!({ "tracker_url": "HTTPS://трекер.example/ENG-1?a=b#c" }));
    let bad = [
        "javascript:alert(1)",
        "ftp://a.example",
        "a.example/1",
        "https://",
        "https://a.example/\u{202e}gpj",
        "https://a\u{200b}.example",
        "http://a.example/ b",
    ];
    for url in bad {
        server
            .refuse("task_update", json!({ "task": TASK, "tracker_url": url }))
            .has("`tracker_url` must be");
    }
}

#[test]
fn with_a_required_log_a_done_task_says_so_and_is_never_archived() {
    let server = Server::shop("require_tracker_log = true");
    server.on_task("task_set_stage", json!({ "stage": "done" }));
    server.sandbox.sql("UPDATE task SET closed_at = '2020-01-01T00:00:00.000Z'");

    server.on_task("task_get", json!({})).has("not logged");
    server
        .call("project_snapshot", json!({ "project": "acme-shop", "include_done": true }))
        .has("not logged");
    assert_eq!(server.get("/projects/acme-shop/board")["cards"][0]["key"], TASK);

    server.on_task("task_update", json!({ "tracker_logged": true }));
    assert_eq!(server.get("/projects/acme-shop/board")["cards"], json!([]));
}

#[test]
fn each_issue_keeps_its_own_link() {
    let server = Server::shop("");
    server.on_task(
        "task_update",
        json!({ "tracker_ref": "E-1", "tracker_url": "https://t.example/E-1/a-title" }),
    );
    server.on_task("task_update", json!({ "tracker_ref": "E-2" }));
    assert!(server.task()["tracker_url"].is_null());

    for edit in [
        json!({ "tracker_url": "https://t.example/E-2" }),
        json!({ "tracker_url": "https://t.example/E-3" }),
        json!({ "tracker_ref": "E-3" }),
    ] {
        server.on_task("task_update", edit);
    }
    let links: Vec<_> = server.task()["tracker_history"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["tracker_url"].clone())
        .collect();
    assert_eq!(links, ["https://t.example/E-3", "https://t.example/E-2", "https://t.example/E-1/a-title"]);
}
