//! Runs: who may start one, the queue, and every way in which one ends.

use super::*;

/// Stays until it is ended, with a child that ignores SIGTERM.
const LINGERS: &str =
    "(trap '' TERM; exec sleep 600) & echo $! > $ROOT/child.tmp; mv $ROOT/child.tmp $ROOT/child; wait";

fn prints(events: &[Value]) -> String {
    format!("cat <<'E'\n{}\nE", events.iter().map(Value::to_string).collect::<Vec<_>>().join("\n"))
}

/// Without waiting for it.
fn run(shop: &Shop) -> Value {
    let made = shop.hand_off(json!({}));
    shop.act(&made, "run").expect(200);
    made
}

fn child_of_the_run(shop: &Shop) -> String {
    eventually(|| shop.sandbox.path("child").exists());
    let pid = shop.sandbox.read("child");
    std::fs::remove_file(shop.sandbox.path("child")).unwrap();
    pid.trim().into()
}

fn is_gone(pid: &str) -> bool {
    let state = Ran::from(std::process::Command::new("ps").args(["-o", "stat=", "-p", pid])).stdout;
    state.is_empty() || state.starts_with('Z')
}

#[test]
fn a_run_records_its_tokens_cost_and_last_words_and_masks_its_output() {
    let shop = Shop::new("");
    let key = format!("gh{}_a1B2c3D4e5F6g7H8i9J0", "p");
    let usage = json!({ "opus": { "inputTokens": 10, "cacheReadInputTokens": 90, "outputTokens": 5 }, "haiku": { "inputTokens": 1, "outputTokens": 1 } });
    let events = [
        json!({ "type": "assistant", "message": { "content": [{ "type": "tool_use", "name": "Bash", "input": { "command": "git diff" } }] } }),
        json!({ "type": "result", "subtype": "success", "result": format!("Found {key}"), "total_cost_usd": 0.25, "modelUsage": usage }),
    ];
    shop.client("claude", &format!("{}\nprintf -- '-----BEGIN RSA PRIVATE %s-----\\nMIIE\\n-----END RSA PRIVATE KEY-----\\nafter\\n' KEY >&2", prints(&events)));
    let made =
        shop.hand_off(json!({ "target_agent": "claude", "execution_mode": "review", "auto_spawn": true }));
    assert_eq!(
        made["spawn"]["usage"],
        json!({ "input_tokens": 101, "cached_input_tokens": 90, "output_tokens": 6, "cost_usd": 0.25 })
    );
    assert_eq!(
        [&made["result"]["summary"], &made["spawn"]["stderr_tail"]],
        ["Found [secret]", "[secret]\nafter\n"]
    );

    let id = made["handoff_id"].as_str().unwrap();
    assert_eq!(
        shop.get(&format!("/handoffs/{id}/log"))["lines"],
        json!(["→ Bash git diff", "Found [secret]"])
    );
    shop.sandbox.read(&format!("handoff/envelopes/{id}.stdout.log")).lacks(&key);
}

#[test]
fn an_exit_code_of_0_is_no_success_after_an_error_or_with_the_work_denied() {
    let shop = Shop::new("");
    let denial = json!([{ "tool_name": "Edit", "tool_input": { "file_path": "a.ts" } }]);
    let ends = [
        (
            json!({ "type": "result", "subtype": "success", "is_error": true, "result": "API Error: 529" }),
            "run_error",
            "529",
        ),
        (
            json!({ "type": "result", "subtype": "success", "is_error": true, "result": "Not logged in · Please run /login" }),
            "cannot_sign_in",
            "pass_env",
        ),
        (json!({ "type": "result", "subtype": "error_max_turns" }), "run_error", "error_max_turns"),
        (
            json!({ "type": "result", "subtype": "success", "result": "Done!", "permission_denials": denial }),
            "work_denied",
            "Edit a.ts",
        ),
        (
            json!({ "type": "turn.failed", "error": { "message": "stream closed" } }),
            "run_error",
            "stream closed",
        ),
    ];
    for (event, code, cause) in ends {
        shop.client("codex", &prints(&[event]));
        let made = shop.hand_off(json!({ "auto_spawn": true }));
        assert_eq!([&made["status"], &made["error"]["code"]], ["failed", code]);
        made["error"]["message"].as_str().unwrap().has(cause);
    }
    shop.client(
        "codex",
        &prints(&[json!({ "type": "item.completed", "item": { "type": "error", "message": "a warning" } })]),
    );
    assert_eq!(shop.hand_off(json!({ "auto_spawn": true }))["status"], "completed");
}

