//! Which session a hook or a call belongs to.

use crate::support::*;

fn names(server: &Server) -> Vec<String> {
    server.get("/sessions").as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().into()).collect()
}

/// With a desktop session on `acme-shop-1`, in a project whose folder the agents start in.
fn with_desktop_session() -> Server {
    let server = Server::shop("");
    server.call("project_upsert", json!({ "slug": "acme-shop", "repo_path": "/srv/acme-shop" }));
    server.on_task("task_bind_session", json!({ "session": DESKTOP, "session_title": "Desk" }));
    server
}

#[test]
fn working_on_a_free_task_binds_it_with_nothing_passed() {
    for is_codex in [false, true] {
        let server = Server::shop("");
        let client = if is_codex { Agent::codex } else { Agent::claude };
        let (first, second) = (client(&server, "h1"), client(&server, "h2"));
        first.call("task_create", json!({ "project": "acme-shop", "title": "Not bound by creating" }));
        first.call("task_set_stage", json!({ "task": TASK, "stage": "review" }));
        assert_eq!(first.session()["tasks"], json!([]));

        first.call("task_set_stage", json!({ "task": TASK, "stage": "dev" })).has("version 3");
        second.call("report_add", json!({ "task": TASK, "body": "Not mine" }));
        second.call("report_add", json!({ "task": "acme-shop-2", "body": "Mine" }));
        assert!(first.has_the_task());
        assert_eq!(second.session()["tasks"][0]["key"], "acme-shop-2");
    }
}

#[test]
fn a_name_alone_binds_nothing() {
    let server = Server::shop("");
    server.on_task("task_set_stage", json!({ "stage": "dev", "session": "Just a name" }));
    assert!(server.task()["session"].is_null());
}

#[test]
fn a_name_only_labels_a_linked_caller_and_equal_labels_merge_nothing() {
    let server = Server::shop("");
    let (first, second) = (Agent::claude(&server, "h1"), Agent::codex(&server, "h2"));
    for agent in [&first, &second, &first, &second] {
        let arguments =
            json!({ "project": "acme-shop", "title": "T", "session": "Worker", "hook_session": "h1" });
        agent.call("task_create", arguments).lacks("Warning");
    }
    assert_eq!(names(&server), ["Worker", "Worker 2"]);
    assert_eq!([&first, &second].map(|it| it.session()["tasks"].as_array().unwrap().len()), [2, 2]);

    second.call("task_bind_session", json!({ "task": TASK, "session": "Worker" }));
    assert!(second.has_the_task(), "a linked caller that names its own label means itself");
}

#[test]
fn a_session_that_was_bound_by_name_becomes_the_agent_that_takes_that_name() {
    let server = Server::shop("");
    server.on_task("task_bind_session", json!({ "session": "worker" }));
    server.create("Two");
    let agent = Agent::claude(&server, "h1");
    agent.call("report_add", json!({ "task": "acme-shop-2", "body": "Before it gave its name" }));

    agent.call("task_update", json!({ "task": TASK, "session": "worker" }));
    assert_eq!(names(&server), ["worker"]);
    assert_eq!(agent.session()["tasks"].as_array().unwrap().len(), 2);
}

#[test]
fn hook_session_links_exactly_and_the_hooks_own_row_hands_over_its_status() {
    let server = Server::shop("");
    server.on_task("task_bind_session", json!({ "session": DESKTOP, "session_title": "Desk" }));
    let agent = Agent::claude(&server, "h1");
    agent.tool("Bash");

    server.on_task("task_update", json!({ "session": DESKTOP, "hook_session": "h1" }));
    assert_eq!(names(&server), ["Desk"]);
    assert_eq!(agent.state(), "working: Bash");
    server.comment("For the desk");
    agent.prompt().has("For the desk");
}

