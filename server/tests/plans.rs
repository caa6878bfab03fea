use crate::support::*;

fn planned() -> Server {
    let server = Server::shop("");
    let steps = json!([{ "title": "Table", "details": "Store addresses." }, { "title": "Page" }, { "title": "Picker" }]);
    server.on_task("plan_set", json!({ "steps": steps, "reason": "from PLAN.md", "session": "Author" }));
    server
}

fn mark(server: &Server, step: u32, status: &str, mut more: Value) -> Result<String, String> {
    (more["task"], more["step"], more["status"]) = (json!(TASK), json!(step), json!(status));
    server.try_call("plan_step_update", more)
}

#[test]
fn a_plan_is_worked_step_by_step_and_stays_accepted() {
    let server = planned();
    server.decide_on_plan(None).expect(200);
    server.on_task("report_add", json!({ "body": "The table" }));
    mark(
        &server,
        1,
        "done",
        json!({ "outcome": "Migration and model", "link": 1, "conformance": "As planned" }),
    )
    .unwrap();
    mark(
        &server,
        2,
        "done",
        json!({ "conformance": "deviation: editing waits", "link": "https://git.example/pr/2" }),
    )
    .unwrap();
    mark(&server, 3, "in_progress", json!({})).unwrap().has("accepted, 2/3 done, 1 deviation(s)");
    snapshot!("plan_get", server.on_task("plan_get", json!({})));
    assert_eq!(server.task()["plan"]["current"], "Picker");

    assert!(server.logged_by(|| mark(&server, 1, "done", json!({ "conformance": "as planned" }))).is_empty());
    mark(&server, 2, "blocked", json!({})).unwrap().has("1/3 done, 0 deviation(s)");
    assert!(server.get("/tasks/1/plan")["steps"][1]["checkpoint"].is_null());
}

#[test]
fn a_bad_step_update_says_what_is_needed() {
    let server = planned();
    server.create("Two");
    server.call("report_add", json!({ "task": "acme-shop-2", "body": "Elsewhere" }));
    let cases = [
        (1, "done", json!({}), "needs `conformance`"),
        (1, "done", json!({ "conformance": "deviation:" }), "needs `conformance`"),
        (1, "done", json!({ "conformance": "as planned", "link": "1" }), "which acme-shop-1 does not have"),
        (1, "done", json!({ "conformance": "as planned", "link": "javascript:x" }), "`link` must be"),
        (1, "in_progress", json!({ "link": "1" }), "only with the status done"),
        (4, "blocked", json!({}), "The plan has steps 1 to 3"),
        (0, "blocked", json!({}), "There is no step 0"),
    ];
    for (step, status, more, advice) in cases {
        mark(&server, step, status, more).unwrap_err().has(advice);
    }
    server
        .refuse("plan_set", json!({ "task": TASK, "steps": steps(&["x"; 31])["steps"] }))
        .has("the limit is 30");
    server
        .refuse("plan_set", json!({ "task": TASK, "steps": steps(&["x", " "])["steps"] }))
        .has("In step 2, `title` is empty");
    server.refuse("plan_set", json!({ "task": TASK, "steps": [{ "name": "x" }] })).has("`steps[0].name`");
}

#[test]
fn only_new_titles_or_a_new_order_make_it_a_draft_again() {
    let server = planned();
    server.decide_on_plan(None);
    (1..=2).for_each(|step| _ = mark(&server, step, "done", json!({ "conformance": "as planned" })));

    server.on_task("plan_set", steps(&["Table", "Page", "Picker"])).has("accepted, 2/3");
    assert!(server.logged_by(|| server.on_task("plan_set", steps(&["Table", "Page", "Picker"]))).is_empty());
    server.on_task("plan_set", steps(&["Table", "Picker"])).has("a draft again");
    assert_eq!(server.step_statuses("plan"), ["done", "pending"]);

    server.on_task("plan_set", steps(&[])).has("Removed the plan");
    server.on_task("plan_get", json!({})).has("has no plan");
    let history = &server.get("/tasks/1/plan")["history"];
    assert_eq!((history.as_array().unwrap().len(), &history[3]["reason"]), (4, &json!("from PLAN.md")));
}

#[test]
fn only_another_known_session_accepts_it_over_mcp() {
    let server = planned();
    server.on_task("task_bind_session", json!({ "session": "Worker" }));
    let refusal = |who: Value| server.refuse("plan_accept", json!({ "task": TASK, "session": who }));
    refusal(json!("Author")).has("its own plan");
    refusal(json!("Worker")).has("works on the task");
    refusal(Value::Null).has("does not know who you are");

    server.on_task("plan_accept", json!({ "session": "Coordinator" })).has("Accepted.");
    assert_eq!(server.get("/tasks/1/plan")["accepted"]["by"]["name"], "Coordinator");
    assert!(
        server
            .logged_by(|| server.on_task("plan_accept", json!({})).has("already accepted").len())
            .is_empty()
    );
    server.create("No plan");
    server
        .refuse("plan_accept", json!({ "task": "acme-shop-2", "session": "Coordinator" }))
        .has("has no plan steps");
}

#[test]
fn a_linked_author_is_bound_and_cannot_accept_under_another_name() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1");
    agent.call("plan_set", json!({ "task": TASK, "steps": [{ "title": "One" }] }));
    assert!(agent.has_the_task());
    agent.call("task_unbind_session", json!({ "task": TASK }));
    server.on_task("task_update", json!({ "session": "Coordinator" }));
    agent
        .try_call("plan_accept", json!({ "task": TASK, "session": "Coordinator" }))
        .unwrap_err()
        .has("its own plan");
    agent.call("task_update", json!({ "task": TASK, "session": "Author" }));
    server
        .refuse("plan_accept", json!({ "task": TASK, "session": "Another", "hook_session": "h1" }))
        .has("another session");
}

#[test]
fn either_of_the_owners_decisions_reaches_the_agent_and_an_outdated_one_is_refused() {
    let server = planned();
    let agent = Agent::claude(&server, "h1").on_the_task();
    server.decide_on_plan(Some("Skip the page")).expect(200);
    agent.prompt().has("Plan not accepted — change it with plan_set: Skip the page");
    server.refuse("plan_accept", json!({ "task": TASK, "session": "Coordinator" })).has("asked for changes");

    server.on_task("plan_set", steps(&["Table", "Picker"]));
    server
        .api("POST", "/tasks/1/plan/decision", json!({ "revision": 1 }))
        .expect(409)
        .text
        .has("since you loaded it");
    server.decide_on_plan(None).expect(200);
    agent.prompt().has("Plan accepted — continue with step 1 'Table'");
    assert!(server.logged_by(|| server.decide_on_plan(None)).is_empty());
}

#[test]
fn work_by_plan_wants_an_accepted_one_and_a_move_hints_at_what_is_missing() {
    let server = Server::shop("");
    let move_to = |stage| server.on_task("task_set_stage", json!({ "stage": stage }));
    move_to("dev")
        .has("needs an accepted plan")
        .has("Hint: acme-shop-1 has no plan: write down what you are going to do");
    move_to("review").has("Hint: acme-shop-1 has no review checklist");

    server.on_task("plan_set", steps(&["One"]));
    server.on_task("review_steps_set", steps(&["One"]));
    move_to("dev").has("needs an accepted plan").lacks("Hint");
    server.decide_on_plan(None);
    move_to("review").lacks("Hint");
    move_to("dev").lacks("Warning");
}
