//! The agent's todo list, and reminders of its plan.

use crate::support::*;

fn todo_tool(agent: &Agent, tool: &str, input: Value, response: Value) -> String {
    agent.hears("PostToolUse", json!({ "tool_name": tool, "tool_input": input, "tool_response": response }))
}

fn create(agent: &Agent, id: &str, subject: &str) -> String {
    todo_tool(agent, "TaskCreate", json!({ "subject": subject }), json!({ "task": { "id": id } }))
}

fn update(agent: &Agent, id: &str, status: &str) -> String {
    todo_tool(agent, "TaskUpdate", json!({ "taskId": id, "status": status }), json!({ "success": true }))
}

#[test]
fn the_todo_follows_each_of_the_todo_tools_and_starts_empty_under_a_new_id() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1").with("process=1").on_the_task();
    let todo = || server.on_task("plan_get", json!({})).split_once("todo\n").map(|(_, list)| list.to_owned());
    for (id, subject) in [("1", "Form"), ("2", "Tests"), ("3", "Docs")] {
        create(&agent, id, subject);
    }
    for (id, status) in [("1", "completed"), ("2", "in_progress"), ("3", "deleted")] {
        assert_eq!(server.logged_by(|| update(&agent, id, status)), ["session.todo_updated"]);
    }
    assert_eq!(todo().unwrap(), "- [done] Form\n- [in_progress] Tests");

    let todos = json!({ "todos": [{ "content": "All new", "status": "pending" }] });
    agent.hook("PostToolUse", json!({ "tool_name": "TodoWrite", "tool_input": todos, "agent_id": "a1" }));
    todo().unwrap().has("Form");
    todo_tool(&agent, "TodoWrite", todos, json!({}));
    assert_eq!(todo().unwrap(), "- [pending] All new");
    server.on_task("task_set_stage", json!({ "stage": "plan" }));
    server.on_task("task_set_stage", json!({ "stage": "dev" })).lacks("Hint");

    Agent::claude(&server, "h2").with("process=1").start_by("clear");
    assert_eq!(todo(), None);
}

#[test]
fn it_is_reminded_at_a_start_after_a_new_todo_and_every_so_many_calls_until_the_plan_is_finished() {
    let server = Server::shop("plan_reminder_every = 3");
    let agent = Agent::claude(&server, "h1").on_the_task();
    server.on_task("plan_set", json!({ "steps": [{ "title": "Page", "details": "Add and edit." }] }));
    let reminder = "Plan of acme-shop-1 (draft): step 1/1 'Page' — Add and edit.";
    let calls = || [(); 6].map(|()| !agent.hears("PostToolUse", json!({ "tool_name": "Read" })).is_empty());

    agent.start_by("resume").has(reminder);
    assert_eq!(create(&agent, "1", "Form"), "", "it would say nothing new");
    assert_eq!(update(&agent, "1", "in_progress"), format!("{reminder} Now doing: Form"));
    (0..5).for_each(|_| assert_eq!(agent.hears("PostToolUse", json!({ "agent_id": "a1" })), ""));
    assert_eq!(calls(), [false, false, true, false, false, true]);

    server.on_task("plan_step_update", json!({ "step": 1, "status": "done", "conformance": "as planned" }));
    assert_eq!(calls(), [false; 6]);
    agent.start_by("compact").lacks("Plan of");
}