#[test]
fn clear_continues_the_session_of_that_process_and_no_other() {
    let server = Server::shop("");
    let cleared = Agent::claude(&server, "h1").with("process=1").on_the_task();
    let neighbour = Agent::claude(&server, "h2").with("process=2");
    neighbour.start();

    neighbour.end("clear");
    cleared.end("clear");
    let after = Agent::claude(&server, "h3").with("process=1");
    after.start_by("clear").has("Your task: acme-shop-1");
    cleared.end("other");
    assert!(after.has_the_task() && after.state().starts_with("working"));

    let unknown = Agent::claude(&server, "h4");
    unknown.start_by("clear").has("no task yet");
    Agent::codex(&server, "h5").with("process=1").start_by("clear").has("no task yet");
}

#[test]
fn resume_switches_to_another_conversation_and_back() {
    let server = Server::shop("");
    let first = Agent::claude(&server, "h1").with("process=1").on_the_task();
    first.end("resume");
    let second = Agent::claude(&server, "h2").with("process=1");
    second.start_by("resume").has("no task yet");
    assert!(first.has_the_task());

    second.end("resume");
    first.start_by("resume").has("Your task");
}

#[test]
fn a_desktop_window_keeps_its_session_and_a_run_inside_it_does_not_take_it() {
    let server = with_desktop_session();
    let in_window = |id, more| Agent::claude(&server, id).with(&format!("desktop_id={DESKTOP}&{more}"));
    let window = in_window("h1", "");
    window.start().has("Your task");

    in_window("h2", "unattended=true").start_by("resume").has("no task yet");
    in_window("h3", "").start().has("no task yet");
    assert!(window.has_the_task());

    let cleared = in_window("h4", "");
    cleared.start_by("clear");
    cleared.end("other");
    assert!(cleared.has_the_task(), "a desktop session keeps its tasks when it ends");
    in_window("h5", "").start().has("Your task");
}

#[test]
fn a_guess_from_the_folder_shows_a_status_but_gets_no_comment() {
    let server = with_desktop_session();
    server.comment("Only for the desk");
    let agent = Agent::claude(&server, "h1");
    agent.start().lacks("unread").lacks(TASK);
    assert!(agent.has_the_task() && agent.session()["link"] == "guessed");
    assert_eq!((agent.prompt(), agent.stop(false)), (String::new(), None));

    agent.call("task_update", json!({ "task": TASK, "session": DESKTOP }));
    agent.prompt().has("Only for the desk");
}

#[test]
fn a_guessed_agent_that_calls_as_nobody_gets_a_session_of_its_own() {
    let server = with_desktop_session();
    let agent = Agent::claude(&server, "h1");
    agent.start();
    agent.call("task_update", json!({ "task": TASK, "branch": "b" }));
    assert!(!agent.has_the_task());
    assert_eq!(names(&server), ["Desk", "acme-shop"]);
    assert!(server.get("/sessions/1")["status"].is_null());
}

#[test]
fn with_two_desktop_sessions_nothing_is_guessed() {
    let server = with_desktop_session();
    server.call("task_create", json!({ "project": "acme-shop", "title": "Two", "session": OTHER_DESKTOP }));
    let agent = Agent::claude(&server, "h1");
    agent.start();
    assert_eq!(agent.session()["link"], "unlinked");

    server.on_task("task_update", json!({ "session": DESKTOP, "hook_session": "h1" }));
    assert!(agent.has_the_task() && agent.session()["link"] == "exact");
}

#[test]
fn a_label_does_not_make_an_agent_the_ended_session_that_had_it() {
    let server = Server::shop("");
    let earlier = Agent::claude(&server, "h1").on_the_task();
    earlier.call("task_update", json!({ "task": TASK, "session": "dev" }));
    server.api("POST", "/sessions/1/comments", json!({ "body": "For the earlier one" }));
    earlier.end("other");

    let later = Agent::claude(&server, "h2");
    later.call("task_update", json!({ "task": TASK, "session": "dev" }));
    assert_eq!(later.prompt(), "");
    earlier.start_by("resume").has("Your task");
}
