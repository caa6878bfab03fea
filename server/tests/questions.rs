use crate::support::*;

#[test]
fn an_answer_reaches_the_asker_and_can_be_kept_as_a_decision() {
    let server = Server::shop("");
    let agent = Agent::claude(&server, "h1");
    agent.start();
    for question in ["Which status?", "And when?", "And when?"] {
        agent.call("question_ask", json!({ "task": TASK, "question": question, "options": ["410", "301"] }));
    }
    assert!(agent.has_the_task());
    assert_eq!(server.get("/inbox")[0]["reasons"], json!(["question"]));
    server.on_task("task_get", json!({})).has("open questions: “Which status?”, “And when?”\n");

    let path = format!("/tasks/{TASK}/answers");
    let reply = json!({ "question": "Which status?", "answer": "410", "keep_as_decision": true });
    server.send(&server.agent_token, "POST", &format!("/api/v1{path}"), &reply.to_string()).expect(403);
    server.api("POST", &path, reply.clone()).expect(200);
    server.api("POST", &path, reply).expect(409);
    server.api("POST", &path, json!({ "question": "And when?", "answer": "In May" })).expect(200);

    agent.prompt().has("“Which status?”\n\nMy answer: 410").has("In May");
    server
        .call("decision_list", in_shop(json!({})))
        .has("Which status? — 410")
        .has("source: comment:1")
        .lacks("May");
    assert_eq!(server.get("/inbox"), json!([]));
}

#[test]
fn the_asker_hears_the_answer_on_another_sessions_task() {
    let server = Server::shop("");
    let [holder, asker] = ["h1", "h2"].map(|id| Agent::claude(&server, id));
    holder.call("task_claim", json!({ "task": TASK }));
    asker.call("question_ask", json!({ "task": TASK, "question": "May I help?" }));
    server
        .api(
            "POST",
            &format!("/tasks/{TASK}/answers"),
            json!({ "question": "May I help?", "answer": "Gladly" }),
        )
        .expect(200);
    asker.prompt().has("Gladly");
}
