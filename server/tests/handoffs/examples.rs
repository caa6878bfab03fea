//! The examples A to F of RelayOS's manual, with today's command lines.

use super::*;

fn example_a() -> Value {
    envelope(json!({
        "task_title": "Refactor format helpers to template literals",
        "task_description": "Replace string concatenation in src/api/util/format.ts with template literals.",
        "allowed_files": ["src/api/util/**/*.ts", "tests/api/util/**"],
        "forbidden_files": [".env*", "secrets/**"],
        "constraints": ["No new dependencies", "Keep public exports stable"],
        "expected_output": ["A unified diff.", "A one-paragraph summary."],
    }))
}

/// With what differs from one run to the next taken out.
fn steady(shop: &Shop, made: &Value, text: &str) -> String {
    let text = text
        .replace(made["handoff_id"].as_str().unwrap(), "<id>")
        .replace(env!("CARGO_BIN_EXE_relaybay"), "<relaybay>");
    let text = text.replace(shop.sandbox.path("").to_str().unwrap(), "/");
    regex::Regex::new("sha256:[0-9a-f]+").unwrap().replace_all(&text, "<hash>").into()
}

#[test]
fn a_and_c_a_patch_for_codex_is_recorded_and_nothing_runs() {
    let shop = Shop::new("");
    shop.client("codex", "touch $ROOT/ran");
    let made = shop.ask("create_handoff", example_a());
    let command = made["launch_command"].as_str().unwrap();
    command.has("codex exec --model gpt-5.5 -c model_reasoning_effort=high --sandbox workspace-write --skip-git-repo-check");
    snapshot!("handoff_codex_command", steady(&shop, &made, command));

    assert_eq!([&made["status"], &made["cli_detection"]["found"]], [&json!("recorded"), &json!(true)]);
    assert_eq!(trail(&shop.read(&made)), ["created", "validated", "advisory_only_enforcement"]);
    assert!(!shop.sandbox.path("ran").exists());
}

#[test]
fn b_a_review_for_claude_needs_no_advice() {
    let shop = Shop::new("");
    let made = shop.hand_off(json!({
        "source_agent": "codex", "target_agent": "claude", "model": "claude-opus-4-7", "effort": "medium", "execution_mode": "review",
        "allowed_files": ["src/auth/**"], "forbidden_files": ["**/node_modules/**"], "expected_output": "A bulleted list of findings.",
    }));
    snapshot!("handoff_claude_command", steady(&shop, &made, made["launch_command"].as_str().unwrap()));
    let read = shop.read(&made);
    assert_eq!(read["envelope"]["expected_output"], json!(["A bulleted list of findings."]));
    assert_eq!(trail(&read), ["created", "validated"]);
}

#[test]
fn d_auto_spawn_answers_with_the_run() {
    let shop = Shop::new("");
    let test = json!({ "effort": "medium", "execution_mode": "test", "allowed_files": ["tests/api/util/**"], "auto_spawn": true });
    let missing = shop.hand_off(test.clone());
    assert_eq!([&missing["status"], &missing["error"]["code"]], ["failed", "missing_target_cli"]);
    assert_eq!(shop.read(&missing)["events"][3]["detail"]["reason"], "missing_target_cli");

    shop.client("codex", "cat > $ROOT/prompt; pwd; echo warning >&2");
    let made = shop.hand_off(test);
    let spawn = &made["spawn"];
    assert_eq!(
        json!([made["status"], spawn["exit_code"], spawn["stdout_tail"], spawn["stderr_tail"]]),
        json!(["completed", 0, format!("{}\n", shop.repo), "warning\n"])
    );
    assert_eq!(
        trail(&shop.read(&made)),
        ["created", "validated", "advisory_only_enforcement", "spawn_started", "spawn_completed"]
    );
    let id = made["handoff_id"].as_str().unwrap();
    assert!(
        shop.sandbox.read("prompt").starts_with(&format!("First call claim_handoff with handoff_id {id}"))
    );
    assert_eq!(shop.sandbox.read(&format!("handoff/envelopes/{id}.stderr.log")), "warning\n");
}

