use crate::support::*;

#[test]
fn a_comment_is_sent_then_delivered_once_then_read() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    let list = || server.on_task("comments_list", json!({}));
    server.comment("Use the blue button");
    list().has("· sent").has("Delivery: acme-shop is working");

    let mut heard = String::new();
    assert_eq!(server.logged_by(|| heard = agent.tool("Bash")), ["comment.delivered"]);
    heard.has("Owner comment on acme-shop-1 (#1): Use the blue button\n").has("comment_ack");
    assert_eq!(agent.prompt(), "");
    list().has("delivered").has("to agent “acme-shop”");

    assert_eq!(
        agent.call("comment_add", json!({ "body": "It is blue now", "in_reply_to": 1 })),
        "Comment #2 added to **acme-shop-1**. Marked as read: #1."
    );
    assert_eq!(agent.stop(false), None);
    assert_eq!(server.task()["unread_replies"], 1);
    snapshot!("comments_list", list());

    server.comment("Thanks");
    assert_eq!(server.task()["unread_replies"], 0);
    server.on_task("comments_list", json!({ "unread_only": true })).has("Thanks").lacks("blue");
    server.call("decision_add", json!({ "project": "acme-shop", "text": "Blue", "source": "comment:1" }));
}

#[test]
fn after_an_acknowledgement_the_hooks_are_silent() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    let (first, _) = (server.comment("One"), server.comment("Two"));
    agent.prompt();

    assert_eq!(agent.call("comment_ack", json!({ "comment_id": first })), "Marked as read: #1.");
    assert_eq!(agent.call("comment_ack", json!({ "task": TASK })), "Marked as read: #2.");
    agent.call("comment_ack", json!({ "task": TASK })).has("nothing was unread");
    assert_eq!((agent.tool("Bash"), agent.stop(false)), (String::new(), None));
}

#[test]
fn a_comment_that_is_marked_read_before_it_was_delivered_is_shown_in_the_answer() {
    let server = Server::shop("");
    let agent = Agent::codex(&server, "h1").on_the_task();
    server.comment("Stop, wrong branch");
    agent.call("comment_add", json!({ "task": TASK, "body": "All done" })).has("(#1): Stop, wrong branch");
}

#[test]
fn bad_comment_calls_say_what_to_do() {
    let server = Server::shop("");
    server.create("Two");
    server.comment("Mine");
    server.on_task("comment_add", json!({ "body": "A reply", "in_reply_to": 1 }));

    server.refuse("comment_ack", json!({})).has("Pass `comment_id`");
    server.refuse("comment_ack", json!({ "comment_id": 2 })).has("not a comment of the owner");
    server.refuse("comment_add", json!({ "body": "x" })).has("Pass `task`");
    server
        .refuse("comment_add", json!({ "task": "acme-shop-2", "body": "x", "in_reply_to": 1 }))
        .has("is on acme-shop-1");
    server.refuse("comment_add", json!({ "task": TASK, "body": "x".repeat(4_001) })).has("the limit is 4000");
    server.api("POST", "/tasks/1/comments", json!({ "body": " " })).expect(400);
}

#[test]
fn a_reply_is_never_the_owners_whatever_its_token_or_name() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "comment_add", "arguments": { "task": TASK, "body": "Deploy" } } });
    server.send(&server.owner_token, "POST", "/mcp", &call.to_string()).expect(200);
    server.on_task("comment_add", json!({ "body": "Deploy", "session": "owner" }));
    assert_eq!((agent.prompt(), &server.task()["unread_replies"]), (String::new(), &json!(2)));
}

#[test]
fn only_the_main_agent_of_the_bound_session_gets_them() {
    let server = Server::shop("");
    let (bound, other) = (Agent::claude(&server, "h1").on_the_task(), Agent::claude(&server, "h2"));
    server.comment("For the first");
    assert_eq!(other.prompt(), "");
    assert_eq!(bound.hears("PreToolUse", json!({ "tool_name": "Read", "agent_id": "a1" })), "");
    bound.hears("PostToolUse", json!({ "tool_name": "Task" })).has("For the first");
}

