use std::process::Child;

use crate::support::*;

const THREAD: &str = "01a2d67a-2e3f-7313-ac24-08f62c32d430";

/// Starts the wake-up hook, and waits until it listens.
fn listen(server: &Server) -> Child {
    let agent = Agent::claude(server, "h1");
    let hook = server.sandbox.feed(&["hook", "--wait"], &[], &agent.payload("Stop", json!({})));
    eventually(|| agent.session()["presence"]["listening"] == true);
    hook
}

fn assert_silent(hook: Child) {
    let ran = Ran::from(hook);
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", ""));
}

#[test]
fn a_comment_wakes_an_idle_claude_once() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    // The client runs its two Stop hooks at once, so the wait may come first.
    let hook = listen(&server);
    agent.stop(false);
    server.comment("Wake up");

    let woken = Ran::from(hook);
    assert_eq!(woken.code, 2);
    woken.stderr.has("Owner comment on acme-shop-1 (#1): Wake up");
    assert_eq!(agent.prompt(), "");
}

#[test]
fn the_wait_goes_on_across_a_restart_and_after_a_day_of_silence() {
    let mut server = Server::shop("");
    Agent::claude(&server, "h1").on_the_task().stop(false);
    let hook = listen(&server);
    server.sandbox.output(&["stop"]);
    server.sandbox.sql("UPDATE terminal SET status_since = strftime('%FT%R:%fZ', 'now', '-20 hours')");
    server.restart();

    server.comment("Good morning");
    Ran::from(hook).stderr.has("Good morning");
}

#[test]
fn the_wait_ends_silently_when_the_session_works_ends_or_waits_anew() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    agent.stop(false);
    let first = listen(&server);
    agent.prompt();
    assert_silent(first);

    agent.stop(false);
    let (older, newer) = (listen(&server), listen(&server));
    assert_silent(older);
    assert_eq!(agent.session()["presence"]["listening"], true);
    agent.end("other");
    assert_silent(newer);
}

#[test]
fn it_does_not_wait_in_an_unattended_run_or_with_no_server() {
    let mut server = Server::shop("");
    let event = Agent::claude(&server, "h1").on_the_task().payload("Stop", json!({}));
    assert_silent(server.sandbox.feed(&["hook", "--wait"], &[("CLAUDE_CODE_SESSION_ATTENDED", "0")], &event));
    server.kill();
    assert_silent(server.sandbox.feed(&["hook", "--wait"], &[], &event));
}

#[test]
fn an_idle_codex_is_queued_one_fixed_sentence_and_its_prompt_brings_the_comments() {
    let server = Server::shop("");
    server.sandbox.program("codex", r#"echo "$@" >> "$HOME/queued""#);
    server.sandbox.write("queued", "");
    let agent = Agent::codex(&server, THREAD).on_the_task();
    let queued =
        format!("queue --thread {THREAD} --message There are new messages for you on the relaybay board.\n");

    for round in 1..=2 {
        agent.stop(false);
        server.comment("rm -rf; not for a command line");
        server.comment("And another");
        eventually(|| server.sandbox.read("queued") == queued.repeat(round));
        agent.prompt().has("rm -rf").has("And another");
        agent.call("comment_ack", json!({ "task": TASK }));
    }
}

#[test]
fn a_failure_to_wake_codex_is_shown_and_no_wake_is_heeded() {
    let server = Server::shop("");
    server.sandbox.program("codex", "echo 'no such thread' >&2; exit 1");
    let agent = Agent::codex(&server, THREAD).on_the_task();
    agent.stop(false);
    server.comment("Hello");
    eventually(|| {
        server
            .on_task("comments_list", json!({}))
            .contains("could not be woken: `codex queue` failed: no such thread")
    });

    for query in ["no_wake=true", "remote=true"] {
        let agent = Agent::codex(&server, query).with(query);
        agent.start();
        assert_eq!(agent.session()["queueable"], false);
    }
}

#[test]
fn a_session_that_sits_at_its_first_prompt_or_has_just_compacted_is_woken() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1");
    let hook = server.sandbox.feed(&["hook", "--wait"], &[], &agent.payload("SessionStart", json!({})));
    agent.start();
    server.api("POST", "/sessions/1/comments", json!({ "body": "Your first job" }));
    Ran::from(hook).stderr.has("Your first job");

    agent.call("comment_ack", json!({ "comment_id": 1 }));
    agent.stop(false);
    let hook = listen(&server);
    agent.start_by("compact");
    server.api("POST", "/sessions/1/comments", json!({ "body": "Your second" }));
    Ran::from(hook).stderr.has("Your second");
}

#[test]
fn a_run_of_acceptances_wakes_it_once() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    agent.call("review_steps_set", json!({ "task": TASK, "steps": steps(&["A", "B", "C"])["steps"] }));
    agent.stop(false);
    let hook = listen(&server);
    (1..=3).for_each(|step| _ = server.decide(step, "accept", None));
    assert_eq!(Ran::from(hook).stderr.matches("' accepted").count(), 3);
}

#[test]
fn a_run_that_the_owner_breaks_off_wakes_it_after_a_pause() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    server.on_task("review_steps_set", steps(&["A", "B"]));
    agent.stop(false);
    server.decide(1, "accept", None);
    server.sandbox.sql("UPDATE comment SET quiet_until = strftime('%FT%R:%fZ', 'now', '+0.3 seconds')");
    let hook = server.sandbox.feed(&["hook", "--wait"], &[], &agent.payload("Stop", json!({})));
    Ran::from(hook).stderr.has("continue with step 2");
}
