use crate::support::*;

fn set_override(server: &Server, body: &str) {
    server.sandbox.sql(&format!(
        "DELETE FROM project_rules;
         INSERT INTO project_rules (project_id, body, updated_at)
         SELECT id, '{body}', datetime('now') FROM project WHERE slug = 'acme-shop';"
    ));
}

fn first_line(server: &Server) -> String {
    server.call("project_snapshot", json!({ "project": "acme-shop" })).lines().next().unwrap().into()
}

fn move_to(server: &Server, stage: &str) -> String {
    server.on_task("task_set_stage", json!({ "stage": stage }))
}

#[test]
fn the_default_rules() {
    let server = Server::shop("");
    let rules = server.call("rules_get", json!({}));
    snapshot!("rules_get", rules);
    assert_eq!(server.resource("relaybay://rules"), rules);
    let hash = &rules["# Rules ".len()..][..8];
    assert_eq!(
        first_line(&server),
        format!(
            "Rules {hash}: accepted plan before dev, report before test, progress before done (read relaybay://rules/acme-shop)"
        )
    );
}

#[test]
fn in_warn_mode_the_move_is_made_and_its_event_holds_the_warning() {
    let server = Server::shop("");
    let warning = "Warning (rules): moving to test usually needs a report since the last stage change.";
    let events = server.events_of(|| assert!(move_to(&server, "test").lines().nth(1) == Some(warning)));
    assert_eq!(events[0]["payload"]["warnings"], json!([warning]));

    move_to(&server, "dev").has("needs an accepted plan");
    move_to(&server, "done").has("needs progress");
    server.on_task("task_update", json!({ "stage": "dev", "size": "S" })).lacks("Warning");
    server.on_task("task_update", json!({ "stage": "done", "progress": "All" })).lacks("Warning");
}

#[test]
fn a_report_counts_only_until_the_next_move_however_close_they_are() {
    let server = Server::shop("");
    for _ in 0..10 {
        server.on_task("report_add", json!({ "body": "Ready" }));
        move_to(&server, "test").lacks("Warning");
        server.on_task("report_add", json!({ "body": "Too early" }));
        move_to(&server, "review");
        move_to(&server, "test").has("Warning");
        move_to(&server, "review");
    }
}

#[test]
fn in_strict_mode_nothing_of_the_write_is_kept() {
    let server = Server::shop(r#"rules_mode = "strict""#);
    let before = server.task();
    let error = server
        .refuse("task_patch", json!({ "task": TASK, "fields": { "stage": "test", "description": "New" } }));
    assert_eq!(
        error,
        "Rules: moving to test requires a report since the last stage change. Nothing changed."
    );
    assert_eq!(server.task(), before);
    assert_ne!(first_line(&server), first_line(&Server::shop("")), "the mode is part of the hash");
}

#[test]
fn the_layers_merge() {
    let server = Server::shop(
        r###"
        [rules]
        guidance = "Global words."
        description_template = "## Goal"
        report_format = { states = ["changed", "blocked"] }
        stage_requirements.review = [{ kind = "field_present", field = "branch" }, { kind = "report_since_stage_change" }]
        "###,
    );
    let global = first_line(&server);
    set_override(&server, "{}");
    assert_eq!(first_line(&server), global, "the hash follows the rules, not where they come from");

    set_override(
        &server,
        r#"{"stage_requirements": {"test": []}, "guidance": "Project words.", "report_format": {"sizes": ["S"]}}"#,
    );
    snapshot!("rules_merged", server.resource("relaybay://rules/acme-shop"));
    assert_ne!(first_line(&server)[..14], global[..14]);
    move_to(&server, "test").lacks("Warning");
    assert_eq!(move_to(&server, "review").matches("Warning (rules)").count(), 2);
    server.call("rules_get", json!({})).lacks("Project words").has("- test:");
}

#[test]
fn a_broken_override_is_ignored_named_and_logged_once() {
    let server = Server::shop("");
    let broken = [
        ("{oops", "It is not JSON"),
        (r#"{"stage_requirements": {"qa": []}}"#, "Unknown key `stage_requirements.qa`"),
        (
            r#"{"stage_requirements": {"dev": [{"kind": "magic"}]}}"#,
            "`stage_requirements.dev[0].kind` must be one of",
        ),
        (
            r#"{"stage_requirements": {"dev": [{"kind": "field_present"}]}}"#,
            "In `stage_requirements`, the kind field_present needs `field`",
        ),
    ];
    for (count, (body, why)) in (1..).zip(broken) {
        set_override(&server, body);
        let note = format!("project override ignored: {why}");
        first_line(&server).has(&note).has("report before test");
        server.call("rules_get", json!({ "project": "acme-shop" })).has(&note);
        assert_eq!(server.log().matches("project override ignored").count(), count);
    }
    move_to(&server, "test").has("Warning (rules)");
}

#[test]
fn only_the_owner_writes_an_override_and_a_bad_or_stale_one_changes_nothing() {
    let server = Server::shop("");
    let put = |edit: Value| server.api("PUT", "/projects/acme-shop/rules", edit);
    let own = r#"{ "guidance": "Lint first." }"#;
    assert_eq!(server.logged_by(|| put(json!({ "text": own, "base": "" }))), ["rules.updated"]);
    server.call("rules_get", in_shop(json!({}))).has("Lint first.");

    put(json!({ "text": r#"{ "guidence": "a" }"# })).expect(400).text.has("guidence");
    assert_eq!(put(json!({ "text": "{}", "base": "" })).expect(409).json()["current"]["text"], own);
    server.send(&server.agent_token, "PUT", "/api/v1/projects/acme-shop/rules", r#"{"text":""}"#).expect(403);
    assert_eq!(server.get("/rules?project=acme-shop")["project_override"], own);

    assert_eq!(put(json!({ "text": " " })).expect(200).json()["project_override"], Value::Null);
}