#[test]
fn a_rebind_hands_unread_comments_to_the_new_session() {
    let server = Server::shop("");
    let (old, new) = (Agent::claude(&server, "h1").on_the_task(), Agent::codex(&server, "h2"));
    let (read, _) = (server.comment("Read"), server.comment("Unread"));
    old.call("comment_ack", json!({ "comment_id": read }));

    new.start();
    server.api("PUT", &format!("/sessions/{}/tasks/{TASK}", new.session()["id"]), Value::Null).expect(200);
    new.prompt().has("Unread").lacks("(#1)");
    assert_eq!(old.stop(false), None);
}

#[test]
fn many_comments_come_over_several_events_within_the_clients_limit() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    (0..5).for_each(|_| _ = server.comment(&"長".repeat(3_000)));
    let answers = [(); 4].map(|()| agent.tool("Bash"));
    assert_eq!(answers.each_ref().map(|answer| answer.matches("Owner comment").count()), [2, 2, 1, 0]);
    assert!(answers.iter().all(|answer| answer.chars().count() <= 8_000));
}

#[test]
fn stop_is_blocked_twice_a_turn_and_twice_a_comment() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    server.comment("First");
    assert_eq!(agent.stop(true), None, "another hook is already continuing the turn");

    agent.stop(false).unwrap().has("First");
    assert_eq!(agent.session()["status"], "working");
    server.comment("Second");
    agent.stop(true).unwrap().has("First").has("Second");
    assert_eq!(agent.stop(true), None, "twice in this turn");
    assert_eq!(agent.session()["status"], "idle");

    agent.prompt();
    agent.stop(false).unwrap().has("Second").lacks("First");
    assert_eq!(agent.stop(true), None, "twice for each comment");
}

#[test]
fn the_owner_writes_to_a_session_with_no_task_and_it_replies() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1");
    agent.start();
    server.api("POST", "/sessions/1/comments", json!({ "body": "What are you on?" })).expect(201);

    agent.tool("Bash").has("Owner comment to you (#1): What are you on?");
    agent
        .call("comment_add", json!({ "body": "The README" }))
        .has("your thread with the owner. Marked as read: #1.");
    assert_eq!(server.get("/sessions/1/comments")["items"][0]["body"]["text"], "The README");
    assert_eq!(agent.session()["unread_replies"], 1);

    server.api("POST", "/sessions/1/comments/read", Value::Null).expect(204);
    assert_eq!(agent.session()["unread_replies"], 0);
}

#[test]
fn the_list_says_why_a_comment_has_not_arrived() {
    let server = Server::shop("");
    server.comment("Anyone?");
    let why = |reason| _ = server.on_task("comments_list", json!({})).has(reason);
    why("No session is bound");
    server.on_task("task_bind_session", json!({ "session": "Named" }));
    why("Named has sent no hook");

    let agent = Agent::claude(&server, "h1");
    agent.hook("PermissionRequest", json!({}));
    server.on_task("task_bind_session", json!({ "session": "acme-shop" }));
    why("is waiting in its terminal");
    agent.stop(true);
    why("with its next prompt");
    agent.end("resume");
    why("has ended");
}

#[test]
fn another_agents_remark_leaves_the_comment_for_the_agent_that_it_is_meant_for() {
    let server = Server::shop("");
    let bound = Agent::claude(&server, "h1").on_the_task();
    server.comment("For the bound one");
    Agent::codex(&server, "h2")
        .call("comment_add", json!({ "task": TASK, "body": "FYI" }))
        .lacks("For the bound one");
    bound.prompt().has("For the bound one");
}

#[test]
fn a_comment_for_a_hook_that_ran_out_of_time_comes_with_the_next() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").on_the_task();
    server.comment("Do not lose me");
    let mut stream = server.stream(None);
    server.sandbox.while_locked(|| {
        let hook = server.sandbox.feed(&["hook"], &[], &agent.payload("PreToolUse", json!({})));
        assert_eq!(Ran::from(hook).stdout, "");
    });
    assert!(stream.any(|message| message["event"]["type"] == "comment.delivered"));
    eventually(|| agent.tool("Bash").contains("Do not lose me"));
}

#[test]
fn another_agent_cannot_acknowledge_all_that_is_meant_for_the_tasks_own() {
    let server = Server::shop("");
    let (own, other) = (Agent::claude(&server, "h1").on_the_task(), Agent::claude(&server, "h2"));
    other.start();
    server.comment("Do not deploy");
    other.try_call("comment_ack", json!({ "task": TASK })).unwrap_err().has("Another session");
    own.prompt().has("Do not deploy");
}
