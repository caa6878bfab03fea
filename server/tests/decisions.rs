use crate::support::*;

#[test]
fn a_superseded_decision_is_listed_only_on_request() {
    let server = Server::shop("");
    server.call("decision_add", in_shop(json!({ "text": "Use SMS" })));
    let answer = server
        .call("decision_add", in_shop(json!({ "text": "Use an app", "task": TASK, "supersedes": "#1" })));
    assert_eq!(answer, "Decision #2 recorded for **acme-shop-1**. It supersedes #1.");
    server.call(
        "decision_add",
        in_shop(json!({ "text": "Euros only", "decided_by": "Finance", "source": "a call" })),
    );

    snapshot!("decision_list", server.call("decision_list", in_shop(json!({ "include_superseded": true }))));
    server.call("decision_list", in_shop(json!({}))).lacks("SMS");
    server.call("decision_list", in_shop(json!({ "task": TASK }))).has("an app").lacks("Euros");
    server.call("decision_list", in_shop(json!({ "limit": 1 }))).has("Euros").has("offset=1");

    server
        .refuse("decision_add", in_shop(json!({ "text": "Again", "supersedes": 1 })))
        .has("already superseded by #2");
    server.refuse("decision_add", in_shop(json!({ "text": "Itself", "supersedes": 4 }))).has("does not have");
}

#[test]
fn what_a_decision_names_must_be_in_its_project() {
    let server = Server::shop("");
    server.on_task("report_add", json!({ "body": "Found it" }));
    server.call("decision_add", in_shop(json!({ "text": "First" })));
    for source in [
        "report:1",
        "Report:1 the analysis",
        "event:2",
        "message:abc",
        "https://a.example",
        "report: by phone",
    ] {
        server.call("decision_add", in_shop(json!({ "text": "x", "source": source })));
    }
    for source in ["report:2", "event:999", "comment:1", "report:x"] {
        server.refuse("decision_add", in_shop(json!({ "text": "x", "source": source }))).has("has no such");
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
        server.call("decision_add", in_shop(json!({ "text": format!("Rule {number}.") })));
    }
    server
        .call("project_snapshot", in_shop(json!({})))
        .has("Rule 2.")
        .lacks("Rule 1.")
        .has("decision_list has older");
}

#[test]
fn a_query_puts_the_best_matches_first_and_keeps_to_the_other_filters() {
    let server = Server::shop("");
    let add = |arguments| server.call("decision_add", in_shop(arguments));
    add(json!({ "text": "Refunds by card" }));
    add(
        json!({ "text": "A refund goes back to the card that paid, whatever else the customer may ask of us", "task": TASK }),
    );
    add(json!({ "text": "Refund a refund", "supersedes": 1 }));
    add(json!({ "text": "Euros only" }));
    let ids = |arguments| {
        let listed = server.call("decision_list", in_shop(arguments));
        listed.lines().filter_map(|line| line.strip_prefix("- #")?.get(..1)).collect::<String>()
    };
    assert_eq!(ids(json!({ "query": "refunding" })), "32");
    assert_eq!(ids(json!({ "query": "refund card", "include_superseded": true })), "12");
    assert_eq!(ids(json!({ "query": "refund", "task": TASK })), "2");
    assert_eq!(ids(json!({ "query": "refund", "offset": 1 })), "2");
    server.call("decision_list", in_shop(json!({ "query": "\"" }))).has("No decision holds");
}
