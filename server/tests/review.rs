use crate::support::*;

fn in_review() -> Server {
    let server = Server::shop("");
    let steps = json!([{ "title": "Sign in with 2FA", "details": "**What:** the code screen." }, { "title": "Cart badge" }]);
    server.on_task("review_steps_set", json!({ "steps": steps }));
    server
}

#[test]
fn each_decision_reaches_the_agent_in_the_agreed_words() {
    let server = in_review();
    let agent = Agent::claude(&server, "h1").on_the_task();
    let decisions = [
        (1, "accept", None, "Step 1 'Sign in with 2FA' accepted — continue with step 2"),
        (2, "comment", Some("Where is it?"), "On step 2 'Cart badge': Where is it?"),
        (2, "reject", Some("the badge shows 1"), "Step 2 'Cart badge' rejected: the badge shows 1"),
    ];
    for (step, verdict, text, words) in decisions {
        server.decide(step, verdict, text).expect(200);
        agent.tool("Bash").has(&format!("): {words}\n"));
    }
    server.sandbox.write("shot.png", PNG);
    server.on_task(
        "attach_file",
        json!({ "path": server.sandbox.path("shot.png"), "step": 1, "caption": "Code screen" }),
    );
    snapshot!("review_get", server.on_task("review_get", json!({})));

    server.on_task("review_step_update", json!({ "step": 2, "status": "open" }));
    server.decide(2, "accept", None);
    agent.tool("Bash").has("Step 2 'Cart badge' accepted — all steps are accepted");
    assert!(server.logged_by(|| server.decide(2, "accept", None)).is_empty());
}

#[test]
fn a_step_keeps_its_status_while_its_text_stays_and_a_removed_ones_screenshots_stay() {
    let server = Server::shop("");
    server.on_task("review_steps_set", steps(&["A", "B", "C"]));
    (1..=3).for_each(|step| _ = server.decide(step, "accept", None));
    server.sandbox.write("shot.png", PNG);
    server.on_task("attach_file", json!({ "path": server.sandbox.path("shot.png"), "step": 3 }));
    server.sandbox.write("other.png", [PNG, b"other"].concat());
    server.on_task("attach_file", json!({ "path": server.sandbox.path("other.png"), "step": 2 }));

    let logged = server.logged_by(|| server.on_task("review_steps_set", steps(&["A", "B2"])));
    assert_eq!(logged, ["review.step_updated", "review.step_removed"]);
    assert_eq!(server.step_statuses("review"), ["accepted", "open"]);
    server
        .on_task("review_get", json!({}))
        .has("## Screenshots of no step\n- screenshot #1")
        .has("KB)\n- screenshot #2");

    server.on_task("review_step_update", json!({ "step": 1, "title": "A" })).has("No changes");
    server.on_task("review_step_update", json!({ "step": 1, "details": "More" }));
    assert_eq!(server.step_statuses("review"), ["open", "open"]);
}

#[test]
fn an_agent_cannot_accept_a_step() {
    let server = in_review();
    server
        .refuse("review_step_update", json!({ "task": TASK, "step": 1, "status": "accepted" }))
        .has("must be one of open");
    server.refuse("review_step_update", json!({ "task": TASK, "step": 1 })).has("Pass `title`");
    server
        .refuse("review_step_update", json!({ "task": TASK, "step": 3, "status": "open" }))
        .has("has steps 1 to 2");
}

#[test]
fn a_decision_on_a_step_that_has_changed_is_refused_with_those_sent_beside_it() {
    let changes: [fn(&Server) -> String; 3] = [
        |server| server.on_task("review_step_update", json!({ "step": 2, "details": "New" })),
        |server| server.on_task("attach_file", json!({ "path": server.sandbox.path("shot.png"), "step": 2 })),
        |server| {
            server.on_task("review_steps_set", json!({ "steps": [{ "title": "Sign in with 2FA", "details": "**What:** the code screen." }] }));
            server.on_task("review_steps_set", json!({ "steps": [{ "title": "Sign in with 2FA", "details": "**What:** the code screen." }, { "title": "Other" }] }))
        },
    ];
    for change in changes {
        let server = in_review();
        server.sandbox.write("shot.png", PNG);
        change(&server);
        let as_loaded = json!([{ "step": 1, "revision": 1, "verdict": "accept" }, { "step": 2, "revision": 2, "verdict": "accept" }]);
        server.api("POST", "/tasks/1/review/decisions", as_loaded).expect(409).text.has("changed step 2");
        assert_eq!(server.step_statuses("review"), ["open", "open"]);
    }
}
