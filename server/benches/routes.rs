//! The JSON API.

use std::thread;

use crate::{
    corpus::{Corpus, document, rare_word, session, stage, words},
    measure::{Bench, READ, WRITE},
    support::{Agent, DELETE_POD, PNG, Value, eventually, json},
};

/// A route, and what makes its request: the `body`, and a value for each `{name}` that has no default.
type Case<'a> = (&'a str, &'a dyn Fn() -> Value);

const READS: [&str; 37] = [
    "/projects",
    "/projects/{slug}",
    "/projects/{slug}/board",
    "/board",
    "/inbox",
    "/projects/{slug}/archived-tasks",
    "/projects/{slug}/insights",
    "/digest?since=0",
    "/activity",
    "/activity?task={key}",
    "/tasks?limit=50",
    "/tasks/{key}",
    "/tasks/{key}/reports",
    "/tasks/{key}/comments",
    "/tasks/{key}/plan",
    "/tasks/{key}/review",
    "/tasks/{key}/start-commands",
    "/tasks/{key}/changes",
    "/tasks/{key}/changes/file?path=notes.md",
    "/projects/{slug}/decisions",
    "/projects/{slug}/docs",
    "/projects/{slug}/docs/{doc}",
    "/projects/{slug}/docs/{doc}/versions",
    "/projects/{slug}/docs/{doc}/diff?from=0&to=1",
    "/notes?project=main",
    "/notes/{id}",
    "/blocks",
    "/rules?project=main",
    "/projects/{slug}/environments",
    "/policy",
    "/projects/{slug}/templates",
    "/proposals",
    "/holdups",
    "/sessions",
    "/sessions/{id}",
    "/sessions/{id}/comments",
    "/integrations",
];

pub fn all(bench: &mut Bench, corpus: &Corpus) {
    let server = &corpus.server;
    server.call("doc_update", json!({ "project": "main", "doc": "spec", "body": document(10), "reason": "Draft", "base_version": 0 }));
    server.api("PATCH", "/projects/main", json!({ "repo_path": server.sandbox.path("repo") })).expect(200);
    for path in READS {
        time(bench, corpus, &[(&format!("GET {path}"), &|| json!({}))]);
    }
    server.api("PATCH", "/projects/main", json!({ "repo_path": null })).expect(200);
    tasks(bench, corpus);
    projects(bench, corpus);
    texts(bench, corpus);
    agents(bench, corpus);

    let upload = |task| server.upload(&format!("/tasks/{task}/attachments"), PNG);
    bench.time("API POST /tasks/{key}/attachments", Some(WRITE), || corpus.any_task(), upload);
    let mut stream = server.stream(None).skip(1);
    let write = || json!({ "task": corpus.any_task(), "branch": fastrand::u64(..) >> 1 });
    bench.time("API GET /events, from a task_update to its event", Some(WRITE), write, |arguments| {
        server.call("task_update", arguments);
        stream.next()
    });
}

fn time(bench: &mut Bench, corpus: &Corpus, cases: &[Case]) {
    for (route, request) in cases {
        let (method, template) = route.split_once(' ').unwrap();
        let prepare = || {
            let mut values = json!({ "slug": "main", "key": corpus.any_task(), "doc": "spec", "id": 1 });
            values.as_object_mut().unwrap().append(request().as_object_mut().unwrap());
            let fill = |path: String, (name, value): (&String, &Value)| {
                path.replace(&format!("{{{name}}}"), value.to_string().trim_matches('"'))
            };
            (values.as_object().unwrap().iter().fold(template.to_owned(), fill), values["body"].take())
        };
        bench.time(
            &format!("API {route}"),
            Some(if method == "GET" { READ } else { WRITE }),
            prepare,
            |(path, body)| {
                let reply = corpus.server.api(method, &path, body);
                assert!(reply.status < 300, "{route}: {}", reply.text);
            },
        );
    }
}

