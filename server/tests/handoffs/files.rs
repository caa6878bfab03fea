//! The files under `HANDOFF_DIR`, and the history that RelayOS left there.

use std::{fs, os::unix::fs::PermissionsExt};

use super::*;

fn audit(shop: &Shop) -> Vec<Value> {
    shop.sandbox
        .read("handoff/audit.jsonl")
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect()
}

#[test]
fn the_files_say_what_the_database_does_and_are_made_whole_after_a_crash() {
    let mut shop = Shop::new("");
    let made = shop.hand_off(json!({}));
    shop.ask("claim_handoff", json!({}));
    let (path, read) = (made["envelope_path"].as_str().unwrap(), shop.read(&made));
    let stored = || serde_json::from_str::<Value>(&fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!([stored(), json!(audit(&shop))], [read["envelope"].clone(), read["events"].clone()]);
    for file in [path.into(), shop.sandbox.path("handoff/audit.jsonl")] {
        assert_eq!(fs::metadata::<std::path::PathBuf>(file).unwrap().permissions().mode() & 0o777, 0o600);
    }

    shop.server.kill();
    let lines = shop.sandbox.read("handoff/audit.jsonl");
    shop.sandbox.write("handoff/audit.jsonl", &lines[..lines.len() - 20]);
    fs::write(path, "").unwrap();
    for _ in 0..2 {
        shop.server.restart();
        assert_eq!([stored(), json!(audit(&shop))], [read["envelope"].clone(), read["events"].clone()]);
    }
}

#[test]
fn a_folder_that_cannot_be_written_loses_nothing() {
    let shop = Shop::new("");
    shop.sandbox.write("handoff", "a file");
    let made = shop.hand_off(json!({}));
    made["warnings"][0].as_str().unwrap().has("could not be written");
    fs::remove_file(shop.sandbox.path("handoff")).unwrap();
    shop.hand_off(json!({}));
    assert!(fs::exists(made["envelope_path"].as_str().unwrap()).unwrap() && audit(&shop).len() == 4);
}

#[test]
fn relayos_history_is_read_once_offered_to_no_one_and_never_rewritten() {
    let mut shop = Shop::new("");
    let old = |id: &str, status| {
        let own = json!({ "id": id, "status": status, "created_at": "2026-05-13T03:00:00.000Z", "updated_at": "2026-05-13T03:00:00.000Z", "launch_command": "codex exec", "audit_metadata": { "event_count": 1 } });
        envelope(own).to_string()
    };
    let line = json!({ "ts": "2026-05-13T03:00:00.000Z", "handoff_id": "h_01OLD", "event": "created" });
    shop.sandbox.write("handoff/audit.jsonl", format!("{line}\nnot JSON\n"));
    for (file, text) in [
        ("h_01OLD", old("h_01OLD", "recorded")),
        ("h_02RAN", old("h_02RAN", "spawning")),
        ("h_03BAD", "{".into()),
    ] {
        shop.sandbox.write(&format!("handoff/envelopes/{file}.json"), text);
    }
    shop.hand_off(json!({ "target_agent": "claude" }));
    (0..2).for_each(|_| shop.server.restart());

    let listed = shop.ask("list_handoffs", json!({}));
    assert_eq!(
        listed.as_array().unwrap().iter().map(|it| &it["status"]).collect::<Vec<_>>(),
        ["recorded", "failed", "recorded"]
    );
    assert!(shop.ask("claim_handoff", json!({ "assigned_to": "codex" }))["envelope"].is_null());
    shop.ask("doctor", json!({})).to_string().has("h_03BAD.json is no envelope");

    let claimed = json!({ "handoff_id": "h_01old" });
    assert_eq!(shop.ask("claim_handoff", claimed.clone())["envelope"]["status"], "claimed");
    assert_eq!(trail(&shop.read(&claimed)), ["created", "claimed"]);
    assert_eq!(shop.sandbox.read("handoff/envelopes/h_01OLD.json"), old("h_01OLD", "recorded"));
    assert_eq!(audit(&shop).len(), 4);
}
