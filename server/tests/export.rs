use std::fs;

use pulldown_cmark::{Event, Parser};

use crate::support::*;

const HOSTILE: &str = "<img src=x onerror=alert(1)> $(touch pwned) '); DROP TABLE task; -- *|*";

fn files(server: &Server, extension: &str) -> Vec<String> {
    let entries = walkdir::WalkDir::new(server.sandbox.path("out")).into_iter().map(Result::unwrap);
    let wanted = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == extension));
    wanted.map(|entry| fs::read_to_string(entry.path()).unwrap()).collect()
}

#[test]
fn every_field_comes_out_as_the_text_that_went_in() {
    let server = Server::shop("");
    let (text, steps) = (HOSTILE, json!([{ "title": HOSTILE, "details": HOSTILE }]));
    let calls = [
        ("project_upsert", json!({ "slug": "acme-shop", "name": text, "description": text })),
        (
            "task_update",
            json!({
                "task": TASK, "title": text, "description": text, "progress": text, "next_step": text, "waiting_on": text,
                "branch": text, "doc_path": text, "tracker_name": text, "tracker_ref": text,
            }),
        ),
        ("plan_set", json!({ "task": TASK, "steps": steps })),
        ("review_steps_set", json!({ "task": TASK, "steps": steps })),
        ("report_add", json!({ "task": TASK, "body": text, "session": text })),
        ("comment_add", json!({ "task": TASK, "body": text })),
        ("decision_add", in_shop(json!({ "text": text, "decided_by": text, "source": text }))),
        (
            "doc_update",
            in_shop(json!({ "doc": "spec", "title": text, "body": text, "reason": text, "base_version": 0 })),
        ),
        (
            "memory_add",
            json!({ "scope": "global", "kind": "user", "title": text, "body": text, "source": text }),
        ),
        (
            "block_set",
            in_shop(json!({ "label": "focus", "body": text, "description": text, "base_version": 0 })),
        ),
        ("create_quick_handoff", json!({ "target_agent": "codex", "task": text })),
    ];
    calls.into_iter().for_each(|(tool, arguments)| _ = server.call(tool, arguments));
    server.upload("/tasks/1/attachments", PNG);
    server.sandbox.output(&["export", "out"]);

    let pages = files(&server, "md");
    assert_eq!(pages.len(), 7);
    for page in &pages {
        assert!(
            !Parser::new(page).any(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_))),
            "{page}"
        );
        page.has("DROP TABLE task");
    }
    let page = server.sandbox.read("out/projects/acme-shop/tasks/acme-shop-1.md");
    snapshot!("export_task", page.replace("DROP TABLE", "…"));
    let image = page.split("![](../../../").nth(1).unwrap().split(')').next().unwrap();
    assert_eq!(fs::read(server.sandbox.path("out").join(image)).unwrap(), PNG);

    let table = |name: &str| {
        serde_json::from_str::<Value>(&server.sandbox.read(&format!("out/json/{name}.json"))).unwrap()
    };
    assert_eq!(
        [
            &table("task")[0]["title"],
            &table("plan")[0]["body"]["steps"][0]["title"],
            &table("note")[0]["body"]
        ],
        [text; 3]
    );
    assert_eq!(table("event").as_array().unwrap().len(), server.sandbox.rows("SELECT at FROM event").len());
    assert!(
        files(&server, "json").iter().all(|file| !file.contains(r#"":"{\""#)),
        "some JSON is exported as a string"
    );
    assert!(!server.sandbox.path("pwned").exists());
    server.sandbox.run(&["export", "out"]).stderr.has("is in use");
}

#[test]
fn a_test_secret_is_left_out() {
    let server = Server::guarded();
    server.set_policy("global", json!({ "secrets": { "test_secrets": { "test": true } } }));
    let access = json!([{ "kind": "other", "fields": { "user": "demo-user", "password": { "value": "hunter2", "test": true } } }]);
    server.api("PATCH", "/projects/acme-shop/environments/test", json!({ "access": access })).expect(200);
    server.sandbox.output(&["export", "out"]);
    [files(&server, "json"), files(&server, "md")].concat().concat().has("demo-user").lacks("hunter2");
}
