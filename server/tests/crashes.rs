//! The server is killed at random moments under mixed load. `make test-crashes` does that 200 times.

use std::{
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
    time::Duration,
};

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// A write that holds `word` in something that search finds.
fn write(rng: &mut Rng, word: &str) -> (&'static str, Value) {
    let stage = rng.choice(["plan", "dev", "review", "test", "live", "done"]);
    match rng.u8(..8) {
        0 => (
            "task_create",
            in_shop(json!({ "title": word, "stage": stage, "blocked_by": [TASK], "session": "Worker" })),
        ),
        1 => ("report_add", json!({ "task": TASK, "body": word, "next_step": word })),
        2 => ("comment_add", json!({ "task": TASK, "body": word })),
        3 => ("decision_add", in_shop(json!({ "text": word }))),
        4 => (
            "doc_update",
            in_shop(
                json!({ "doc": word, "body": "Text. ".repeat(rng.usize(1..5000)), "reason": "Draft", "base_version": 0 }),
            ),
        ),
        5 => ("create_quick_handoff", json!({ "target_agent": "codex", "task": word, "board_task": TASK })),
        6 => ("task_set_stage", json!({ "task": TASK, "stage": stage })),
        _ => ("claim_handoff", json!({ "assigned_to": "codex" })),
    }
}

/// Returns the words of the writes that were answered.
fn load(server: &Server, mut rng: Rng, answers: &AtomicUsize) -> Vec<String> {
    let mut written = Vec::new();
    loop {
        let word = format!("w{:016x}", rng.u64(..));
        let (tool, arguments) = write(&mut rng, &word);
        let Some(answer) = server.call_if_alive(tool, &arguments) else { return written };
        answers.fetch_add(1, SeqCst);
        answer.unwrap();
        written.extend(arguments.to_string().contains(&word).then_some(word));
    }
}

#[test]
fn every_answered_write_survives_and_none_is_half_done() {
    let rounds = std::env::var("CRASHES").map_or(5, |rounds| rounds.parse().unwrap());
    let (mut server, mut rng, mut all) = (Server::shop(""), Rng::with_seed(seed()), Vec::new());
    for round in 0..rounds {
        let answers = AtomicUsize::new(0);
        let written: Vec<_> = thread::scope(|threads| {
            let clients =
                [(); 4].map(|()| rng.fork()).map(|rng| threads.spawn(|| load(&server, rng, &answers)));
            let enough = rng.usize(1..40);
            eventually(|| answers.load(SeqCst) >= enough);
            // This waits for nothing: it picks the moment.
            thread::sleep(Duration::from_micros(rng.u64(..10_000)));
            kill_process(Pid::from_child(&server.process), Signal::KILL).unwrap();
            clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
        });
        server.restart();

        server.sandbox.check_invariants();
        for word in &written {
            assert_eq!(
                server.get(&format!("/search?q={word}")).as_array().unwrap().len(),
                1,
                "{word} in round {round}"
            );
        }
        let task = server.task();
        let reports = server.sandbox.rows("SELECT body FROM report ORDER BY id DESC LIMIT 1");
        assert_eq!(
            task["next_step"].as_str(),
            reports.first().map(String::as_str),
            "a report is saved with its fields"
        );
        all.extend(written);
    }
    let stored = server.sandbox.rows("SELECT concat(title, body) FROM searchable").join(" ");
    let stored: std::collections::HashSet<_> =
        stored.match_indices('w').filter_map(|(at, _)| stored.get(at..at + 17)).collect();
    assert!(all.iter().all(|word| stored.contains(word.as_str())), "a later crash lost an earlier write");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_gives_a_clear_error_and_the_server_recovers() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let server = Server::shop("");
    server.on_task("task_get", json!({}));
    let leave_room = |current| {
        prlimit(Pid::from_child(&server.process).into(), Resource::Fsize, Rlimit { current, maximum: None })
            .unwrap()
    };
    leave_room(Some(0));
    for _ in 0..3 {
        server
            .refuse("report_add", json!({ "task": TASK, "body": "Lost?" }))
            .has("Nothing changed")
            .has("disk has room");
    }
    assert_eq!(server.task()["title"], "Checkout page");

    leave_room(None);
    server.on_task("report_add", json!({ "body": "Kept" }));
    assert_eq!(server.sandbox.rows("SELECT body FROM report"), ["Kept"]);
    server.sandbox.check_invariants();
}
