use crate::support::*;

#[test]
fn each_project_numbers_its_own_tasks() {
    let server = Server::shop("");
    server.call("project_upsert", json!({ "slug": "api" }));
    server.call("task_create", json!({ "project": "api", "title": "One" })).has("**api-1**");
    assert_eq!(server.create("Two"), "Created **acme-shop-2** “Two” · stage plan · version 1.");
    for reference in [json!("ACME-SHOP-2"), json!(3), json!("3")] {
        server.call("task_get", json!({ "task": reference })).has("# acme-shop-2");
    }
}

#[test]
fn a_new_task_takes_every_field_and_a_dash_leaves_one_empty() {
    let server = Server::shop("");
    let arguments = json!({ "project": "acme-shop", "title": "T", "stage": "done", "size": "L", "branch": "-", "progress": "All" });
    server.call("task_create", arguments);
    let task = server.get("/tasks/acme-shop-2");
    assert_eq!(
        [&task["size"], &task["branch"], &task["progress"]["text"]],
        [&json!("L"), &Value::Null, &json!("All")]
    );
    assert!(task["closed_at"].is_string());
}

#[test]
fn an_omitted_field_stays_and_a_dash_or_nothing_clears() {
    let server = Server::shop("");
    server.on_task(
        "task_update",
        json!({ "branch": "b", "doc_path": "d", "size": "S", "description": "x", "waiting_on": "QA" }),
    );
    let answer = server.on_task(
        "task_update",
        json!({ "branch": "-", "doc_path": "", "size": "-", "description": " - ", "waiting_on": null }),
    );
    assert_eq!(
        answer,
        "Updated **acme-shop-1** “Checkout page” · stage plan · version 3. Changed: size, branch, doc_path, description."
    );
    let task = server.task();
    assert!(["branch", "doc_path", "size", "description"].iter().all(|field| task[field].is_null()));
    assert_eq!(task["waiting_on"], "QA");
    server.refuse("task_update", json!({ "task": TASK, "title": "-" })).has("`title` is empty");
}

#[test]
fn a_write_that_changes_nothing_bumps_no_version_and_logs_no_event() {
    let server = Server::shop("");
    let same = json!({ "title": "Checkout page", "stage": "plan", "next_step": "Go", "progress": "a\r\nb", "branch": "-" });
    server.on_task("task_update", same.clone());
    assert!(server.logged_by(|| server.on_task("task_update", same).has("No changes").len()).is_empty());
    assert_eq!(server.task()["version"], 2);
    assert_eq!(server.task()["progress"]["text"], "a\nb");
}

#[test]
fn an_outdated_version_is_a_conflict_that_names_the_current_one() {
    let server = Server::shop("");
    server.on_task("task_update", json!({ "progress": "First", "expected_version": 1 }));
    let late = json!({ "progress": "Second" });
    server
        .refuse("task_update", json!({ "task": TASK, "progress": "Second", "expected_version": 1 }))
        .has("version 2, not 1");
    server
        .refuse("task_patch", json!({ "task": TASK, "fields": late, "expected_version": 1 }))
        .has("Version conflict");
    assert_eq!(server.task()["progress"]["text"], "First");
}

#[test]
fn patch_clears_with_null_moves_with_stage_and_names_what_it_takes() {
    let server = Server::shop("");
    server.on_task("task_update", json!({ "branch": "b", "size": "M" }));
    let patch = json!({ "fields": { "branch": null, "size": null, "Stage": "REVIEW", "priority": "2" } });
    assert_eq!(
        server.logged_by(|| server.on_task("task_patch", patch)),
        ["task.stage_changed", "task.updated"]
    );
    server
        .on_task("task_get", json!({}))
        .has("stage: review")
        .has("priority: 2")
        .lacks("- branch")
        .lacks("- size");

    let refuse = |fields| server.refuse("task_patch", json!({ "task": TASK, "fields": fields }));
    refuse(json!({ "colour": "red" })).has("Unknown field `colour`. Allowed: title, stage, ");
    refuse(json!({ "stage": null })).has("`stage` cannot be cleared");
}

