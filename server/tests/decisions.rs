use crate::support::*;

fn decision(mut arguments: Value) -> Value {
    arguments["project"] = "acme-shop".into();
    arguments
}

#[test]
fn a_superseded_decision_is_listed_only_on_request() {
    let server = Server::shop("");
    server.call("decision_add", decision(json!({ "text": "Use SMS" })));
    let answer = server
        .call("decision_add", decision(json!({ "text": "Use an app", "task": TASK, "supersedes": "#1" })));
    assert_eq!(answer, "Decision #2 recorded for **acme-shop-1**. It supersedes #1.");
    server.call(
        "decision_add",
        decision(json!({ "text": "Euros only", "decided_by": "Finance", "source": "a call" })),
    );

    snapshot!("decision_list", server.call("decision_list", decision(json!({ "include_superseded": true }))));
    server.call("decision_list", decision(json!({}))).lacks("SMS");
    server.call("decision_list", decision(json!({ "task": TASK }))).has("an app").lacks("Euros");
    server.call("decision_list", decision(json!({ "limit": 1 }))).has("Euros").has("offset=1");

    server
        .refuse("decision_add", decision(json!({ "text": "Again", "supersedes": 1 })))
        .has("already superseded by #2");
    server
        .refuse("decision_add", decision(json!({ "text": "Itself", "supersedes": 4 })))
        .has("does not have");
}

#[test]
fn what_a_decision_names_must_be_in_its_project() {
    let server = Server::shop("");
    server.on_task("report_add", json!({ "body": "Found it" }));
    server.call("decision_add", decision(json!({ "text": "First" })));
    for source in [
        "report:1",
        "Report:1 the analysis",
        "event:2",
        "message:abc",
        "https://a.example",
        "report: by phone",
    ] {
        server.call("decision_add", decision(json!({ "text": "x", "source": source })));
    }
    for source in ["report:2", "event:999", "comment:1", "report:x"] {
        server.refuse("decision_add", decision(json!({ "text": "x", "source": source }))).has("has no such");
    }

    server.call("project_upsert", json!({ "slug": "other" }));
    for (argument, value) in [("source", json!("report:1")), ("task", json!(TASK)), ("supersedes", json!(1))]
    {
        server
            .refuse("decision_add", json!({ "project": "other", "text": "x", argument: value }))
            .has("other");
    }
}

#[test]
fn a_snapshot_shows_the_ten_newest() {
    let server = Server::shop("");
    for number in 1..=11 {
        server.call("decision_add", decision(json!({ "text": format!("Rule {number}.") })));
    }
    server
        .call("project_snapshot", decision(json!({})))
        .has("Rule 2.")
        .lacks("Rule 1.")
        .has("decision_list has older");
}
