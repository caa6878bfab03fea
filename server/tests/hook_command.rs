//! `relaybay hook`.

use std::net::TcpListener;

use crate::support::*;

fn event(name: &str) -> String {
    json!({ "session_id": "h1", "hook_event_name": name, "cwd": "/srv/shop", "tool_name": "Bash" })
        .to_string()
}

#[track_caller]
fn assert_silent(sandbox: &Sandbox, args: &[&str], input: &str) {
    let ran = Ran::from(sandbox.feed(args, &[], input));
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", ""));
}

#[test]
fn it_prints_the_answer_and_passes_on_what_tells_the_terminal_apart() {
    let server = Server::shop("");
    let variables = [
        ("TMUX_PANE", "%7"),
        ("CLAUDE_CODE_HOST_SESSION_ID", DESKTOP),
        ("CLAUDE_PID", &std::process::id().to_string()),
    ];
    let ran = Ran::from(server.sandbox.feed(&["hook"], &variables, &event("SessionStart")));
    assert_eq!(
        serde_json::from_str::<Value>(&ran.stdout).unwrap()["hookSpecificOutput"]["hookEventName"],
        "SessionStart"
    );

    let session = Agent::claude(&server, "h1").session();
    assert_eq!(
        [&session["name"], &session["tmux_pane"], &session["watched"]],
        [&json!("shop"), &json!("%7"), &json!(true)]
    );
    session["desktop_link"].as_str().unwrap().has(DESKTOP);
    assert_silent(&server.sandbox, &["hook"], &event("PreToolUse"));

    // A codex that Claude Code started has inherited all of these.
    server
        .sandbox
        .feed(&["hook", "--client", "codex"], &variables, &event("SessionStart").replace("h1", "h2"))
        .wait()
        .unwrap();
    let codex = Agent::codex(&server, "h2").session();
    assert!(codex["tmux_pane"].is_null() && codex["desktop_link"].is_null() && codex["watched"] == false);
}

#[test]
fn only_a_sessions_start_starts_a_server() {
    let sandbox = Sandbox::new("");
    for name in ["UserPromptSubmit", "PreToolUse", "Stop", "SessionEnd"] {
        assert_silent(&sandbox, &["hook"], &event(name));
    }
    assert_eq!(sandbox.output(&["stop"]), "No server is running.");

    Ran::from(sandbox.feed(&["hook"], &[], &event("SessionStart"))).stdout.has("additionalContext");
    assert_eq!(sandbox.output(&["stop"]), "Stopped.");
}

#[test]
fn it_is_silent_about_bad_input_bad_settings_a_wrong_token_and_a_server_that_never_answers() {
    let server = Server::start("");
    assert_silent(&server.sandbox, &["hook"], "not JSON");
    assert_silent(&Sandbox::new("broken = "), &["hook"], &event("SessionStart"));

    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    server.sandbox.write("wrong.token", "wrong");
    for url in [server.url.clone(), format!("http://{}", mute.local_addr().unwrap())] {
        assert_silent(
            &server.sandbox,
            &["hook", "--url", &url, "--token-file", "wrong.token"],
            &event("PreToolUse"),
        );
    }
}

#[test]
fn from_another_machine_its_process_is_not_watched() {
    let (server, elsewhere) = (Server::shop(""), Sandbox::new(""));
    elsewhere.write("token", format!("{}\n", server.agent_token));
    let pid = std::process::id().to_string();
    let hook = elsewhere.feed(
        &["hook", "--url", &server.url, "--token-file", "token"],
        &[("CLAUDE_PID", &pid)],
        &event("SessionStart"),
    );
    Ran::from(hook).stdout.has("additionalContext");
    assert_eq!(Agent::claude(&server, "h1").session()["watched"], false);
}
