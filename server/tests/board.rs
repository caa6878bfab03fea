use crate::support::*;

fn keys(cards: &Value) -> Vec<String> {
    cards
        .as_array()
        .unwrap()
        .iter()
        .map(|card| card["key"].as_str().unwrap().replace("acme-shop-", ""))
        .collect()
}

fn order(server: &Server) -> String {
    let mut board: shared::Board = serde_json::from_value(server.get("/projects/acme-shop/board")).unwrap();
    board.cards.sort_by(shared::Card::board_order);
    keys(&json!(board.cards)).join(" ")
}

fn place(server: &Server, task: u8, above: Option<u8>, below: Option<u8>) -> Value {
    let [above, below] = [above, below].map(|task| task.map(|number| format!("acme-shop-{number}")));
    let place = json!({ "stage": "plan", "above": above, "below": below });
    server.api("PUT", &format!("/tasks/acme-shop-{task}/place"), place).expect(200).json()
}

#[test]
fn the_owners_order_holds_for_the_board_for_claims_and_for_newer_tasks() {
    let server = Server::shop("");
    (2..=4).for_each(|_| _ = server.create("Another"));
    place(&server, 4, None, Some(1));
    place(&server, 1, Some(2), Some(3));
    assert_eq!(order(&server), "4 2 1 3");
    place(&server, 2, Some(3), None);
    server.create("Newer");
    assert_eq!(order(&server), "4 1 3 2 5");
    server.call("task_claim", in_shop(json!({ "session": "worker" }))).has("acme-shop-4");
}

#[test]
fn a_card_takes_only_as_much_priority_as_its_place_needs() {
    let server = Server::shop("");
    server.call("task_create", in_shop(json!({ "title": "Urgent", "priority": 5 })));
    server.call("task_create", in_shop(json!({ "title": "Soon", "priority": 2 })));
    assert_eq!(place(&server, 1, Some(2), Some(3))["priority"], 2);
    assert_eq!(order(&server), "2 1 3");
    assert_eq!(place(&server, 2, Some(3), None)["priority"], 2);
    assert_eq!(order(&server), "1 3 2");
}

#[test]
fn an_archived_task_is_neither_listed_nor_claimed_until_it_is_restored_or_needs_the_owner() {
    let server = Server::shop("");
    let archive = || server.logged_by(|| server.api("PUT", "/tasks/1/archived", Value::Null));
    assert_eq!((archive(), archive()), (vec!["task.archived".to_owned()], vec![]));
    assert_eq!(order(&server), "");
    assert_eq!(keys(&server.get("/projects/acme-shop/archived-tasks")["items"]), ["1"]);
    server.call("task_list", in_shop(json!({}))).lacks(TASK);
    server
        .try_call("task_claim", in_shop(json!({ "session": "worker" })))
        .unwrap_or_else(|it| it)
        .lacks(TASK);

    server.api("DELETE", "/tasks/1/archived", Value::Null).expect(200);
    assert_eq!(order(&server), "1");
    archive();
    server.on_task("question_ask", json!({ "question": "Still wanted?" }));
    assert_eq!(order(&server), "1");
}

#[test]
fn a_task_that_was_done_long_ago_is_in_the_archive_and_can_come_back() {
    let server = Server::shop("");
    server.on_task("task_set_stage", json!({ "stage": "done" }));
    server.sandbox.sql("UPDATE task SET closed_at = '2020-01-01T00:00:00.000Z'");
    assert_eq!(keys(&server.get("/projects/acme-shop/archived-tasks")["items"]), ["1"]);
    server.api("DELETE", "/tasks/1/archived", Value::Null).expect(200);
    assert_eq!(order(&server), "1");
    assert_eq!(server.get("/projects/acme-shop/archived-tasks")["items"], json!([]));
}

#[test]
fn an_archived_project_leaves_the_whole_board_and_a_new_task_brings_it_back() {
    let server = Server::shop("");
    server.api("PUT", "/projects/acme-shop/archived", Value::Null).expect(200);
    assert_eq!(server.get("/board")["cards"], json!([]));
    server.create("More to do");
    assert_eq!(keys(&server.get("/board")["cards"]).len(), 2);
}

#[test]
fn insights_count_stages_by_day_and_time_stays_and_waits() {
    let server = Server::shop("");
    server.create("Stays in plan");
    server.on_task("task_update", json!({ "waiting_on": "owner" }));
    server.sandbox.sql(
        "UPDATE task SET moved_at = strftime('%FT%H:%M:%fZ', 'now', '-48 hours') WHERE id = 1;
         UPDATE task SET attention = json_set(attention, '$.waits_since', strftime('%FT%H:%M:%fZ', 'now', '-1 hour')) WHERE id = 1",
    );
    server.on_task("task_set_stage", json!({ "stage": "dev", "waiting_on": null }));

    let insights = server.get("/projects/acme-shop/insights?days=3");
    let held = |day: usize, stage: &str| insights["days"][day]["tasks"][stage].as_u64().unwrap_or(0);
    assert_eq!([held(1, "plan"), held(1, "dev"), held(2, "plan"), held(2, "dev")], [1, 0, 1, 1]);
    let minutes = |lengths: &Value| (lengths["median"].as_f64().unwrap() / 60.0).round();
    assert_eq!([minutes(&insights["stays"]["plan"]), minutes(&insights["waits"]["answer"])], [2880.0, 60.0]);
    assert_eq!(server.get("/projects/acme-shop/insights?days=9999")["days"].as_array().unwrap().len(), 366);
}

#[test]
fn the_digest_sums_up_what_agents_did_and_not_what_the_owner_did() {
    let server = Server::shop("");
    let since = server.get("/board")["as_of"].clone();
    server.create("New");
    server.on_task("task_set_stage", json!({ "stage": "dev" }));
    server.on_task("task_set_stage", json!({ "stage": "review" }));
    server.api("PATCH", "/tasks/2", json!({ "stage": "dev" })).expect(200);
    let digest = server.get(&format!("/digest?since={since}"));
    assert_eq!([&digest["created"], &digest["moved"]], [1, 1]);
    assert_eq!(
        digest["moves"],
        json!([{ "key": TASK, "title": "Checkout page", "from": "plan", "to": "review" }])
    );
}
