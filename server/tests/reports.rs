use crate::support::*;

#[test]
fn the_first_line_is_read_as_models_write_it() {
    let server = Server::shop("");
    let lines = [
        ("verified · M · checkout works", " (verified · M): checkout works"),
        ("Blocked - s - a re-run - later", " (blocked · S): a re-run - later"),
        ("pushed|L|a | b", " (pushed · L): a | b"),
        ("**committed locally · M · `x` is in**", " (committed locally · M): `x` is in"),
        ("## changed — S — uses `y`", " (changed · S): uses `y`"),
        ("verified end-to-end · M · x", " (verified end-to-end · M): x"),
        ("finished · M · not a state", ": finished · M · not a state"),
        ("Just some words", ": Just some words"),
    ];
    for (number, (line, said)) in (1..).zip(lines) {
        let answer = server.on_task("report_add", json!({ "body": format!("\r\n{line}\r\n\r\nMore.") }));
        assert_eq!(answer, format!("Report #{number} added to **acme-shop-1**{said}"));
    }
    assert_eq!(server.task()["size"], "M", "the first size stays");
    assert!(
        server
            .on_task("report_add", json!({ "body": "x".repeat(300) }))
            .ends_with(&format!(": {}…", "x".repeat(199)))
    );
}

#[test]
fn task_fields_are_saved_with_the_report_in_one_version() {
    let server = Server::shop("");
    let report = json!({ "body": "One", "progress": "P", "next_step": "N", "waiting_on": "W" });
    assert_eq!(server.logged_by(|| server.on_task("report_add", report)), ["task.updated", "report.added"]);
    assert_eq!(server.logged_by(|| server.on_task("report_add", json!({ "body": "Two" }))), ["report.added"]);
    assert_eq!([&server.task()["version"], &server.task()["progress"]["text"]], [&json!(2), &json!("P")]);

    server.on_task("report_add", json!({ "body": "Three", "progress": "-" }));
    assert!(server.task()["progress"].is_null());
    server
        .on_task("task_get", json!({ "reports": 2 }))
        .has("Three")
        .has("Two")
        .lacks("One")
        .has("older reports");
}

#[test]
fn an_empty_or_overlong_report_is_refused() {
    let server = Server::shop("");
    server.refuse("report_add", json!({ "task": TASK, "body": " \n" })).has("`body` is empty");
    server
        .refuse("report_add", json!({ "task": TASK, "body": "x".repeat(200_001) }))
        .has("the limit is 200000");
}
