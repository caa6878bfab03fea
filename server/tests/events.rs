use crate::support::*;

#[test]
fn since_id_walks_the_log() {
    let server = Server::shop("");
    server.call("project_upsert", json!({ "slug": "other" }));

    let first = server.call("events_since", json!({ "limit": 2 }));
    assert!(first.has("#1 ").has("task.created").ends_with("There are more. Next: since_id=2"));
    assert!(
        server.call("events_since", json!({ "since_id": 2 })).lacks("#2 ").ends_with("\nNext: since_id=3")
    );
    assert_eq!(server.call("events_since", json!({ "since_id": 3 })), "No new events. Next: since_id=3");
    server.call("events_since", json!({ "project": "other" })).has("#3 ").lacks("acme-shop");
}

#[test]
fn a_cut_answer_goes_on_from_the_last_event_that_it_shows() {
    let server = Server::shop("");
    for number in 0..30 {
        server.on_task(
            "task_set_stage",
            json!({ "stage": (["review", "live"][number % 2]), "note": "n".repeat(2_000) }),
        );
    }
    let answer = server.call("events_since", json!({ "limit": 9_999 }));
    let shown = answer.matches("- #").count();
    assert!(shown < 32 && answer.ends_with(&format!("There are more. Next: since_id={shown}")));
}
