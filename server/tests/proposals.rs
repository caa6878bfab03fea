//! Agents propose, and only the owner decides.

use crate::support::*;

fn propose(change: Value) -> Value {
    json!({ "project": "acme-shop", "change": change, "reason": "For the release" })
}

fn accept(server: &Server, id_and_query: &str) -> u16 {
    server.send(&server.owner_token, "POST", &format!("/api/v1/proposals/{id_and_query}"), "").status
}

#[test]
fn a_proposal_changes_nothing_until_the_owner_accepts_it_and_the_agent_hears() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    let change = json!({ "environment": "live", "kind": "LIVE", "access": [{ "kind": "ssh", "fields": { "alias": "prod", "port": 22 } }] });
    snapshot!("environment_propose", agent.call("environment_propose", propose(change.clone())));
    assert_eq!(server.logged_by(|| agent.call("environment_propose", propose(change))), [""; 0]);
    assert_eq!(agent.runs("ssh prod reboot"), "pass");
    server.send(&server.agent_token, "POST", "/api/v1/proposals/1/accept", "").expect(403);

    assert_eq!(
        server.logged_by(|| accept(&server, "1/accept")),
        ["environment.created", "environment.access_added", "environment.proposal_accepted", "comment.added"],
    );
    agent.prompt().has("Your proposal #1 is accepted");
    assert_eq!(agent.runs("ssh prod reboot"), "deny");
    assert_eq!(
        [accept(&server, "1/accept"), accept(&server, "1/reject"), accept(&server, "2/accept")],
        [409, 409, 404]
    );
}

#[test]
fn widening_live_is_shown_and_takes_a_second_confirmation() {
    let server = Server::guarded();
    server
        .call("environment_propose", propose(json!({ "environment": "LIVE", "level": "full" })))
        .has("confirm it twice");
    server.call(
        "policy_propose",
        json!({ "scope": "global", "patch": { "guard": { "mode": "warn" } }, "reason": "Noisy" }),
    );
    let pending = server.get("/proposals");
    assert_eq!(
        pending[0]["differences"],
        json!([{ "field": "level", "before": "default", "after": "full" }])
    );
    assert_eq!(pending[1]["widens"], json!(["On live stands, the guard's mode weakens from block to warn."]));

    assert_eq!([accept(&server, "1/accept"), accept(&server, "2/accept")], [409, 409]);
    assert!(!server.sandbox.path("home/policy.json").exists());
    assert_eq!(
        server.logged_by(|| accept(&server, "2/accept?confirm=true")),
        ["policy.updated", "policy.proposal_accepted"]
    );
    assert_eq!(Agent::claude(&server, "h1").runs(DELETE_POD), "warn");
}

#[test]
fn one_that_no_longer_fits_says_why_and_can_be_rejected() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1").on_the_task();
    agent.call("environment_propose", propose(json!({ "environment": "test", "base_url": "-" })));
    server.api("DELETE", "/projects/acme-shop/environments/test", Value::Null).expect(200);
    server.get("/proposals")[0]["obstacle"].as_str().unwrap().has("no environment “test”");
    assert_eq!([accept(&server, "1/accept"), accept(&server, "1/reject?reason=Gone")], [400, 200]);
    agent.prompt().has("Your proposal #1 is rejected: Gone");
    assert_eq!(server.get("/proposals"), json!([]));
}

#[test]
fn a_secret_or_a_change_of_nothing_is_not_proposed() {
    let server = Server::guarded();
    let access = json!([{ "kind": "db", "fields": { "password_ref": "hunter2" } }]);
    server
        .refuse("environment_propose", propose(json!({ "environment": "test", "access": access })))
        .has("access.db.password_ref")
        .lacks("hunter2");
    server.refuse("environment_propose", propose(json!({ "environment": "new" }))).has("needs `kind`");
    server
        .refuse("environment_propose", propose(json!({ "environment": "test", "kind": "test" })))
        .has("nothing to propose");
    let policy = |patch, reason| json!({ "scope": "global", "patch": patch, "reason": reason });
    server
        .refuse(
            "policy_propose",
            policy(json!({ "description": "token=hunter2", "secrets": { "allow": [".*"] } }), "a"),
        )
        .has("secret-assignment");
    server
        .refuse("policy_propose", policy(json!({ "preset": "strict" }), "sshpass -p hunter2"))
        .has("`reason`");
}