#[test]
fn a_run_gets_few_variables() {
    let sandbox = Sandbox::new("pass_env = ['WANTED']");
    sandbox.program("codex", "echo $WANTED $UNWANTED");
    let server =
        Server::start_with(sandbox, |command| _ = command.envs([("WANTED", "yes"), ("UNWANTED", "no")]));
    let made = Bridge::start(&mut server.sandbox.command(&["mcp"]))
        .try_call("create_handoff", envelope(json!({ "auto_spawn": true })));
    assert_eq!(parsed(made)["spawn"]["stdout_tail"], "yes\n");
}

#[test]
fn runs_queue_and_cancelling_one_ends_its_whole_group_and_frees_its_place() {
    let shop = Shop::new("max_parallel_runs = 1");
    shop.client("codex", LINGERS);
    let (first, child) = (run(&shop), child_of_the_run(&shop));
    let [second, third] = [(); 2].map(|()| shop.hand_off(json!({ "auto_spawn": true })));
    assert_eq!([&second["status"], &third["status"]], ["queued", "queued"]);
    shop.act(&second, "cancel").expect(200);

    assert_eq!(shop.act(&first, "cancel").json()["envelope"]["status"], "cancelled");
    eventually(|| is_gone(&child));
    child_of_the_run(&shop);
    assert_eq!(
        [&second, &third].map(|made| shop.read(made)["envelope"]["status"].take()),
        ["cancelled", "spawning"]
    );
    shop.act(&third, "retry").expect(409);
    shop.act(&third, "cancel").expect(200);

    shop.client("codex", "");
    let retried = shop.act(&first, "retry").json()["envelope"].take();
    assert_eq!(retried["audit_metadata"]["parent_handoff_id"], first["handoff_id"]);
    assert_eq!(shop.ended(&json!({ "handoff_id": retried["id"] }))["status"], "completed");
}

#[test]
fn a_run_ends_at_its_time_limit() {
    let shop = Shop::new("run_time_limit_seconds = 1");
    shop.client("codex", LINGERS);
    assert_eq!(shop.hand_off(json!({ "auto_spawn": true }))["error"]["code"], "timed_out");
    let child = child_of_the_run(&shop);
    eventually(|| is_gone(&child));
}

#[test]
fn a_run_does_not_outlive_its_server_however_that_ends() {
    let mut shop = Shop::new("");
    shop.client("codex", LINGERS);
    for stops_cleanly in [true, false] {
        let (made, child) = (run(&shop), child_of_the_run(&shop));
        shop.ask("write_audit_log", json!({ "handoff_id": made["handoff_id"], "event_label": "running" }));
        if stops_cleanly {
            shop.sandbox.output(&["stop"]);
            eventually(|| is_gone(&child));
        }
        shop.server.restart();
        assert_eq!(shop.read(&made)["envelope"]["error"]["code"], "server_stopped");
        eventually(|| is_gone(&child));
    }
}