#[test]
fn e_codex_reads_what_claude_filed_on_either_transport() {
    let shop = Shop::new("");
    let call = json!({ "template": "codex-patch", "task": "Refactor format.ts.\nKeep its behaviour.", "overrides": { "allowed_files": ["src/api/util/**/*.ts"] } });
    let made = shop.ask("create_handoff_from_template", call);
    let over_http = parsed(
        shop.try_call("read_latest_handoff", json!({ "assigned_to": "codex", "working_dir": shop.repo })),
    );
    assert_eq!(shop.ask("read_latest_handoff", json!({ "assigned_to": "codex" })), over_http);

    let envelope = &over_http["envelope"];
    assert_eq!(
        [&envelope["id"], &envelope["task_title"], &envelope["status"]],
        [&made["handoff_id"], &json!("Refactor format.ts"), &json!("recorded")]
    );
    assert_eq!(envelope["expected_output"], json!(["A unified diff.", "A one-paragraph summary."]));
    assert_eq!(envelope["audit_metadata"]["tags"], json!(["template:codex-patch"]));
    assert_eq!(
        shop.ask("read_latest_handoff", json!({ "assigned_to": "claude" })),
        json!({ "envelope": null, "events": [] })
    );
}

#[test]
fn f_a_quick_handoff_picks_its_template() {
    let shop = Shop::new("");
    let mut bridge = shop.bridge("shop");
    let picks = [
        ("codex", None, "template:codex-patch"),
        ("codex", Some("test"), "template:codex-test"),
        ("claude", None, "template:claude-plan"),
        ("claude", Some("REVIEW"), "template:claude-review"),
        ("claude", Some("patch"), "quick_handoff_no_template"),
        ("claude", Some("test"), "quick_handoff_no_template"),
    ];
    for (target, mode, expected) in picks {
        let made = parsed(bridge.try_call(
            "create_quick_handoff",
            json!({ "target_agent": target, "task": "Do it", "mode": mode }),
        ));
        let picked = if made["error"].is_null() {
            shop.read(&made)["envelope"]["audit_metadata"]["tags"][0].take()
        } else {
            made["error"]["code"].clone()
        };
        assert_eq!(picked, expected);
    }
    let listed = shop.ask("list_handoffs", json!({ "target_agent": "claude", "limit": 1 }));
    assert_eq!([&listed[0]["execution_mode"], &listed[1]], [&json!("review"), &Value::Null]);
}

#[test]
fn validating_finds_every_issue_at_once_and_records_nothing() {
    let shop = Shop::new("");
    let mut broken = envelope(
        json!({ "effort": "extreme", "task_title": " ", "model": "--yolo", "colour": 1, "allowed_files": ["../x"] }),
    );
    broken.as_object_mut().unwrap().remove("source_agent");
    let answer = shop.ask("validate_handoff", json!({ "payload": broken }));
    let paths: Vec<_> = answer["issues"].as_array().unwrap().iter().map(|issue| &issue["path"]).collect();
    assert_eq!(paths, ["source_agent", "effort", "colour", "task_title", "model", "allowed_files"]);

    let fine = shop
        .ask("validate_handoff", json!({ "payload": envelope(json!({ "Effort": "LOW", "effort": null })) }));
    assert_eq!(
        [&fine["ok"], &fine["normalized"]["effort"], &fine["normalized"]["auto_spawn"]],
        [&json!(true), &json!("low"), &json!(false)]
    );
    assert_eq!(shop.ask("list_handoffs", json!({})), json!([]));
}

#[test]
fn rendering_and_notes_go_into_the_audit_and_long_answers_stay_json() {
    let shop = Shop::new("");
    let made = shop.hand_off(json!({ "task_description": format!("{}END", "\"long\" ".repeat(20_000)) }));
    let id = &made["handoff_id"];
    let rendered = shop.ask("render_claude_prompt", json!({ "handoff_id": id }));
    assert_eq!([&rendered["suggested_argv"][0], &rendered["truncated"][0]], ["claude", "prompt"]);
    let noted = shop.ask(
        "write_audit_log",
        json!({ "handoff_id": id, "event_label": "patch_applied", "detail": { "files": 2 } }),
    );
    assert_eq!(noted["event_count"], 4);

    let read = shop.read(&made);
    assert_eq!(trail(&read), ["created", "validated", "rendered_claude_prompt", "patch_applied"]);
    assert_eq!(read["truncated"], json!(["envelope.task_description"]));
    assert_eq!(
        shop.ask("read_handoff", json!({ "handoff_id": id, "offset": 140_000 }))["envelope"]["task_description"],
        "END"
    );

    shop.ask("render_codex_prompt", json!({ "inline": envelope(json!({})) }))["prompt"]
        .as_str()
        .unwrap()
        .has("HANDOFF")
        .lacks("claim_handoff");
    shop.ask("render_codex_prompt", json!({}))["error"]["message"].as_str().unwrap().has("exactly one");
}