fn tasks(bench: &mut Bench, corpus: &Corpus) {
    let server = &corpus.server;
    let after = |tool: &str, mut arguments: Value| {
        arguments["task"] = corpus.any_task().into();
        server.call(tool, arguments.clone());
        arguments["task"].as_str().unwrap().to_owned()
    };
    let steps = || json!({ "steps": [{ "title": words(5) }, { "title": words(5) }] });
    let waiting =
        || after("task_update", json!({ "stage": "dev", "waiting_on": format!("owner ({})", rare_word()) }));
    let restored = |key: String| {
        server.api("DELETE", &format!("/tasks/{key}/archived"), Value::Null);
        json!({ "key": key })
    };
    time(
        bench,
        corpus,
        &[
            ("POST /projects/{slug}/tasks", &|| json!({ "slug": "extra", "body": { "title": words(6) } })),
            ("PATCH /tasks/{key}", &|| json!({ "body": { "title": words(6) } })),
            (
                "PUT /tasks/{key}/place",
                &|| json!({ "body": { "stage": stage(), "below": corpus.any_task() } }),
            ),
            ("PUT /tasks/{key}/archived", &|| restored("extra-1".into())),
            ("DELETE /tasks/{key}/archived", &|| {
                server.api("PUT", "/tasks/extra-1/archived", Value::Null);
                json!({ "key": "extra-1" })
            }),
            ("POST /tasks/{key}/reports", &|| json!({ "body": { "body": words(100) } })),
            ("POST /tasks/{key}/comments", &|| json!({ "body": { "body": words(30) } })),
            ("POST /tasks/{key}/comments/read", &|| json!({})),
            ("PUT /tasks/{key}/session", &|| json!({ "body": { "session": session() } })),
            (
                "DELETE /tasks/{key}/session",
                &|| json!({ "key": after("task_bind_session", json!({ "session": session() })) }),
            ),
            (
                "PUT /tasks/{key}/muted/{reason}",
                &|| json!({ "key": waiting(), "reason": "waiting", "body": { "minutes": 60 } }),
            ),
            ("DELETE /tasks/{key}/muted/{reason}", &|| {
                let key = waiting();
                server.api("PUT", &format!("/tasks/{key}/muted/waiting"), json!({ "minutes": 60 }));
                json!({ "key": key, "reason": "waiting" })
            }),
            ("POST /tasks/{key}/plan/decision", &|| {
                let key = after("plan_set", steps());
                json!({ "key": key, "body": { "revision": server.get(&format!("/tasks/{key}/plan"))["revision"] } })
            }),
            ("POST /tasks/{key}/review/decisions", &|| {
                let key = after("review_steps_set", steps());
                let revision = &server.get(&format!("/tasks/{key}/review"))["steps"][0]["revision"];
                json!({ "key": key, "body": [{ "step": 1, "revision": revision, "verdict": "accept" }] })
            }),
            ("POST /tasks/{key}/answers", &|| {
                let question = words(10);
                server.call("question_ask", json!({ "task": "extra-2", "question": question }));
                json!({ "key": "extra-2", "body": { "question": question, "answer": words(5) } })
            }),
            ("GET /attachments/{id}", &|| json!({ "id": corpus.attachment() })),
            ("DELETE /attachments/{id}", &|| json!({ "id": corpus.attachment() })),
        ],
    );
}

fn projects(bench: &mut Bench, corpus: &Corpus) {
    let server = &corpus.server;
    let shop = |body: Value| json!({ "slug": "acme-shop", "name": "test", "body": body });
    let spare = "/projects/acme-shop/environments/spare?confirm=true";
    let flipped = |method| {
        server.api(method, "/projects/acme-shop/archived", Value::Null);
        shop(Value::Null)
    };
    let proposal = || {
        corpus.reject_proposals();
        let change = json!({ "environment": "test", "notes": words(10) });
        server.call(
            "environment_propose",
            json!({ "project": "acme-shop", "change": change, "reason": words(8) }),
        );
        json!({ "id": server.get("/proposals")[0]["id"] })
    };
    let layer = || json!({ "description": words(8) });
    time(
        bench,
        corpus,
        &[
            ("PATCH /projects/{slug}", &|| shop(json!({ "description": words(10) }))),
            ("PUT /projects/{slug}/archived", &|| flipped("DELETE")),
            ("DELETE /projects/{slug}/archived", &|| flipped("PUT")),
            ("PUT /projects/{slug}/rules", &|| {
                shop(json!({ "text": json!({ "guidance": words(20) }).to_string() }))
            }),
            ("POST /projects/{slug}/environments", &|| {
                server.api("DELETE", spare, Value::Null);
                shop(json!({ "name": "spare", "kind": "test" }))
            }),
            ("DELETE /projects/{slug}/environments/{name}", &|| {
                server.api(
                    "POST",
                    "/projects/acme-shop/environments",
                    json!({ "name": "spare", "kind": "test" }),
                );
                json!({ "slug": "acme-shop", "name": "spare" })
            }),
            ("PATCH /projects/{slug}/environments/{name}", &|| shop(json!({ "notes": words(10) }))),
            ("POST /projects/{slug}/guard", &|| shop(json!({ "command": DELETE_POD }))),
            ("PATCH /policy?scope=extra&confirm=true", &|| json!({ "body": layer() })),
            ("PUT /policy?scope=extra&confirm=true", &|| json!({ "body": { "text": layer().to_string() } })),
            ("POST /proposals/{id}/accept", &proposal),
            ("POST /proposals/{id}/reject", &proposal),
            ("POST /sign-in/codes", &|| json!({})),
            (
                "POST /sign-in",
                &|| json!({ "body": server.api("POST", "/sign-in/codes", Value::Null).json() }),
            ),
        ],
    );
}