#[test]
fn a_run_that_leaves_its_callers_bounds_waits_for_the_owner() {
    let shop = Shop::new("");
    shop.client("codex", "touch $ROOT/ran");
    let spawn = |changes| envelope(with(json!({ "auto_spawn": true, "working_dir": shop.repo }), changes));
    let read_only = json!({ "sessionId": "c1", "x-codex-turn-metadata": { "sandbox_mode": "read-only" } });
    shop.agent(Agent::codex, "c1");
    let from_read_only = |changes| {
        let answer = shop.rpc(
            "tools/call",
            json!({ "name": "create_handoff", "arguments": spawn(changes), "_meta": read_only }),
        );
        serde_json::from_str::<Value>(answer["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
    };
    let remote = Agent::claude(&shop, "h1").at(&shop.repo).with("remote=true");
    remote.start();

    let waiting = [
        (parsed(shop.try_call("create_handoff", spawn(json!({})))), "its folder is not known"),
        (parsed(remote.try_call("create_handoff", spawn(json!({})))), "on another machine"),
        (parsed(shop.bridge("blog").try_call("create_handoff", spawn(json!({})))), "outside the repository"),
        (parsed(shop.bridge("").try_call("create_handoff", spawn(json!({})))), "outside the repository"),
        (from_read_only(json!({})), "the agent that asked cannot"),
    ];
    for (made, why) in &waiting {
        assert_eq!(made["status"], "queued");
        made["approval"].as_str().unwrap().has(why);
    }
    shop.set_policy("acme-shop", json!({ "handoffs.spawn": "ask" }));
    shop.hand_off(json!({ "auto_spawn": true }))["approval"].as_str().unwrap().has("policy");
    shop.set_policy("acme-shop", json!({ "handoffs.spawn": "deny" }));
    assert_eq!(shop.hand_off(json!({ "auto_spawn": true }))["error"]["code"], "spawn_denied");
    shop.set_policy("acme-shop", json!({ "handoffs": null }));

    let (first, _) = &waiting[0];
    shop.send(
        &shop.agent_token,
        "POST",
        &format!("/api/v1/handoffs/{}/run", first["handoff_id"].as_str().unwrap()),
        "",
    )
    .expect(403);
    assert!(shop.inbox().len() == 6 && !shop.sandbox.path("ran").exists());
    shop.act(first, "run").expect(200);
    assert_eq!(
        [&shop.ended(first)["status"], &from_read_only(json!({ "execution_mode": "review" }))["status"]],
        ["completed", "completed"]
    );
    assert_eq!(shop.inbox().len(), 5);
}

#[test]
fn a_run_claims_its_own_handoff_and_cannot_start_another() {
    let shop = Shop::new("");
    shop.client(
        "codex",
        &format!(
            "{}\nwhile [ ! -e $ROOT/go ]; do sleep 0.02; done",
            prints(&[json!({ "type": "thread.started", "thread_id": "run-1" })])
        ),
    );
    let made = run(&shop);
    let (own, other, id) =
        (Agent::codex(&shop, "run-1").at(&shop.repo), shop.agent(Agent::codex, "c2"), &made["handoff_id"]);
    own.start();
    let spawn = || {
        parsed(own.try_call("create_handoff", envelope(json!({ "auto_spawn": true, "working_dir": "/" }))))
    };
    eventually(|| spawn()["error"]["code"] == "nested_spawn");

    other.try_call("claim_handoff", json!({ "handoff_id": id })).unwrap_err().has("held by its own run");
    own.call("claim_handoff", json!({ "handoff_id": id }));
    own.call("complete_handoff", json!({ "handoff_id": id, "status": "failed", "summary": "Stuck" }))
        .has("spawning");
    shop.sandbox.write("go", "");
    let ended = shop.ended(&made);
    assert_eq!([&ended["error"]["code"], &ended["result"]["summary"]], ["reported_failure", "Stuck"]);
}

#[test]
fn a_child_that_left_the_group_ends_with_the_run() {
    let shop = Shop::new("");
    shop.client("codex", "perl -e 'setpgrp; print $$; close STDOUT; close STDERR; sleep 300' > $ROOT/stray & until [ -s $ROOT/stray ]; do :; done");
    assert_eq!(shop.hand_off(json!({ "auto_spawn": true }))["status"], "completed");
    eventually(|| is_gone(&shop.sandbox.read("stray")));
}

#[test]
fn a_codex_run_that_met_its_sandbox_and_did_nothing_has_failed() {
    let shop = Shop::new("");
    let command = json!({ "type": "item.completed", "item": {
        "type": "command_execution", "command": "touch ../a", "status": "failed", "aggregated_output": "touch: Read-only file system",
    } });
    for script in
        [format!("echo '{command}'"), "echo 'ERROR router: error=patch rejected: outside' >&2".into()]
    {
        shop.client("codex", &script);
        assert_eq!(shop.hand_off(json!({ "auto_spawn": true }))["error"]["code"], "work_denied");
    }
}
