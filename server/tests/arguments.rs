use crate::support::*;

#[test]
fn what_models_ordinarily_write_is_accepted() {
    let server = Server::shop("");
    let arguments = json!({
        "Task": 1, "STAGE": " Review ", "size": "m", "nextStep": 42, "tracker_logged": "True",
        "expected_version": "1", "priority": 2.0, "branch": null, "session": "",
    });
    server.call("task_update", arguments).has("stage review");
    server
        .on_task("task_get", json!({}))
        .has("size: M")
        .has("next step: 42")
        .has("logged ✓")
        .has("priority: 2");
    server.on_task("task_patch", json!({ "fields": r#"{"branch": "as-json-text"}"# })).has("Changed: branch");
}

#[test]
fn a_bad_argument_is_named_with_what_is_allowed() {
    let server = Server::shop("");
    let cases = [
        (
            json!({ "task": TASK, "stage": "qa" }),
            r#"`stage` must be one of plan, dev, review, test, live, done, not "qa"."#,
        ),
        (
            json!({ "task": TASK }),
            "Missing argument `stage`, which takes one of plan, dev, review, test, live, done.",
        ),
        (json!({ "task": [TASK], "stage": "dev" }), r#"`task` must be text, not ["acme-shop-1"]."#),
        (json!({ "task": TASK, "stage": "dev", "Stage": "test" }), "`stage` is given twice. Keep one."),
        (
            json!({ "task": TASK, "stage": "dev", "notes": "x" }),
            "Unknown argument `notes`. Allowed: task, stage, note, next_step, waiting_on, session, session_title, hook_session.",
        ),
    ];
    for (arguments, error) in cases {
        assert_eq!(server.refuse("task_set_stage", arguments), error);
    }
    server.refuse("task_list", json!({ "limit": 0 })).has("`limit` must be a whole number from 1 to");
    server.refuse("task_list", json!({ "offset": 1e12 })).has("`offset` must be");
    server.refuse("task_list", json!({ "include_done": "maybe" })).has("true or false");
    server.refuse("task_get", json!({ "task": "x".repeat(1_000_000) })).has("Unknown task");
}
