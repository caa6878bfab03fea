//! The policy's presets and layers, and what takes a second confirmation.

use crate::support::*;

fn text(server: &Server, environment: Option<&str>) -> String {
    server.call(
        "policy_get",
        json!({ "project": environment.map(|_| "acme-shop"), "environment": environment }),
    )
}

#[test]
fn each_preset_has_its_values() {
    let server = Server::start("");
    let presets = ["default", "strict", "trusted"].map(|preset| {
        server.set_policy("global", json!({ "preset": preset }));
        text(&server, None)
    });
    snapshot!("policy_presets", presets.join("\n\n"));
}

#[test]
fn a_later_layer_wins_and_lists_are_replaced_added_to_and_taken_from() {
    let server = Server::guarded();
    server.set_policy("global", json!({ "levels": { "test": { "default": "ask", "db": "none" } }, "secrets": { "disable": ["jwt", "sshpass"] } }));
    server.set_policy("acme-shop", json!({ "levels": { "test": { "default": "read" } }, "secrets": { "disable-": ["jwt", "curl-user"], "disable+": ["curl-user", "openai-key"] } }));
    server.set_policy("acme-shop/TEST", json!({ "guard": { "mode": "warn" } }));
    text(&server, Some("test"))
        .has("preset:default → global → project:acme-shop → environment:acme-shop/test")
        .has(r#"- levels.live.default = "read" (preset:default)"#)
        .has(r#"- levels.test.db = "none" (global)"#)
        .has(r#"- levels.test.default = "read" (project:acme-shop)"#)
        .has(r#"- secrets.disable = ["sshpass","openai-key"] (project:acme-shop)"#)
        .has(r#"- guard.mode = "warn" (environment:acme-shop/test)"#);
    server.set_policy("acme-shop", json!({ "levels": { "test": { "default": null } } }));
    text(&server, Some("test")).has(r#"- levels.test.default = "ask" (global)"#);
}

#[test]
fn a_layer_that_does_not_fit_the_schema_is_refused_by_its_path() {
    let server = Server::guarded();
    let refusals = [
        (
            json!({ "levels": { "live": { "default": "write" } } }),
            "`levels.live.default` must be one of none, read, ask, full",
        ),
        (json!({ "guard": { "modes": "off" } }), "Unknown key `guard.modes`"),
        (json!({ "secrets": { "test_secrets": { "live": true } } }), "`secrets.test_secrets.live`"),
        (json!({ "preset": "strict" }), "only in the global layer"),
        (json!({ "guard": { "disable": ["kubectl"] } }), "kubectl-change"),
        (json!({ "secrets": { "disable+": ["jwts"] } }), "`secrets.disable+` names no detector"),
        (json!({ "secrets": { "allow": ["a)|(b"] } }), "`secrets.allow` holds a broken regular expression"),
        (json!({ "secrets": { "allow": vec!["a"; 51] } }), "at most 50 items"),
        (
            json!({ "guard": { "patterns": [{ "id": "a", "change": "a".repeat(201) }] } }),
            "`guard.patterns[0].change`",
        ),
    ];
    for (patch, cause) in refusals {
        server
            .refuse("policy_propose", json!({ "scope": "acme-shop", "patch": patch, "reason": "a" }))
            .has(cause);
    }
}

#[test]
fn the_file_is_followed_as_people_save_it_and_its_last_good_text_stays() {
    let mut server = Server::guarded();
    let saved = "\u{feff}// Mine\r\n{ \"Preset\": \"STRICT\" }\r\n";
    let logged = server.logged_by(|| {
        server.sandbox.write("home/policy.json", saved);
        assert_eq!(Agent::claude(&server, "h1").runs("ssh prod"), "deny");
    });
    assert!(logged.iter().any(|event| event == "policy.updated"));
    server.set_policy("global", json!({ "handoffs": { "spawn": "deny" } }));
    server.sandbox.read("home/policy.json").has("// Mine").has("spawn");

    server.sandbox.write("home/policy.json", r#"{ "preset": "lax" }"#);
    text(&server, None).has(r#"preset = "strict""#).has("policy.json").has("`preset` must be one of");
    server.api("PATCH", "/policy", json!({ "preset": "strict" })).expect(409).text.has("Mend");

    server.kill();
    let ran = server.sandbox.run(&[]);
    assert_eq!(ran.code, 2);
    ran.stderr.has("policy.json").has("`preset` must be one of");
}

#[test]
fn a_broken_layer_in_the_database_is_skipped_and_listed() {
    let server = Server::guarded();
    server.sandbox.sql(r#"UPDATE project SET policy = '{"guard": {"mode": 3}}'"#);
    text(&server, Some("live"))
        .has(r#"guard.mode = "block""#)
        .has("Ignored, because it is broken: project:acme-shop");
    server.api("PUT", "/policy?scope=acme-shop", json!({ "text": "", "base": "" })).expect(409);
    server.api("PUT", "/policy?scope=acme-shop", json!({ "text": "" })).expect(200);
    text(&server, Some("live")).lacks("Ignored");
}

#[test]
fn only_what_widens_access_on_live_takes_a_confirmation() {
    let server = Server::guarded();
    let pattern = |change| json!({ "guard": { "patterns": [{ "id": "nuke", "change": change }] } });
    server.set_policy("global", pattern("nuke"));
    let of_test = "/policy?scope=acme-shop/test";
    let changes = [
        (LIVE, json!({ "level": "ask" }), "the level rises from read to ask"),
        (LIVE, json!({ "overrides": { "db": "full" } }), "the level for db rises from read to full"),
        (LIVE, json!({ "kind": "test" }), "On acme-shop/live, the level rises from read to full"),
        ("/policy", json!({ "preset": "trusted" }), "mode weakens from block to log"),
        ("/policy", pattern("other"), "the pattern nuke is removed or edited"),
        (
            "/policy?scope=acme-shop",
            json!({ "guard": { "disable+": ["git-push"] } }),
            "the rule git-push is disabled",
        ),
        ("/policy?scope=acme-shop/live", json!({ "guard": { "mode": "warn" } }), "On acme-shop/live"),
        (LIVE, json!({ "remove_access": [1] }), "the guard no longer knows acme-live"),
        (LIVE, json!({ "base_url": "https://www.acme.com" }), ""),
        (of_test, json!({ "guard": { "mode": "off" } }), ""),
        ("/policy", json!({ "levels": { "test": { "default": "none" } } }), ""),
        (LIVE, json!({ "level": "none" }), ""),
        (LIVE, json!({ "level": "read" }), ""),
    ];
    for (path, change, widening) in changes {
        let reply = server.api("PATCH", path, change);
        reply.expect(if widening.is_empty() { 200 } else { 409 }).text.has(widening);
    }
    server.call("project_upsert", json!({ "slug": "blog" }));
    let twin = json!({ "name": "mine", "kind": "test", "access": [{ "kind": "ssh", "fields": { "alias": "prod" } }] });
    server
        .api("POST", "/projects/blog/environments", twin)
        .expect(409)
        .text
        .has("the agents of blog are no longer kept from prod");
    server
        .api("PUT", "/policy", json!({ "text": r#"{ "guard": {}, "guard": {} }"# }))
        .expect(400)
        .text
        .has("twice");
    server.api("DELETE", LIVE, Value::Null).expect(409).text.has("unconfirmed");
    server
        .api(
            "POST",
            "/projects/acme-shop/environments",
            json!({ "name": "eu", "kind": "live", "level": "full" }),
        )
        .expect(409);
}

#[test]
fn a_project_lets_through_the_detectors_and_values_that_its_policy_names() {
    let server = Server::shop("");
    server.call("project_upsert", json!({ "slug": "blog" }));
    let key = format!("gh{}_a1B2c3D4e5F6g7H8i9J0", "p");
    server.set_policy(
        "acme-shop",
        json!({ "secrets": { "disable": ["github-token"], "allow": ["demo-\\d+"] } }),
    );
    server.call("report_add", json!({ "task": 1, "body": key }));
    server.refuse("task_create", json!({ "project": "blog", "title": key }));
    server.call("decision_add", json!({ "project": "acme-shop", "text": "Use password=DEMO-12" }));
    server.refuse("decision_add", json!({ "project": "acme-shop", "text": "Use password=demo-12x" }));
}

#[test]
fn the_schema_is_served_and_published() {
    let server = Server::start("");
    let served = server.request("GET", "/api/v1/policy.schema.json", &[], "").json();
    crate::reference::assert_current("policy.schema.json", &format!("{served:#}\n"));
}