#[test]
fn patch_takes_exactly_the_fields_of_the_task_schema() {
    let server = Server::shop("");
    let schema = server.resource("relaybay://schema/task");
    snapshot!("task_schema", schema);
    let listed: Vec<_> =
        schema.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    let listed = format!("{}.", listed.join(", "));
    assert!(server.refuse("task_patch", json!({ "task": TASK, "fields": { "x": 1 } })).ends_with(&listed));
    assert!(server.on_task("task_get", json!({})).ends_with(&format!("Editable fields: {listed}")));
}

#[test]
fn a_move_saves_its_other_fields_in_one_version_and_its_note_lasts_until_the_next() {
    let server = Server::shop("");
    let to_review =
        json!({ "stage": "review", "note": "Round 2", "next_step": "Look", "waiting_on": "owner" });
    let events = server.events_of(|| server.on_task("task_set_stage", to_review));
    assert_eq!(
        events[0]["payload"],
        json!({ "from": "plan", "to": "review", "note": "Round 2", "warnings": [] })
    );
    assert_eq!(events[1]["type"], "task.updated");
    assert_eq!([&server.task()["version"], &server.task()["stage_note"]], [&json!(2), &json!("Round 2")]);

    server.on_task("task_set_stage", json!({ "stage": "done" }));
    assert!(server.task()["stage_note"].is_null() && server.task()["closed_at"].is_string());
    server.on_task("task_set_stage", json!({ "stage": "plan" }));
    assert!(server.task()["closed_at"].is_null());
}

#[test]
fn a_next_step_goes_stale_with_a_move_until_it_is_written_again() {
    let server = Server::shop("");
    server.on_task("task_set_stage", json!({ "stage": "dev", "next_step": "Card form" }));
    server.on_task("task_get", json!({})).lacks("(stale)");

    server.on_task("task_set_stage", json!({ "stage": "review" }));
    server.on_task("task_update", json!({ "branch": "b" }));
    server.on_task("task_get", json!({})).has("Card form (stale)");
    server.call("project_snapshot", json!({ "project": "acme-shop" })).has("Card form (stale)");

    assert_eq!(
        server.logged_by(|| server.on_task("task_update", json!({ "next_step": "Card form" }))),
        ["task.updated"]
    );
    server.on_task("task_get", json!({})).has("version: 5").lacks("(stale)");
}

#[test]
fn text_comes_back_unchanged_up_to_its_limit_in_characters() {
    let server = Server::shop("");
    for title in [r#"Pay $15,000: "now" | <b>"#, &"漢".repeat(200), "'); DROP TABLE task; --"] {
        server.on_task("task_update", json!({ "title": title })).has(title);
        server.call("task_list", json!({})).has(title);
    }
    for (field, limit) in [("title", 200), ("tracker_ref", 100), ("next_step", 2_000), ("progress", 20_000)] {
        let error = server.refuse("task_update", json!({ "task": TASK, field: "é".repeat(limit + 1) }));
        assert_eq!(
            error,
            format!("`{field}` is {} characters long and the limit is {limit}. Shorten it.", limit + 1)
        );
    }
}

#[test]
fn a_refused_write_leaves_no_session_and_uses_no_key() {
    let server = Server::shop("");
    server
        .refuse("task_update", json!({ "task": "acme-shop-9", "title": "x", "session": "New" }))
        .has("Unknown task");
    server.refuse("task_create", json!({ "project": "acme-shop", "title": " " }));
    server.create("Next").has("acme-shop-2");
}

#[test]
fn waiting_on_names_the_owner_however_it_is_written() {
    let server = Server::shop("");
    for (who, is_owner) in [
        ("Owner (needs a decision)", true),
        ("the owner", true),
        ("ME", true),
        ("merge", false),
        ("me-service deploy", false),
        ("code owner", false),
    ] {
        server.on_task("task_update", json!({ "waiting_on": who }));
        assert_eq!(server.task()["needs_owner"], is_owner, "{who}");
    }
}

#[test]
fn a_one_line_field_holds_no_control_character_and_is_not_blank_in_disguise() {
    let server = Server::shop("");
    server.on_task("task_update", json!({ "branch": "b\r# Fake\u{1b}\u{0}x" }));
    assert_eq!(server.task()["branch"], "b # Fake x");
    server.refuse("task_update", json!({ "task": TASK, "title": "\u{200b}" })).has("`title` is empty");
}
