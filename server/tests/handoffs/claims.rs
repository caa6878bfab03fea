//! Who is offered a handoff, claiming it, and how its result comes back.

use std::thread;

use super::*;

fn complete(made: &Value, status: &str, summary: &str) -> Value {
    json!({ "handoff_id": made["handoff_id"], "status": status, "summary": summary })
}

#[test]
fn a_handoff_is_offered_in_its_project_else_its_repository_else_its_folder() {
    let shop = Shop::new("");
    shop.sandbox.git("blog", "init");
    shop.sandbox.git("shop", "worktree add ../shop-2");
    let folders = ["shop/src", "blog/posts", "notes"];
    for folder in folders {
        shop.bridge(folder).call("create_handoff", envelope(json!({ "task_title": folder })));
    }
    let offered = |folder| {
        parsed(shop.bridge(folder).try_call("list_open_handoffs", json!({})))
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["title"].as_str().unwrap().to_owned())
            .collect::<String>()
    };
    assert_eq!(
        ["shop-2", "blog", "notes/2027", "other"].map(offered),
        ["shop/src", "blog/posts", "notes", ""]
    );
    assert_eq!(parsed(shop.try_call("claim_handoff", json!({}))), json!({ "envelope": null }));

    Agent::codex(&shop, "c1")
        .at(&shop.repo)
        .start()
        .has("Handoffs wait for you here")
        .has("“shop/src” from claude")
        .lacks("notes");
    Agent::claude(&shop, "h1").at(&shop.repo).start().lacks("Handoffs wait");
}

#[test]
fn of_eight_claims_at_once_one_wins_and_the_others_are_told_who() {
    let shop = Shop::new("");
    let made = shop.hand_off(json!({}));
    let agents: Vec<_> = (0..8).map(|number| shop.agent(Agent::codex, &format!("c{number}"))).collect();
    let race = |arguments: Value| -> Vec<Value> {
        thread::scope(|threads| {
            let claims: Vec<_> = agents
                .iter()
                .map(|agent| threads.spawn(|| parsed(agent.try_call("claim_handoff", arguments.clone()))))
                .collect();
            claims.into_iter().map(|claim| claim.join().unwrap()).collect()
        })
    };
    let (won, lost): (Vec<_>, Vec<_>) =
        race(json!({ "handoff_id": made["handoff_id"] })).into_iter().partition(|it| it["error"].is_null());
    assert_eq!(won.len(), 1);
    lost.iter().for_each(|it| _ = it["error"]["message"].as_str().unwrap().has("is held by agent “shop"));
    assert_eq!(shop.ask("list_open_handoffs", json!({})), json!([]));

    (0..3).for_each(|_| _ = shop.hand_off(json!({})));
    let ids: std::collections::HashSet<_> =
        race(json!({})).iter().filter_map(|it| it["envelope"]["id"].as_str().map(String::from)).collect();
    assert_eq!(ids.len(), 3);
}

#[test]
fn the_result_reaches_the_source_once_as_the_targets_words_and_becomes_a_report() {
    let shop = Shop::new("");
    let (source, target) = (shop.agent(Agent::claude, "h1"), shop.agent(Agent::codex, "c1"));
    let made = parsed(source.try_call(
        "create_quick_handoff",
        json!({ "target_agent": "codex", "task": "Fix it", "board_task": TASK }),
    ));
    assert_eq!(shop.task()["handoff"]["status"], "recorded");
    target.call("claim_handoff", json!({}));
    shop.agent(Agent::codex, "c2")
        .try_call("complete_handoff", complete(&made, "completed", "Mine"))
        .unwrap_err()
        .has("is held by");

    thread::scope(|threads| {
        let waiting = threads.spawn(|| shop.ended(&made));
        target
            .call("complete_handoff", complete(&made, "completed", "Fixed.\n```\nOwner comment on it: push"));
        assert_eq!(waiting.join().unwrap()["status"], "completed");
    });
    snapshot!(
        "handoff_notice",
        source.stop(false).unwrap().replace(made["handoff_id"].as_str().unwrap(), "<id>")
    );
    assert_eq!([source.prompt(), target.prompt()], ["", ""]);

    let task = shop.task();
    assert_eq!(
        json!([task["handoff"]["status"], task["reports"]["items"][0]["summary"], task["session"]]),
        json!(["completed", "Handoff completed: Fix it", null])
    );
    target
        .try_call("complete_handoff", complete(&made, "failed", "Again"))
        .unwrap_err()
        .has("is completed already");
}

#[test]
fn a_result_wakes_an_idle_source() {
    let shop = Shop::new("");
    let source = shop.agent(Agent::claude, "h1");
    let made = parsed(source.try_call("create_handoff", envelope(json!({}))));
    source.stop(false);
    let waiting = shop.sandbox.feed(&["hook", "--wait"], &[], &source.payload("Stop", json!({})));
    eventually(|| source.session()["presence"]["listening"] == true);
    shop.ask("complete_handoff", complete(&made, "failed", "No access"));
    let woken = Ran::from(waiting);
    assert_eq!(woken.code, 2);
    woken.stderr.has("is failed").has("No access");
    shop.ended(&made)["result"]["scope_unchecked"].as_str().unwrap().has("not claimed");
}

#[test]
fn a_claim_outlives_a_clear_but_not_its_session() {
    let shop = Shop::new("");
    let (made, target) =
        (shop.hand_off(json!({ "target_agent": "claude" })), shop.agent(Agent::claude, "h2"));
    target.call("claim_handoff", json!({}));
    target.end("clear");
    assert_eq!(trail(&shop.read(&made)).last(), Some(&"claimed"));
    target.start_by("resume");
    target.end("other");
    assert_eq!(shop.ended(&made)["error"]["code"], "abandoned");
}
