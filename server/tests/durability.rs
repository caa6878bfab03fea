use std::{collections::BTreeSet, thread};

use crate::support::*;

fn from_eight_clients<T: Send>(work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let work = &work;
    thread::scope(|threads| {
        let clients: Vec<_> = (0..8).map(|client| threads.spawn(move || work(client))).collect();
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    })
}

#[test]
fn eight_clients_get_800_distinct_keys_that_all_survive_kill_9() {
    let mut server = Server::start("");
    server.call("project_upsert", json!({ "slug": "acme-shop" }));
    let create = |title: String| (server.create(&title).split("**").nth(1).unwrap().to_owned(), title);
    let created =
        from_eight_clients(|client| (0..100).map(|n| create(format!("{client}/{n}"))).collect::<Vec<_>>());
    let created: BTreeSet<_> = created.into_iter().flatten().collect();
    assert_eq!(created.iter().map(|(key, _)| key).collect::<BTreeSet<_>>().len(), 800);

    server.restart();
    let board = server.get("/projects/acme-shop/board");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let stored =
        board["cards"].as_array().unwrap().iter().map(|card| (text(&card["key"]), text(&card["title"])));
    assert_eq!(stored.collect::<BTreeSet<_>>(), created);
    server.create("Next").has("acme-shop-801");
}

#[test]
fn writers_to_one_task_all_succeed_unless_they_expect_a_version() {
    let server = Server::shop("");
    from_eight_clients(|client| {
        (0..20)
            .for_each(|n| _ = server.on_task("task_update", json!({ "progress": format!("{client}/{n}") })))
    });
    assert_eq!(server.task()["version"], 161);

    let raced = from_eight_clients(|client| {
        server.try_call("task_update", json!({ "task": TASK, "title": client, "expected_version": 161 }))
    });
    assert_eq!(raced.iter().filter(|answer| answer.is_ok()).count(), 1);
}

#[test]
fn a_database_of_another_program_is_refused_untouched() {
    let sandbox = Sandbox::new("");
    sandbox.sql("CREATE TABLE theirs (x)");
    let bytes = || std::fs::read(sandbox.path("home/relaybay.db")).unwrap();
    let before = bytes();

    let ran = sandbox.run(&["serve"]);
    assert_eq!(ran.code, 1);
    ran.stderr.has("another program made this database");
    assert_eq!(bytes(), before);
}

#[test]
fn a_database_of_a_newer_relaybay_is_refused() {
    let mut server = Server::shop("");
    server.kill();
    server.sandbox.sql("INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) VALUES (9999, '', 1, x'', 0)");
    server.sandbox.run(&["serve"]).stderr.has("a newer relaybay wrote this database");
}
