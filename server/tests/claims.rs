use std::{sync::Mutex, thread};

use crate::support::*;

fn key(number: usize) -> String {
    format!("acme-shop-{number}")
}

fn claimed(answer: &str) -> Option<&str> {
    answer.strip_prefix("Claimed **")?.split("**").next()
}

#[test]
fn eight_agents_take_each_of_twenty_tasks_once_and_only_after_its_blockers() {
    let server = Server::shop("");
    let blockers = |number: usize| {
        [number / 2, number / 5].into_iter().filter(|it| *it > 0).map(key).collect::<Vec<_>>()
    };
    for number in 2..=20 {
        server.call(
            "task_create",
            in_shop(json!({ "title": "Work", "blocked_by": blockers(number), "priority": number % 3 })),
        );
    }
    let (taken, finished) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
    let work = |agent: usize| {
        eventually(|| {
            let answer = server.call("task_claim", in_shop(json!({ "session": format!("Agent {agent}") })));
            if let Some(task) = claimed(&answer) {
                let number = task.rsplit('-').next().unwrap().parse().unwrap();
                assert!(
                    blockers(number).iter().all(|blocker| finished.lock().unwrap().contains(blocker)),
                    "{task}"
                );
                taken.lock().unwrap().push(number);
                finished.lock().unwrap().push(task.to_owned());
                server.call("task_set_stage", json!({ "task": task, "stage": "done" }));
            }
            finished.lock().unwrap().len() >= 20
        });
    };
    thread::scope(|threads| (0..8).for_each(|agent| _ = threads.spawn(move || work(agent))));
    let mut taken = taken.into_inner().unwrap();
    taken.sort_unstable();
    assert_eq!(taken, Vec::from_iter(1..=20));
}

#[test]
fn of_eight_claims_one_wins_and_the_others_learn_who_holds_it() {
    let server = Server::shop("");
    let claim = |agent: usize| {
        server.try_call("task_claim", json!({ "task": TASK, "session": format!("Agent {agent}") }))
    };
    let answers = thread::scope(|threads| {
        [0, 1, 2, 3, 4, 5, 6, 7].map(|agent| threads.spawn(move || claim(agent))).map(|it| it.join().unwrap())
    });
    let winner = answers.iter().position(Result::is_ok).unwrap();
    let refusals: Vec<_> = answers.into_iter().chain([claim(8)]).filter_map(Result::err).collect();
    assert_eq!(refusals.iter().filter(|it| it.contains(&format!("is held by Agent {winner}"))).count(), 8);
    claim(winner).unwrap().has("# acme-shop-1 “");
    server.refuse("task_claim", json!({ "task": TASK })).has("Pass `session`");
}

#[test]
fn the_highest_priority_goes_first_and_a_dead_sessions_task_is_free_again() {
    let server = Server::shop("");
    server.call(
        "task_create",
        in_shop(json!({ "title": "Urgent", "priority": 5, "description": "The brief" })),
    );
    let [first, second] = ["h1", "h2"].map(|id| Agent::claude(&server, id));
    first.start();
    second.start();
    first.call("task_claim", in_shop(json!({}))).has("Claimed **acme-shop-2**").has("The brief");
    second.call("task_claim", in_shop(json!({}))).has("Claimed **acme-shop-1**");
    second.call("task_claim", in_shop(json!({}))).has("No task is ready");
    first.end("clear");
    second.call("task_claim", in_shop(json!({}))).has("Claimed **acme-shop-2**");
}

#[test]
fn a_blocker_of_another_project_warns_on_a_move_and_its_end_is_told() {
    let server = Server::shop("");
    server.call("project_upsert", json!({ "slug": "api" }));
    server.call("task_create", json!({ "project": "api", "title": "Endpoint" }));
    server.on_task("task_patch", json!({ "fields": { "blocked_by": "API-1" } })).has("Changed: blocked_by");
    server.refuse("task_claim", json!({ "task": TASK, "session": "A" })).has("is blocked by api-1");
    let agent = Agent::claude(&server, "h1");
    agent.start();
    agent.call("task_set_stage", json!({ "task": TASK, "stage": "dev" })).has("is still blocked by api-1");

    server.call("task_set_stage", json!({ "task": "api-1", "stage": "done" }));
    agent.prompt().has("api-1 is done, and acme-shop-1 is no longer blocked");
    server.on_task("task_get", json!({})).has("blocked by: api-1 (done)");
    server.call("task_set_stage", json!({ "task": "api-1", "stage": "dev" }));
    server.call("task_list", in_shop(json!({}))).has("blocked by: api-1");
    server.on_task("task_patch", json!({ "fields": { "blocked_by": null } }));
    server.on_task("task_get", json!({})).lacks("blocked by");
}

#[test]
fn a_cycle_is_refused_and_shown() {
    let server = Server::shop("");
    (1..=2).for_each(|number| {
        _ = server.call("task_create", in_shop(json!({ "title": "Next", "blocked_by": [key(number)] })))
    });
    let block = |keys: Value| server.refuse("task_update", json!({ "task": TASK, "blocked_by": keys }));
    block(json!([key(3)])).has("acme-shop-1 → acme-shop-3 → acme-shop-2 → acme-shop-1.");
    block(json!([TASK])).has("acme-shop-1 → acme-shop-1.");
    block(json!([key(9)])).has("Unknown task");
    assert_eq!(server.task()["blocked_by"], Value::Null);
}

#[test]
fn assigning_binds_a_session_and_sends_it_the_brief() {
    let server = Server::shop("");
    server.call("project_upsert", json!({ "slug": "acme-shop", "repo_path": "/srv/it's $(here)" }));
    server.on_task("task_update", json!({ "description": "Pay by card" }));
    let agent = Agent::claude(&server, "h1");
    agent.start();
    server
        .api("POST", &format!("/tasks/{TASK}/assign"), json!({ "session": agent.session()["id"] }))
        .expect(200);
    assert!(agent.has_the_task());
    agent.prompt().has("Work on acme-shop-1").has("> Pay by card");

    let commands = server.get(&format!("/tasks/{TASK}/start-commands"));
    let words = shlex::split(commands[1]["command"].as_str().unwrap()).unwrap();
    assert_eq!(words[..4], ["cd", "/srv/it's $(here)", "&&", "codex"]);
}
