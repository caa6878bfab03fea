use itertools::Itertools;

use crate::support::*;

#[test]
fn an_update_carries_the_card_or_project_that_changed() {
    let server = Server::shop("");
    let mut stream = server.stream(None);
    assert_eq!(stream.next().unwrap()["from"], 2);

    server.on_task("task_update", json!({ "title": "New" }));
    let update = stream.next().unwrap();
    assert_eq!([&update["event"]["type"], &update["card"]["title"]], ["task.updated", "New"]);
    assert_eq!(update["sse_id"], 3);

    server.call("project_upsert", json!({ "slug": "acme-shop", "name": "Renamed" }));
    assert_eq!(stream.next().unwrap()["project"]["name"], "Renamed");
}

#[test]
fn a_replay_runs_into_the_live_events_with_no_gap_and_no_repeat() {
    let server = Server::shop("");
    (0..250).for_each(|_| _ = server.create("Before"));
    let stream = server.stream(Some(1));
    std::thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| (0..25).for_each(|_| _ = server.create("During")));
        }
        let ids =
            stream.skip(1).take(351).map(|update| update["event"]["id"].as_i64().unwrap()).collect_vec();
        assert_eq!(ids, (2..=352).collect_vec());
    });
}

#[test]
fn a_client_too_far_behind_or_from_another_database_is_told_to_resync() {
    let server = Server::shop("");
    server.sandbox.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)
         INSERT INTO event (at, actor, change) SELECT at, actor, change FROM n, event WHERE id = 1",
    );
    for last_seen in [2, 99_999] {
        let resync = server.stream(Some(last_seen)).nth(1).unwrap();
        assert_eq!(resync, json!({ "kind": "resync", "from": 1502, "sse_id": 1502 }));
    }
}

#[test]
fn a_client_that_reads_nothing_holds_up_no_writer() {
    let server = Server::shop("");
    let stalled = server.stream(None);
    // Each update is about 30 kB, so that these overflow every buffer on the way.
    let long = "😀".repeat(1_999);
    server.on_task(
        "task_update",
        json!({ "stage_note": long, "waiting_on": long, "branch": long, "doc_path": long }),
    );
    for number in 0..900 {
        server.on_task("task_update", json!({ "title": format!("Title {number}") }));
    }
    assert_eq!(stalled.skip(1).take(901).last().unwrap()["sse_id"], 903);
}
