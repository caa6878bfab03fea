use itertools::Itertools;

use crate::support::*;

/// Each row, as `acme-shop-1: plan reply`.
fn rows(server: &Server) -> Vec<String> {
    let words = |list: &Value| list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).join(" ");
    let row = |row: &Value| format!("{}: {}", row["card"]["key"].as_str().unwrap(), words(&row["reasons"]));
    server.get("/inbox").as_array().unwrap().iter().map(row).collect()
}

fn with_five_reasons(server: &Server) {
    server.on_task("plan_set", steps(&["Build"]));
    server.on_task("review_steps_set", steps(&["Look"]));
    server.on_task("comment_add", json!({ "body": "Ready" }));
    server.on_task("task_set_stage", json!({ "stage": "test", "waiting_on": "Owner (plan and review)" }));
}

#[test]
fn a_task_has_one_row_with_every_reason_and_a_done_one_has_none() {
    let server = Server::shop("");
    server.create("Needs nobody");
    with_five_reasons(&server);
    assert_eq!(rows(&server), ["acme-shop-1: plan review reply waiting warning"]);
    let row = &server.get("/inbox")[0];
    assert_eq!([&row["plan_steps"], &row["replies"]], [&json!(["Build"]), &json!(["Ready"])]);

    server.on_task("task_set_stage", json!({ "stage": "done" }));
    assert!(rows(&server).is_empty());
    server.on_task("comment_add", json!({ "body": "One more thing" }));
    assert_eq!(rows(&server), ["acme-shop-1: reply"]);
}

#[test]
fn each_reason_leaves_as_it_is_settled() {
    let server = Server::shop("require_tracker_log = true");
    with_five_reasons(&server);
    server.api("POST", "/tasks/1/comments/read", Value::Null);
    assert_eq!(rows(&server), ["acme-shop-1: plan review waiting warning"]);
    server.decide_on_plan(None);
    assert_eq!(rows(&server), ["acme-shop-1: review warning"]);
    server.decide(1, "reject", Some("No"));
    assert_eq!(rows(&server), ["acme-shop-1: warning"]);
    server.api("PATCH", "/tasks/1", json!({ "stage": "dev" }));
    assert!(rows(&server).is_empty());

    server.on_task("task_set_stage", json!({ "stage": "done" }));
    assert_eq!(rows(&server), ["acme-shop-1: not_logged"]);
    server.on_task("task_update", json!({ "tracker_logged": true }));
    assert!(rows(&server).is_empty());
}

#[test]
fn an_answer_settles_waiting_until_the_agent_says_so_again() {
    let server = Server::shop("");
    server.call(
        "task_create",
        json!({ "project": "acme-shop", "title": "From the start", "waiting_on": "me" }),
    );
    server.on_task("task_update", json!({ "waiting_on": "owner" }));
    server.comment("Go ahead");
    assert_eq!(rows(&server), ["acme-shop-2: waiting"]);
    server.on_task("report_add", json!({ "body": "Stuck again", "waiting_on": "owner" }));
    assert_eq!(rows(&server), ["acme-shop-2: waiting", "acme-shop-1: waiting"]);
}

#[test]
fn a_dismissed_or_snoozed_reason_returns_when_it_arises_anew_or_its_time_is_up() {
    let server = Server::shop("");
    with_five_reasons(&server);
    for reason in ["plan", "review", "reply", "warning"] {
        server.api("PUT", &format!("/tasks/1/muted/{reason}"), json!({})).expect(200);
    }
    server.api("PUT", "/tasks/1/muted/waiting", json!({ "minutes": 60 }));
    assert_eq!(rows(&server), ["acme-shop-1: "]);
    server.api("PUT", "/tasks/1/muted/waiting", json!({ "minutes": 0 }));
    assert_eq!(rows(&server), ["acme-shop-1: waiting"]);

    server.on_task("plan_set", steps(&["Build more"]));
    server.on_task("review_step_update", json!({ "step": 1, "title": "Look again" }));
    server.on_task("comment_add", json!({ "body": "And this" }));
    server.api("DELETE", "/tasks/1/muted/warning", Value::Null);
    assert_eq!(rows(&server), ["acme-shop-1: plan review reply waiting warning"]);
}

#[test]
fn an_agent_that_is_held_up_comes_first() {
    let server = Server::shop("");
    server.on_task("plan_set", steps(&["Older"]));
    server.create("Two");
    let agent = Agent::claude(&server, "h1");
    agent.call("plan_set", json!({ "task": "acme-shop-2", "steps": [{ "title": "Newer" }] }));
    assert_eq!(rows(&server), ["acme-shop-1: plan", "acme-shop-2: plan"]);
    agent.stop(false);
    assert_eq!(rows(&server), ["acme-shop-2: plan", "acme-shop-1: plan"]);
}

#[test]
fn a_question_of_its_own_outlasts_a_plans_acceptance_and_returns_after_a_dismissal() {
    let server = Server::shop("");
    let asks = json!({ "body": "blocked · S · no key", "waiting_on": "Owner (needs a decision)" });
    server.on_task("plan_set", steps(&["Build"]));
    server.on_task("report_add", asks.clone());
    server.decide_on_plan(None);
    assert_eq!(rows(&server), ["acme-shop-1: waiting"]);

    server.api("PUT", "/tasks/1/muted/waiting", json!({}));
    assert!(rows(&server).is_empty());
    server.on_task("report_add", asks);
    assert_eq!(rows(&server), ["acme-shop-1: waiting"]);
}
