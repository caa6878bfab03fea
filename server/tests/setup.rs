//! `relaybay setup` and `relaybay doctor`. `make test-clients` runs the result in the real clients.

use std::fs;

use crate::support::*;

const FILES: [&str; 4] =
    ["claude/settings.json", "claude/.claude.json", "codex/hooks.json", "codex/config.toml"];

const OWN_SETTINGS: &str = r#"{
    // Mine
    "permissions": {
        "allow": ["Bash(ls *)", "mcp__relaybay__*"]
    },
    "hooks": {
        "Stop": [
            { "hooks": [{ "type": "command", "command": "relaybay hook && notify-send done" }] }
        ],
        "PreCompact": []
    },
    "apiKeyHelper": "echo my-own-key"
}
"#;
const OWN_CONFIG: &str = "# Mine\nmodel = \"gpt\" # the usual\n\n[mcp_servers.other]\ncommand = \"other\"\n";

fn with_clients(claude_version: &str) -> Sandbox {
    let sandbox = Sandbox::new("");
    sandbox.program("claude", &format!("echo '{claude_version} (Claude Code)'"));
    sandbox.program("codex", "echo 'Usage: codex queue --thread <THREAD>'");
    sandbox
}

fn contents(sandbox: &Sandbox) -> [Option<String>; 4] {
    FILES.map(|file| fs::read_to_string(sandbox.path(file)).ok())
}

#[test]
fn without_apply_it_only_shows_the_diff() {
    let sandbox = with_clients("2.1.358");
    sandbox.write(FILES[0], OWN_SETTINGS);
    let before = contents(&sandbox);
    sandbox
        .output(&["setup"])
        .has("+[mcp_servers.relaybay]")
        .has("asyncRewake")
        .has("--apply")
        .lacks("my-own-key");
    assert_eq!(contents(&sandbox), before);
}

#[test]
fn apply_registers_both_clients_with_no_token_and_remove_leaves_nothing() {
    let sandbox = with_clients("2.1.358");
    let token = sandbox.output(&["token"]);
    sandbox.output(&["setup", "--apply"]).has("Restart running sessions").has("trust new hooks");

    let written = contents(&sandbox).map(Option::unwrap).join("\n");
    written.lacks(&token).lacks("trusted_hash").has("\"mcp__relaybay__task_create\"");
    let root = sandbox.path("");
    let written = written
        .replace(env!("CARGO_BIN_EXE_relaybay"), "/bin/relaybay")
        .replace(root.to_str().unwrap(), "/root/");
    snapshot!(
        "setup",
        written.lines().filter(|line| !line.contains("mcp__relaybay__")).collect::<Vec<_>>().join("\n")
    );

    sandbox.output(&["setup", "--remove"]);
    assert_eq!(contents(&sandbox), [None, None, None, None]);
}

