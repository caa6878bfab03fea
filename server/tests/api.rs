use crate::support::*;

#[test]
fn a_script_works_a_task_through_the_api() {
    let server = Server::start("");
    server.api("POST", "/projects", json!({ "slug": "acme-shop" })).expect(201);
    server.api("POST", "/projects", json!({ "slug": "acme-shop" })).expect(409);
    server.api("PATCH", "/projects/acme-shop", json!({ "name": "Acme Shop" })).expect(200);
    server
        .api("POST", "/projects/acme-shop/tasks", json!({ "title": "Pay", "branch": "b", "next_step": "-" }))
        .expect(201);
    server.api("PUT", "/tasks/1/session", json!({ "session": "Cart" })).expect(200);
    server
        .api("POST", "/tasks/1/reports", json!({ "body": "changed · S · *one*", "progress": "Half" }))
        .expect(201);
    server.api("POST", "/projects/acme-shop/decisions", json!({ "text": "Cards", "task": TASK })).expect(201);

    let moved =
        server.api("PATCH", "/tasks/1?expected_version=3", json!({ "stage": "review", "branch": null }));
    assert_eq!(moved.expect(200).json()["warnings"], json!([]));
    server.api("DELETE", "/tasks/1/session", Value::Null).expect(200);

    snapshot!("api_task", format!("{:#}", server.task()));
    assert_eq!(server.get("/projects")[0]["tasks"]["review"], 1);
    assert_eq!(server.get("/tasks?stage=review&project=acme-shop")["items"][0]["key"], TASK);
    assert_eq!(server.get("/tasks/1/reports")["items"], server.task()["reports"]["items"]);
    assert_eq!(server.get("/projects/acme-shop/decisions")["items"][0]["text"], "Cards");
    assert_eq!(server.get("/rules")["markdown"], server.call("rules_get", json!({})));
}

#[test]
fn bad_requests_say_what_to_do_and_change_nothing() {
    let server = Server::shop("rules_mode = 'strict'");
    let cases = [
        ("PATCH", "/tasks/1", r#"{"title": "#, 400, "parse the request body as JSON"),
        ("PATCH", "/tasks/1", r#"{"titel": "x"}"#, 400, "unknown field `titel`, expected one of `title`"),
        ("PATCH", "/tasks/1", r#"{"stage": "qa"}"#, 400, "stage: unknown variant `qa`"),
        ("PATCH", "/tasks/1", r#"{"stage": "done"}"#, 422, "Rules: moving to done"),
        ("PATCH", "/tasks/1?expected_version=7", r#"{"title": "x"}"#, 409, "Version conflict"),
        (
            "PATCH",
            "/tasks/1?expected_verison=7",
            r#"{"title": "x"}"#,
            400,
            "unknown field `expected_verison`",
        ),
        ("PATCH", "/tasks/1", r#"{"title": null}"#, 400, "title: it cannot be cleared"),
        ("GET", "/tasks/%ff", "", 400, "UTF-8"),
        ("PATCH", "/tasks/9", "{}", 404, "Unknown task"),
        ("POST", "/projects/acme-shop/tasks", "{}", 400, "needs a `title`"),
        ("GET", "/tasks?limit=many", "", 400, "limit"),
        ("GET", "/nothing", "", 404, "openapi.json"),
        ("DELETE", "/tasks/1", "", 405, "does not take DELETE"),
    ];
    let logged = server.logged_by(|| {
        for (method, path, body, status, advice) in cases {
            let reply = server.send(&server.agent_token, method, &format!("/api/v1{path}"), body);
            reply.expect(status).json()["message"].as_str().unwrap().has(advice);
        }
    });
    assert!(logged.is_empty());
}

#[test]
fn markdown_is_rendered_with_nothing_that_runs_or_loads() {
    let server = Server::shop("");
    let markdown = "<img src=x onerror=a()>\n\n[a](javascript:a()) [b](/api/v1) ![c](https://e.example/c.png) Vec<T>\n\n- [x] **d**";
    server.on_task("task_update", json!({ "description": markdown, "progress": ">".repeat(20_000) }));
    snapshot!("markdown", server.task()["description"]["html"].as_str().unwrap());
    assert_eq!(server.task()["progress"]["html"].as_str().unwrap().matches("<blockquote>").count(), 32);
}

#[test]
fn the_openapi_document_is_whole() {
    let document = Server::start("").request("GET", "/api/v1/openapi.json", &[], "").expect(200).json();
    assert!(
        document["paths"]["/api/v1/tasks/{key}"]["patch"]["parameters"]
            .to_string()
            .contains(r#""name":"key""#)
    );
    for reference in document.to_string().split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(document["components"]["schemas"][name].is_object(), "{name} is not defined");
    }
}

#[test]
fn the_board_is_served_for_every_view_under_a_strict_policy() {
    let server = Server::start("");
    let page = server.request("GET", "/p/any?task=any-1", &[], "");
    page.expect(200).headers["content-security-policy"]
        .to_str()
        .unwrap()
        .lacks("unsafe-inline")
        .has("default-src 'none'");

    let assets: Vec<_> = page.text.split('"').filter(|part| part.starts_with("/assets/")).collect();
    assert_eq!(assets.len(), 4);
    for asset in assets {
        let zipped = server.request("GET", asset, &[("accept-encoding", "gzip, br")], "");
        assert_eq!(zipped.expect(200).headers["content-encoding"], "br");
    }
    server.request("GET", "/assets/older/board.js", &[], "").expect(404);
}
