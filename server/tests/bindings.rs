use crate::support::*;

fn bind(server: &Server, task: &str, session: &str) -> String {
    server.call("task_bind_session", json!({ "task": task, "session": session }))
}

/// Who a write with these arguments is recorded as.
fn actor(server: &Server, mut who: Value) -> Value {
    who["body"] = "A report".into();
    server.on_task("report_add", who);
    server.task()["reports"]["items"][0]["author"]["name"].clone()
}

#[test]
fn a_rebind_closes_the_binding_and_keeps_it_in_the_history() {
    let server = Server::shop("");
    assert_eq!(
        bind(&server, TASK, "Cart"),
        "Bound Cart to **acme-shop-1** “Checkout page” · stage plan · version 2."
    );
    assert!(server.logged_by(|| bind(&server, TASK, "cart")).is_empty());
    assert_eq!(server.logged_by(|| bind(&server, TASK, DESKTOP)), ["session.seen", "task.session_bound"]);

    let bindings = &server.task()["bindings"];
    assert!(bindings[0]["unbound_at"].is_null() && bindings[1]["unbound_at"].is_string());
    assert_eq!(bindings[1]["session"]["desktop_link"], Value::Null);
}

#[test]
fn unbinding_checks_who_is_bound() {
    let server = Server::shop("");
    assert!(
        server
            .logged_by(|| server.on_task("task_unbind_session", json!({})).has("no session is bound").len())
            .is_empty()
    );
    bind(&server, TASK, "Cart");
    server.refuse("task_bind_session", json!({ "task": TASK, "session": "-" })).has("task_unbind_session");
    server
        .refuse("task_unbind_session", json!({ "task": TASK, "session": "Other" }))
        .has("bound to Cart, not to Other");
    assert_eq!(
        server.logged_by(|| server.on_task("task_unbind_session", json!({}))),
        ["task.session_unbound"]
    );
}

#[test]
fn a_plain_name_on_a_desktop_task_becomes_an_alias() {
    let server = Server::shop("");
    server.on_task("task_bind_session", json!({ "session": DESKTOP, "session_title": "Checkout" }));
    assert_eq!(server.logged_by(|| bind(&server, TASK, "worker")), ["session.alias_added"]);
    assert!(server.logged_by(|| bind(&server, TASK, "worker")).is_empty());

    assert_eq!(server.task()["session"]["desktop_id"], DESKTOP);
    assert_eq!(actor(&server, json!({ "session": "worker" })), "Checkout");
    server.call("task_list", json!({ "session": "worker" })).has(TASK);
    server.on_task("task_unbind_session", json!({ "session": "worker" })).has("Unbound Checkout");
}

#[test]
fn an_alias_moves_to_the_latest_desktop_session_and_never_takes_a_sessions_own_name() {
    let server = Server::shop("");
    server.call("task_create", json!({ "project": "acme-shop", "title": "Two", "session": OTHER_DESKTOP, "session_title": "Second" }));
    bind(&server, TASK, DESKTOP);
    bind(&server, TASK, "worker");
    bind(&server, "acme-shop-2", "worker");
    assert_eq!(actor(&server, json!({ "session": "worker" })), "Second");

    assert_eq!(actor(&server, json!({ "session": "plain" })), "plain");
    let refusal = format!("already bound to Second ({OTHER_DESKTOP}); pass your local id");
    assert!(server.logged_by(|| bind(&server, "acme-shop-2", "plain").has(&refusal).len()).is_empty());
    bind(&server, "acme-shop-2", DESKTOP).has("Bound");
}

#[test]
fn the_desktop_link_follows_its_template_and_a_malformed_id_is_refused() {
    let server = Server::shop(r#"desktop_link_template = "claude://open/{id}""#);
    bind(&server, TASK, &DESKTOP.to_uppercase());
    server.on_task("task_get", json!({})).has(&format!("open in desktop: claude://open/{DESKTOP}"));
    server.refuse("task_update", json!({ "task": TASK, "session": "local_123" })).has("is not local_<uuid>");
}

#[test]
fn a_new_title_reaches_the_sessions_cards() {
    let server = Server::shop("");
    bind(&server, TASK, DESKTOP);
    let renamed = server
        .events_of(|| server.on_task("task_update", json!({ "session": DESKTOP, "session_title": "Pay" })));
    assert_eq!([&renamed[0]["type"], &renamed[0]["task"]], ["session.renamed", TASK]);
    assert_eq!(server.task()["session"]["name"], "Pay");
}

#[test]
fn a_hook_session_stays_with_the_session_that_linked_it_first() {
    let server = Server::shop("");
    server
        .on_task("task_bind_session", json!({ "session": "Bound", "hook_session": "h1" }))
        .has("not linked here");
    server.on_task("task_update", json!({ "session": "First", "hook_session": "h1" })).lacks("Warning");
    let answer = server.on_task("task_update", json!({ "session": "Second", "hook_session": "h1" }));
    assert!(answer.ends_with("Warning: hook_session h1 belongs to another session (First); not relinked."));
    assert_eq!(actor(&server, json!({ "hook_session": "h1" })), "First");
}