#[test]
fn run_twice_over_the_users_own_settings_and_then_removed_they_are_as_before() {
    for save in [|text: &str| text.to_owned(), |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"))]
    {
        let sandbox = with_clients("2.1.358");
        let own = [
            OWN_SETTINGS,
            "{\n  \"big\": 12345678901234567890123,\n  \"cut\": \"\\ud83d\",\n  \"mcpServers\": {\n    \"x\": {}\n  }\n}",
            "{}",
            OWN_CONFIG,
        ];
        FILES.iter().zip(own).for_each(|(file, text)| sandbox.write(file, save(text)));
        let before = contents(&sandbox);

        let applied = sandbox.output(&["setup", "--apply"]);
        let backup = applied.split_once("(backup: ").unwrap().1.split_once(')').unwrap().0;
        assert_eq!(fs::read_to_string(backup).ok(), before[0]);
        sandbox.read(FILES[0]).has("// Mine").has("notify-send");
        sandbox.output(&["setup", "--apply"]).has("Nothing to change");

        sandbox.output(&["setup", "--remove"]);
        assert_eq!(contents(&sandbox), before);
    }
}

#[test]
fn remove_keeps_a_comment_that_stands_above_its_table() {
    let sandbox = with_clients("2.1.358");
    let own = "model = \"gpt\"\n# model = \"other\"\n";
    sandbox.write(FILES[3], format!("{own}[mcp_servers.relaybay]\ncommand = \"relaybay\"\n"));
    sandbox.output(&["setup", "--remove"]);
    assert_eq!(contents(&sandbox)[3].as_deref(), Some(own));
}

#[test]
fn a_symlink_stays_one_and_an_earlier_install_is_replaced() {
    let sandbox = with_clients("2.1.358");
    let earlier = json!({ "hooks": { "Stop": [{ "hooks": [{ "command": "/old/relaybay hook" }, { "command": "mine" }] }] } });
    sandbox.write("dotfiles/settings.json", earlier.to_string());
    sandbox.write(
        FILES[1],
        r#"{"mcpServers": {"relaybay": {"type": "http", "url": "http://127.0.0.1:8765/mcp"}}}"#,
    );
    std::os::unix::fs::symlink("../dotfiles/settings.json", sandbox.path(FILES[0])).unwrap();

    sandbox.output(&["setup", "--apply"]);
    assert!(sandbox.path(FILES[0]).is_symlink());
    sandbox.read("dotfiles/settings.json").has("mine").has("SessionStart").lacks("/old/");
    sandbox.read(FILES[1]).has("stdio").lacks("http");
}

#[test]
fn one_file_that_cannot_be_parsed_leaves_all_untouched() {
    for (file, text) in
        [(FILES[0], "{\"a\": 1,}"), (FILES[0], "{\"hooks\": []}"), (FILES[2], "[]"), (FILES[3], "model = ")]
    {
        let sandbox = with_clients("2.1.358");
        sandbox.write(file, text);
        let before = contents(&sandbox);
        let ran = sandbox.run(&["setup", "--apply"]);
        assert_eq!((ran.code, contents(&sandbox)), (1, before));
        ran.stderr.has(file);
    }
}

#[test]
fn waking_is_on_where_the_version_allows_and_a_choice_stands() {
    let wakes = |sandbox: &Sandbox, flags: &[&str]| {
        sandbox.output(&[&["setup", "--apply"], flags].concat());
        [sandbox.read(FILES[0]).contains("asyncRewake"), !sandbox.read(FILES[2]).contains("--no-wake")]
    };
    let new = with_clients("2.1.309");
    assert_eq!(wakes(&new, &[]), [true, true]);
    assert_eq!(wakes(&new, &["--no-wake"]), [false, false]);
    assert_eq!(wakes(&new, &[]), [false, false]);
    assert_eq!(wakes(&new, &["--wake"]), [true, true]);

    for version in ["2.1.99", "unknown"] {
        let old = with_clients(version);
        assert_eq!(wakes(&old, &[]), [false, true]);
        old.run(&["setup", "--apply", "--wake"]).stderr.has("--force-wake");
        assert_eq!(wakes(&old, &["--wake", "--force-wake"]), [true, true]);
        assert_eq!(wakes(&old, &[]), [true, true]);
    }
}

#[test]
fn it_sets_up_the_clients_that_it_finds_in_their_default_folders() {
    let sandbox = Sandbox::new("");
    sandbox.run(&["setup"]).stderr.has("found neither");
    sandbox.program("claude", "echo 2.1.358");
    assert_eq!(Ran::from(sandbox.command(&["setup", "--apply"]).env_remove("CLAUDE_CONFIG_DIR")).code, 0);
    sandbox.read(".claude/settings.json").has("SessionStart");
    sandbox.read(".claude.json").has("mcpServers");
    assert!(!sandbox.path("codex").exists());
}

#[test]
fn doctor_names_each_fault_with_its_remedy_until_all_is_well() {
    let faults = |sandbox: &Sandbox| -> (i32, Vec<String>) {
        let ran = sandbox.run(&["doctor", "--json"]);
        let checks =
            serde_json::from_str::<Value>(&ran.stdout).unwrap()["checks"].as_array().unwrap().clone();
        let faults = checks
            .iter()
            .filter(|check| check["status"] != "pass")
            .inspect(|check| assert!(check["remedy"].is_string()));
        (ran.code, faults.map(|check| check["name"].as_str().unwrap().into()).collect())
    };
    let sandbox = with_clients("2.1.358");
    sandbox.output(&["token"]);
    assert_eq!(
        faults(&sandbox),
        (1, vec!["server".into(), "claude-code registration".into(), "codex registration".into()])
    );

    sandbox.output(&["setup", "--apply"]);
    let server = Server::start_with(sandbox, |_| {});
    assert_eq!(faults(&server.sandbox), (0, vec!["claude-code hooks".into(), "codex hooks".into()]));
    server.sandbox.output(&["doctor"]).has("trust the hooks");

    Agent::claude(&server, "h1").start();
    Agent::codex(&server, "h2").start();
    assert_eq!(faults(&server.sandbox), (0, vec![]));

    server.sandbox.write(FILES[3], server.sandbox.read(FILES[3]).replace("--home", "--elsewhere"));
    assert_eq!(faults(&server.sandbox).1, ["codex registration"]);

    server.sandbox.write(FILES[0], r#"{"disableAllHooks": true}"#);
    server.sandbox.run(&["doctor"]).stdout.has("turns every hook off");
}