fn texts(bench: &mut Bench, corpus: &Corpus) {
    let server = &corpus.server;
    let version = |path| server.get(path)["version"].clone();
    let block = || json!({ "base_version": 0, "body": words(80) });
    let base = document(10);
    time(
        bench,
        corpus,
        &[
            ("GET /search?q={word}", &|| json!({ "word": rare_word() })),
            ("POST /projects/{slug}/decisions", &|| json!({ "body": { "text": words(20) } })),
            (
                "PUT /projects/{slug}/docs/{doc}",
                &|| json!({ "body": { "body": document(10), "reason": "Edit", "base_version": version("/projects/main/docs/spec") } }),
            ),
            (
                "POST /notes",
                &|| json!({ "body": { "scope": "global", "fields": { "title": words(6), "body": words(60) } } }),
            ),
            (
                "PATCH /notes/{id}",
                &|| json!({ "body": { "base_version": version("/notes/1"), "fields": { "body": words(60) } } }),
            ),
            ("PUT /blocks/{label}?project=extra", &|| {
                server.api("DELETE", "/blocks/spare?project=extra&base_version=1", Value::Null);
                json!({ "label": "spare", "body": block() })
            }),
            ("DELETE /blocks/{label}?project=extra&base_version=1", &|| {
                server.api("PUT", "/blocks/spare?project=extra", block());
                json!({ "label": "spare" })
            }),
            ("POST /text/preview", &|| json!({ "body": { "text": base } })),
            (
                "POST /text/merge",
                &|| json!({ "body": { "base": base, "mine": format!("Mine\n{base}"), "theirs": format!("{base}\nTheirs") } }),
            ),
        ],
    );
}

fn agents(bench: &mut Bench, corpus: &Corpus) {
    let server = &corpus.server;
    let agent = &Agent::claude(server, "asks").with("process=elsewhere");
    let session = |body: Value| {
        agent.prompt();
        json!({ "id": agent.session()["id"], "body": body })
    };
    let handoff = || json!({ "id": corpus.handoff(), "action": "cancel" });
    thread::scope(|threads| {
        let held = |choice: &str| {
            let call = json!({ "tool_name": "Bash", "tool_input": { "command": format!("make {}", fastrand::u64(..)) } });
            let hook = threads.spawn(|| agent.hook("PermissionRequest", call));
            let request = || {
                server.get("/holdups")["open"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .find(|it| it["kind"] == "permission")
                    .cloned()
            };
            eventually(|| request().is_some() || hook.is_finished());
            json!({ "id": request().unwrap()["id"], "body": { "choice": choice } })
        };
        time(
            bench,
            corpus,
            &[
                ("PATCH /sessions/{id}", &|| {
                    session(json!({ "name": format!("Name {}", fastrand::u32(..)) }))
                }),
                ("POST /sessions/{id}/comments", &|| session(json!({ "body": words(20) }))),
                ("POST /sessions/{id}/comments/read", &|| session(Value::Null)),
                ("PUT /sessions/{id}/tasks/{key}", &|| session(Value::Null)),
                (
                    "POST /tasks/{key}/assign",
                    &|| json!({ "key": corpus.fresh_task(), "body": { "session": session(Value::Null)["id"] } }),
                ),
                ("POST /holdups/{id}", &|| held("allow")),
                ("DELETE /allowances/{id}", &|| {
                    let mut request = held("allow_for_session");
                    server.api(
                        "POST",
                        &format!("/holdups/{}", request["id"].as_str().unwrap()),
                        request["body"].take(),
                    );
                    json!({ "id": server.get("/holdups")["allowances"][0]["id"] })
                }),
                ("POST /sessions/{id}/end", &|| {
                    let brief = Agent::claude(server, "brief");
                    brief.start();
                    json!({ "id": brief.session()["id"] })
                }),
                ("GET /handoffs", &|| json!({})),
                ("POST /handoffs", &|| json!({ "body": { "template": "codex-review", "task": words(80) } })),
                ("GET /handoffs/{id}", &handoff),
                ("GET /handoffs/{id}/log", &handoff),
                ("POST /handoffs/{id}/{action}", &handoff),
            ],
        );
    });
}

/// Last, since hundreds of projects would slow the other cases.
pub fn new_projects(bench: &mut Bench, corpus: &Corpus) {
    time(
        bench,
        corpus,
        &[("POST /projects", &|| json!({ "body": { "slug": format!("p{}", fastrand::u32(..)) } }))],
    );
}
