use crate::support::*;

fn note(title: &str, more: Value) -> Value {
    let mut note = in_shop(
        json!({ "scope": "project", "kind": "project", "title": title, "body": "First line\nSecond line" }),
    );
    note.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    note
}

fn with_note() -> Server {
    let server = Server::shop("");
    let first = note(
        "The payment webhook retries",
        json!({ "tags": "billing, flaky", "source": "a call", "review_at": "2020-01-31" }),
    );
    assert_eq!(
        server.logged_by(|| server.call("memory_add", first).has("Added note #1 v1").len()),
        ["memory.added"]
    );
    server
}

#[test]
fn a_title_that_shares_a_word_lists_the_candidates_and_writes_nothing() {
    let server = with_note();
    server.call("memory_add", note("The cart is slow", json!({}))).has("Added note #2");
    let logged = server.logged_by(|| {
        snapshot!(
            "memory_candidates",
            server.call("memory_add", note("Retrying payment webhooks of a cart", json!({})))
        );
        server
            .call("memory_add", note("Retrying payment webhooks", json!({ "op": "noop" })))
            .has("Nothing was written");
    });
    assert!(logged.is_empty());

    (0..7).for_each(|n| _ = server.call("memory_add", note(&format!("Cart {n}"), json!({ "op": "add" }))));
    assert_eq!(server.call("memory_add", note("Cart", json!({}))).matches("- #").count(), 5);
}

#[test]
fn candidates_are_of_the_same_scope_project_and_role() {
    let server = with_note();
    server.call("project_upsert", json!({ "slug": "other" }));
    let scopes = [
        json!({ "project": "other" }),
        json!({ "scope": "global" }),
        json!({ "scope": "role", "role": "Reviewer" }),
        json!({ "scope": "role", "role": "tester" }),
    ];
    for scope in scopes {
        server.call("memory_add", note("Payment webhook", scope.clone())).has("Added");
        assert_eq!(server.call("memory_add", note("Payment webhook", scope)).matches("- #").count(), 1);
    }
    server.refuse("memory_add", note("A", json!({ "scope": "role" }))).has("needs `role`");
    server.refuse("memory_add", note("A", json!({ "project": null }))).has("needs `project`");
    server.refuse("memory_add", note("A", json!({ "op": "supersede", "target": 2 }))).has("another scope");
}

#[test]
fn adding_beside_a_strong_match_takes_force() {
    let server = with_note();
    let add = |title, force_new: bool| {
        server.try_call("memory_add", note(title, json!({ "op": "add", "force_new": force_new })))
    };
    // Three of five stems are shared, and then three of six.
    add("Payment webhook retried twice nightly", false)
        .unwrap_err()
        .has("similarity 0.60 (strong match)")
        .has("force_new");
    add("Payment webhook retried on all old cards", false).unwrap().has("Added note #2");
    add("Payment webhook retried twice nightly", true).unwrap().has("Added note #3");

    add("Повторы платежей", false).unwrap();
    add("Повтор для платежа", false).unwrap_err().has("1.00");
    add("支付重试策略", false).unwrap();
    add("支付重试", false).unwrap_err().has("0.60");
}

#[test]
fn an_update_needs_the_current_version() {
    let server = with_note();
    let rewrite = |base: Option<u32>| {
        note("Webhooks", json!({ "op": "update", "target": 1, "base_version": base, "body": "Rewritten" }))
    };
    server.refuse("memory_add", rewrite(None)).has("base_version");
    assert_eq!(server.logged_by(|| server.call("memory_add", rewrite(Some(1)))), ["memory.updated"]);
    server.refuse("memory_add", rewrite(Some(1))).has("is at version 2");
    server
        .refuse("memory_update", json!({ "id": 1, "base_version": 1, "body": "Mine" }))
        .has("“Webhooks”")
        .has("Rewritten");
    server.call("memory_get", json!({ "id": 1 })).has("Tags: billing, flaky").has("Review on");

    server
        .call("memory_update", json!({ "id": "#1", "base_version": 2, "tags": "-", "review_at": "-" }))
        .has("v3");
    server.call("memory_get", json!({ "id": 1 })).has("Rewritten").lacks("Tags").lacks("Review on");
    assert!(
        server
            .logged_by(
                || server.call("memory_update", json!({ "id": 1, "base_version": 3, "body": "Rewritten" }))
            )
            .is_empty()
    );
}

#[test]
fn a_superseded_note_stays_readable_and_cannot_be_changed() {
    let server = with_note();
    let supersede =
        |target| note("Payment webhooks do not retry", json!({ "op": "supersede", "target": target }));
    server.refuse("memory_add", supersede(2)).has("no note #2");
    server.call("memory_add", supersede(1)).has("Added note #2").has("supersedes #1");
    server.call("memory_get", json!({ "id": 1 })).has("superseded by #2").lacks("(due");
    server
        .refuse("memory_update", json!({ "id": 1, "base_version": 1, "body": "a" }))
        .has("superseded by #2");
    server.refuse("memory_add", supersede(1)).has("superseded by #2");
    server.call("memory_add", note("Payment", json!({}))).has("- #2").lacks("- #1");
    server.call("memory_search", json!({ "query": "webhook" })).has("note #2").lacks("note #1");
}

#[test]
fn an_agents_reading_counts_and_the_boards_does_not() {
    let server = with_note();
    assert_eq!(server.get("/notes/1")["last_read_at"], Value::Null);
    assert!(server.logged_by(|| server.call("memory_get", json!({ "id": 1 }))).is_empty());
    snapshot!("memory_get", server.call("memory_get", json!({ "id": 1 })));
    let due = server.get("/notes?project=acme-shop&due=true")["items"][0].take();
    assert!(
        due["read_count"] == 2
            && due["version"] == 1
            && due["last_read_at"].is_string()
            && due["is_due"] == true
    );
}

#[test]
fn a_review_date_is_read_as_people_type_it_unless_it_could_be_two() {
    let server = with_note();
    let set = |day: &str| {
        let base = server.get("/notes/1")["version"].take();
        server.try_call("memory_update", json!({ "id": 1, "base_version": base, "review_at": day }))
    };
    for day in [
        "2099-03-21",
        "2099/3/21",
        "21.03.2099",
        "21/03/2099",
        "3/21/2099",
        "21 March 2099",
        "mar 21, 2099",
        "2099-03-21T10:00:00Z",
    ] {
        set("-").unwrap();
        set(day).unwrap();
        assert_eq!(server.get("/notes/1")["review_at"], "2099-03-21", "{day}");
    }
    assert_eq!(server.get("/notes/1")["is_due"], false);
    set("01/02/2099").unwrap_err().has("the day or the month first");
    set("2099-02-30").unwrap_err().has("is no date");
}
