//! Environments, their access entries, and test secrets.

use crate::support::*;

const ALL: &str = "/projects/acme-shop/environments";
const TEST: &str = "/projects/acme-shop/environments/test";

fn text(server: &Server) -> String {
    server.call("environments_get", json!({ "project": "acme-shop" }))
}

fn entry(kind: &str, fields: Value) -> Value {
    json!({ "access": [{ "kind": kind, "fields": fields }] })
}

#[test]
fn agents_read_each_stand_with_its_level_and_where_that_comes_from() {
    let server = Server::shop("");
    text(&server).has("unguarded");
    server.add_stands();
    server.set_policy("acme-shop", json!({ "levels": { "test": { "db": "ask" } } }));
    let change = json!({ "notes": "Reset nightly.\n```", "login_state_path": "~/.auth/test.json", "overrides": { "ssh": "read" } });
    server.api("PATCH", TEST, change).expect(200);
    snapshot!("environments_get", text(&server));
    assert_eq!(server.resource("relaybay://project/acme-shop/environments"), text(&server));
}

#[test]
fn only_the_owner_writes_and_each_change_is_an_event() {
    let server = Server::guarded();
    for (method, path) in [("POST", ALL), ("PATCH", LIVE), ("DELETE", LIVE), ("PATCH", "/policy")] {
        server.send(&server.agent_token, method, &format!("/api/v1{path}"), "{}").expect(403);
    }
    let change = json!({
        "name": "Staging",
        "base_url": "",
        "remove_access": [1],
        "access": [{ "id": 2, "kind": "ssh", "fields": { "alias": "web-2" } }, { "kind": "logs", "fields": { "url": "https://logs.acme.com" } }],
    });
    assert_eq!(
        server.logged_by(|| server.api("PATCH", TEST, change)),
        ["updated", "access_updated", "access_added", "access_removed"]
            .map(|kind| format!("environment.{kind}")),
    );
    assert_eq!(
        server.logged_by(|| server.api("PATCH", &format!("{ALL}/STAGING"), json!({ "kind": "test" }))),
        [""; 0]
    );
    assert_eq!(
        server.logged_by(|| server.api("DELETE", &format!("{ALL}/staging"), Value::Null)),
        ["environment.deleted"]
    );
}

#[test]
fn what_a_stand_cannot_hold_is_refused_with_the_way_out() {
    let server = Server::guarded();
    server.api("POST", ALL, json!({ "name": "LIVE", "kind": "test" })).expect(409).text.has("already");
    let refusals = [
        (json!({ "base_url": "shop.acme.com" }), "http://"),
        (json!({ "name": "x".repeat(61) }), "limit is 60"),
        (entry("ssh", json!({ "hostname": "a" })), "Use alias, host"),
        (entry("logs", json!({ "url": "javascript:alert(1)" })), "http://"),
        (entry("db", json!({ "host": " " })), "no fields"),
        (entry("db", json!({ "password_ref": "hunter2" })), "secret-field-name"),
        (entry("other", json!({ "apikey": "hunter2" })), "secret-field-name"),
        (entry("db", json!({ "user": "app:hunter2" })), "user-password"),
        (json!({ "base_url": "https://app:hunter2@shop.acme.com" }), "url-credentials"),
        (json!({ "notes": "mysql -phunter2" }), "mysql-password"),
    ];
    for (change, cause) in refusals {
        server.api("PATCH", TEST, change).expect(400).text.has(cause).lacks("hunter2");
    }
    let references =
        json!({ "token": "vault://kv/a", "key": "~/.ssh/a", "secret": "APP_SECRET", "keyspace": "shop" });
    server.api("PATCH", TEST, entry("other", references)).expect(200);
    server.log().lacks("hunter2");
}

#[test]
fn sign_in_is_on_by_default_and_never_on_live() {
    let server = Server::guarded();
    let stands = server.api("PATCH", LIVE, json!({ "sign_in_allowed": true })).json()["stands"].take();
    assert_eq!([&stands[0]["sign_in_allowed"], &stands[1]["sign_in_allowed"]], [true, false]);
}

#[test]
fn a_test_secret_is_the_owners_to_enter_and_stays_masked_unless_the_policy_exposes_it() {
    let server = Server::guarded();
    let secret = entry("other", json!({ "user": "demo", "password": { "value": "hunter2", "test": true } }));
    server.api("PATCH", TEST, secret.clone()).expect(400).text.has("secrets.test_secrets").lacks("hunter2");
    server.set_policy("global", json!({ "secrets": { "test_secrets": { "test": true } } }));
    server.api("PATCH", LIVE, secret.clone()).expect(400);
    let mut proposed = secret.clone();
    proposed["environment"] = "test".into();
    server
        .refuse("environment_propose", json!({ "project": "acme-shop", "change": proposed, "reason": "a" }))
        .has("Only the owner")
        .lacks("hunter2");

    server.api("PATCH", TEST, secret).expect(200).text.lacks("hunter2");
    text(&server).has("password: •••• (test secret)").lacks("hunter2");
    server.api("PATCH", TEST, json!({ "kind": "live" })).expect(409).text.has("test secrets");

    let edited = json!({ "access": [{ "id": 3, "kind": "other", "fields": { "user": "qa", "password": { "test": true } } }] });
    server.api("PATCH", TEST, edited).expect(200);
    server.set_policy("acme-shop", json!({ "secrets": { "expose_test_secrets_to_agents": true } }));
    text(&server).has("password: hunter2 (test secret) · user: qa");
    for path in [ALL, "/activity"] {
        server.get(path).to_string().lacks("hunter2");
    }
    server.set_policy("global", json!({ "secrets": null }));
    text(&server).lacks("hunter2");
}
