//! The command to paste, and how it confines a run.

use std::process::Command;

use super::*;

/// Pastes the command into `shell`, and returns the client's folder, its stdin and its arguments.
fn paste(shop: &Shop, shell: &str, made: &Value) -> Vec<String> {
    ["claude", "codex"].iter().for_each(|name| shop.client(name, r#"printf '%s\0' "$PWD" "$(cat)" "$@""#));
    let mut command = Command::new(which::which(shell).unwrap());
    command
        .args(["-c", made["launch_command"].as_str().unwrap()])
        .env_clear()
        .env("PATH", shop.sandbox.path("bin"));
    let ran = Ran::from(command.current_dir(shop.sandbox.path("")));
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    ran.stdout.split_terminator('\0').map(Into::into).collect()
}

#[test]
fn whatever_the_text_holds_it_reaches_the_client_as_text_in_the_right_folder() {
    let shop = Shop::new("");
    let nasty = "it's \"$(> pwned)\" `> pwned`; ! \\ * ~ 日本";
    let folder = shop.sandbox.path(nasty).to_str().unwrap().to_owned();
    std::fs::create_dir(&folder).unwrap();
    for (target, task) in [
        ("claude", format!("{nasty}\nEOF")),
        ("codex", nasty.repeat(200)),
        ("codex", format!("a\tb \u{1b}[201~{nasty}")),
    ] {
        let made = shop.hand_off(json!({ "target_agent": target, "model": nasty, "task_description": task, "working_dir": folder }));
        made["launch_command"].as_str().unwrap().lacks("\t").lacks("\u{1b}");
        for shell in ["sh", "bash"] {
            let got = paste(&shop, shell, &made);
            assert!(
                got.contains(&nasty.to_owned())
                    && got.contains(&folder)
                    && got.iter().any(|word| word.contains(&task)),
                "{got:?}"
            );
        }
    }
    assert!(!shop.sandbox.path("pwned").exists() && !std::path::Path::new(&folder).join("pwned").exists());
}

#[test]
fn a_claude_run_gets_its_scope_as_rules_and_of_the_users_settings_only_what_is_safe() {
    let shop = Shop::new("");
    let own = json!({ "apiKeyHelper": "get-key", "env": { "A": "b" }, "permissions": { "allow": ["Bash"], "deny": ["WebFetch"] } });
    shop.sandbox.write("claude/settings.json", own.to_string());
    shop.sandbox
        .write("shop/.claude/settings.json", r#"{ "permissions": { "deny": ["Bash(make deploy)"] } }"#);
    let made = shop.hand_off(json!({
        "target_agent": "claude",
        "allowed_files": ["src/*.{ts,js}", "a) Bash(*", format!("{}/README.md", shop.repo)],
        "forbidden_files": [".env*"],
        "allowed_commands": ["npm test"],
    }));
    let words = paste(&shop, "sh", &made).join(" ").replace(&format!("(/{}/", shop.repo), "(");
    words
        .has("--allowed-tools mcp__relaybay Edit(src/*.ts) Edit(src/*.js) Edit(**/a? Bash?*) Edit(README.md) Bash(npm test) Bash(npm test *) --dis")
        .has("Read(**/.env*) Edit(**/.env*) Bash(make deploy)");

    let settings = shop.sandbox.read("handoff/launch/claude-settings.json");
    settings
        .has("get-key")
        .has(r#""A": "b""#)
        .has("WebFetch")
        .has("hook --client claude-code")
        .lacks("allow")
        .lacks("--wait");
}
