//! Templates and `.relayos/config.json`.

use super::*;

const CONFIG: &str = "shop/.relayos/config.json";

fn from_template(shop: &Shop, bridge: &mut Bridge, template: &str, overrides: Value) -> Value {
    let made = parsed(bridge.try_call(
        "create_handoff_from_template",
        json!({ "template": template, "task": "Do it", "overrides": overrides }),
    ));
    if made["error"].is_null() { shop.read(&made)["envelope"].take() } else { made }
}

#[test]
fn the_six_built_in_templates() {
    let shop = Shop::new("");
    let line = |it: &Value| {
        ["name", "source", "model", "effort", "forbidden_files"].map(|key| it[key].to_string()).join(" ")
    };
    snapshot!(
        "handoff_templates",
        shop.ask("list_templates", json!({}))
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect::<Vec<_>>()
            .join("\n")
    );
    assert_eq!(shop.ask("list_templates", json!({ "target_agent": "claude" })).as_array().unwrap().len(), 2);
    let unknown = from_template(&shop, &mut shop.bridge("shop"), "codex", json!({}));
    assert_eq!(unknown["error"]["code"], "template_not_found");
    unknown["error"]["message"].as_str().unwrap().has("codex-patch, codex-review");
}

#[test]
fn the_layers_merge_in_order_and_forbidden_files_only_grow() {
    let shop = Shop::new("");
    let config = json!({
        "version": 1,
        "defaults": { "forbidden_files": ["dist/**"], "constraints": ["No new dependencies."], "effort": "low" },
        "templates": {
            "codex-patch": { "allowed_files": ["src/**"], "effort": "xhigh", "forbidden_files": [] },
            "migration": { "target_agent": "claude", "model": "opus", "execution_mode": "patch", "expected_output": "A diff", "allowed_commands": ["make db"] },
        },
    });
    shop.sandbox.write(CONFIG, format!("\u{feff}// Ours\r\n{config:#}"));
    let bridge = &mut shop.bridge("shop/src/deep");

    let patch = from_template(
        &shop,
        bridge,
        "Codex-Patch",
        json!({ "allowed_files": ["lib/**"], "forbidden_files": ["a.lock"], "model": "gpt-6" }),
    );
    assert_eq!(
        json!([
            patch["model"],
            patch["effort"],
            patch["allowed_files"],
            patch["forbidden_files"],
            patch["constraints"]
        ]),
        json!([
            "gpt-6",
            "xhigh",
            ["lib/**"],
            [".env*", "secrets/**", "**/node_modules/**", "dist/**", "a.lock"],
            ["No new dependencies."]
        ]),
    );
    let own = from_template(&shop, bridge, "migration", json!({}));
    assert_eq!(json!([own["effort"], own["allowed_commands"]]), json!(["low", ["make db"]]));

    let inspected = parsed(bridge.try_call("inspect_config", json!({})));
    assert_eq!(
        json!([
            inspected["config_source"],
            inspected["templates"]["shadowed"],
            inspected["templates"]["total"]
        ]),
        json!(["upward-search", ["codex-patch"], 7])
    );
    let over_http = parsed(shop.try_call(
        "create_handoff_from_template",
        json!({ "template": "migration", "task": "Do it", "board_task": TASK }),
    ));
    assert_eq!(shop.read(&over_http)["envelope"]["working_dir"], shop.repo);
}

#[test]
fn a_broken_config_is_reported_and_no_template_is_used_without_it() {
    let shop = Shop::new("");
    let broken = [
        ("{ \"defaults\": ", "malformed_config", "not valid JSON"),
        (" \n", "malformed_config", "it is empty"),
        (r#"{ "defaults": {}, "defaults": {} }"#, "malformed_config", "twice"),
        (r#"{ "defaults": { "forbidden_files": ["!a"] } }"#, "invalid_schema", "negated"),
        (r#"{ "version": 2 }"#, "invalid_schema", "`version`"),
        (r#"{ "defaults": { "forbiden_files": [] } }"#, "invalid_schema", "defaults.forbiden_files"),
        (r#"{ "templates": { "mine": { "model": "a" } } }"#, "invalid_schema", "templates.mine"),
    ];
    for (text, kind, cause) in broken {
        shop.sandbox.write(CONFIG, text);
        let error = shop.ask("inspect_config", json!({}))["error"].take();
        assert_eq!(error["type"], kind);
        error["message"].as_str().unwrap().has(cause);
        assert_eq!(shop.ask("doctor", json!({}))["status"], "fail");
        assert_eq!(
            shop.ask("create_quick_handoff", json!({ "target_agent": "codex", "task": "a" }))["error"]["code"],
            kind
        );
    }
    assert_eq!(shop.hand_off(json!({}))["status"], "recorded");
}

#[test]
fn the_bridge_passes_on_relayos_config_and_says_if_its_handoff_dir_differs() {
    let shop = Shop::new("");
    let mut command = shop.sandbox.command(&["mcp"]);
    let mut bridge =
        Bridge::start(command.env("RELAYOS_CONFIG", "other.json").env("HANDOFF_DIR", "elsewhere"));
    let missing = parsed(bridge.try_call("inspect_config", json!({})));
    assert_eq!([&missing["config_source"], &missing["error"]["type"]], ["explicit-env", "missing_file"]);
    missing["warnings"][0].as_str().unwrap().has("Your HANDOFF_DIR is");

    shop.sandbox.write("other.json", r#"{ "defaults": { "source_agent": "codex" } }"#);
    assert_eq!(from_template(&shop, &mut bridge, "claude-plan", json!({}))["source_agent"], "codex");
}

#[test]
fn both_doctors_notice_a_leftover_relayos() {
    let shop = Shop::new("");
    ["claude", "codex"].iter().for_each(|name| shop.client(name, ""));
    assert_eq!(shop.ask("doctor", json!({}))["status"], "pass");
    shop.sandbox.write("claude/.claude.json", r#"{ "mcpServers": { "relayos": { "command": "node" } } }"#);
    shop.sandbox.write("codex/config.toml", "[mcp_servers.relayos]\ncommand = \"/bin/relaybay\"");
    shop.ask("doctor", json!({}))
        .to_string()
        .has(r#""status":"warn""#)
        .has("claude mcp remove relayos")
        .lacks("codex mcp remove");
    shop.sandbox.run(&["doctor"]).stdout.has("claude mcp remove relayos");
}

#[test]
fn what_another_project_forbids_holds_for_work_in_it() {
    let shop = Shop::new("");
    shop.sandbox.write(CONFIG, r#"{ "defaults": { "forbidden_files": ["mine/**"] } }"#);
    shop.sandbox.write("other/.relayos/config.json", r#"{ "defaults": { "forbidden_files": ["prod/**"] } }"#);
    let call = json!({ "target_agent": "codex", "task": "a", "working_dir": "../other" });
    let made = shop.ask("create_quick_handoff", call);
    shop.read(&made)["envelope"]["forbidden_files"].to_string().has(r#""mine/**","prod/**""#);
}
