//! Random sequences of use cases, valid or not, with what must hold after each step.

use fastrand::Rng;
use itertools::Itertools;

use crate::support::*;

const STAGES: [&str; 6] = ["plan", "dev", "review", "test", "live", "done"];

/// A tool, or a method and a path for the owner.
fn any_step(rng: &mut Rng) -> (String, Value) {
    let [task, other] = [(); 2].map(|()| format!("acme-shop-{}", rng.u8(1..=4)));
    let (stage, step, text) =
        (rng.choice(STAGES), rng.u8(1..=3), rng.choice(["Tidy", "owner", "Ёлка", "支付", "-", ""]));
    let steps = steps(&["One", "Two"][..rng.usize(..=2)])["steps"].take();
    let own = |request: &str, body| (request.replace('*', &format!("/tasks/{task}")), body);
    let (tool, mut arguments) = match rng.u8(..24) {
        0 => return ("task_create".into(), in_shop(json!({ "title": text, "stage": stage }))),
        1 | 2 => ("task_set_stage", json!({ "stage": stage, "stage_note": text })),
        3 => (
            "task_update",
            json!({ "next_step": text, "waiting_on": text, "expected_version": rng.bool().then_some(step) }),
        ),
        4 => ("task_update", json!({ "blocked_by": [other] })),
        5 => (
            "task_patch",
            json!({ "fields": { "blocked_by": null, "tracker_ref": text, "tracker_logged": rng.bool() } }),
        ),
        6 => ("report_add", json!({ "body": text, "progress": text })),
        7 => ("plan_set", json!({ "steps": steps })),
        8 => (
            "plan_step_update",
            json!({ "step": step, "status": rng.choice(["in_progress", "done"]), "conformance": "as planned" }),
        ),
        9 => ("plan_accept", json!({})),
        10 => ("review_steps_set", json!({ "steps": steps })),
        11 => ("comment_add", json!({ "body": text })),
        12 => ("comment_ack", json!({})),
        13 => ("task_bind_session", json!({})),
        14 => ("task_unbind_session", json!({})),
        15 => ("task_claim", json!({})),
        16 => ("question_ask", json!({ "question": text })),
        17 => {
            return (
                "doc_update".into(),
                in_shop(json!({ "doc": "spec", "body": text, "reason": "Edit", "base_version": step - 1 })),
            );
        }
        18 => {
            return (
                "decision_add".into(),
                in_shop(json!({ "text": text, "task": task, "supersedes": rng.bool().then_some(step) })),
            );
        }
        19 => return own("POST */comments", json!({ "body": text })),
        20 => return own("POST */plan/decision", json!({ "revision": step })),
        21 => {
            return own(
                "POST */review/decisions",
                json!([{ "step": 1, "revision": step, "verdict": "accept" }]),
            );
        }
        22 => return own("PUT */place", json!({ "stage": stage, "above": other })),
        _ => return own(if rng.bool() { "PUT */archived" } else { "DELETE */archived" }, Value::Null),
    };
    arguments["task"] = task.into();
    if let Some(session) = rng.choice([None, Some("Ada"), Some("Bo"), Some(DESKTOP)]).flatten() {
        arguments["session"] = session.into();
    }
    (tool.into(), arguments)
}

fn cards(server: &Server) -> Vec<Value> {
    let cards = server.get("/tasks?include_done=true")["items"].as_array().unwrap().clone();
    cards.into_iter().sorted_by_key(|card| card["id"].as_i64()).collect()
}

fn check_step(before: &Value, after: &Value, by_owner: bool) {
    let version = |card: &Value| card["version"].as_i64().unwrap();
    assert!(after["key"] == before["key"] && version(after) >= version(before));
    let fields = [
        "title",
        "stage",
        "stage_note",
        "waiting_on",
        "next_step",
        "tracker_ref",
        "tracker_logged",
        "priority",
    ];
    assert!(
        version(after) > version(before) || fields.iter().all(|field| before[field] == after[field]),
        "a change has a new version"
    );
    if before["stage"] != after["stage"] && !after["next_step"].is_null() && after["stage"] != "done" {
        assert_eq!(after["next_step_stale"], true, "a move makes the next step stale");
    }
    let accepted = |card: &Value| card["review"]["accepted"].as_u64().unwrap_or(0);
    assert!(by_owner || accepted(after) <= accepted(before), "no agent accepts a review step");
}

#[test]
fn any_sequence_of_use_cases_keeps_the_invariants() {
    for (run, config) in (0..).zip(["", "rules_mode = 'strict'", "require_tracker_log = true"]) {
        let (server, mut rng, mut kept) = (Server::shop(config), Rng::with_seed(seed() * 10 + run), 0);
        for number in 1..=300 {
            let (name, arguments) = any_step(&mut rng);
            println!("{run}.{number} {name} {arguments}");
            let (before, log) = (cards(&server), server.get("/activity?limit=1"));
            let is_kept = match name.split_once(' ') {
                Some((method, path)) => {
                    Some(server.api(method, path, arguments).status).inspect(|status| assert!(*status < 500))
                        < Some(300)
                }
                None => server
                    .try_call(&name, arguments)
                    .inspect_err(|error| _ = error.lacks("bug").lacks("database"))
                    .is_ok(),
            };
            let (after, is_logged) = (cards(&server), server.get("/activity?limit=1") != log);
            assert!(is_kept || !is_logged && after == before, "a refusal changes nothing");
            assert!(is_logged || after == before, "every change is logged");
            before
                .iter()
                .zip(&after)
                .for_each(|(before, after)| check_step(before, after, name.contains(' ')));
            assert!(
                server.get("/inbox").as_array().unwrap().iter().map(|row| &row["card"]["key"]).all_unique()
            );
            kept += usize::from(is_kept);
            if number % 25 == 0 {
                server.sandbox.check_invariants();
            }
        }
        assert!((100..290).contains(&kept), "{kept} steps were kept, so the mix tests too little");
    }
}
