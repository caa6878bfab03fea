use std::{fs, os::unix::fs::PermissionsExt, thread};

use crate::support::*;

fn back_up(server: &Server) -> String {
    server.sandbox.output(&["backup", "backup.tar"]);
    server.sandbox.path("backup.tar").to_str().unwrap().into()
}

#[test]
fn a_backup_made_under_load_is_whole_on_another_machine() {
    let server = Server::shop("done_window_days = 3");
    server.upload("/tasks/1/attachments", PNG);
    server.call("create_quick_handoff", json!({ "target_agent": "codex", "task": "Tidy up" }));
    let backup = thread::scope(|threads| {
        let backup = threads.spawn(|| back_up(&server));
        while !backup.is_finished() {
            server.create("Meanwhile");
        }
        backup.join().unwrap()
    });
    assert_eq!(fs::metadata(&backup).unwrap().permissions().mode() & 0o777, 0o600);
    String::from_utf8_lossy(&fs::read(&backup).unwrap())
        .lacks(&server.owner_token)
        .lacks(&server.agent_token);
    server.sandbox.run(&["backup", &backup]).stderr.has("exists already");

    let elsewhere = Sandbox::new("");
    elsewhere.output(&["restore", &backup]);
    let restored = Server::start_with(elsewhere, |_| {});
    restored.sandbox.check_invariants();
    assert_eq!(restored.task(), server.task());
    assert_eq!(
        restored.api("GET", "/attachments/1", Value::Null).expect(200).text,
        String::from_utf8_lossy(PNG)
    );
    assert_eq!(restored.sandbox.read("home/config.toml"), "done_window_days = 3");
}

#[test]
fn a_restore_waits_for_the_server_to_stop_and_keeps_what_it_replaces() {
    let mut server = Server::shop("");
    let backup = back_up(&server);
    server.create("After the backup");
    server.sandbox.run(&["restore", &backup]).stderr.has("relaybay stop");

    server.kill();
    let printed = server.sandbox.output(&["restore", &backup]);
    let kept = printed.split(" is in ").nth(1).unwrap().split(',').next().unwrap();
    server.restart();
    server.api("GET", "/tasks/2", Value::Null).expect(404);
    server.sandbox.output(&["export", "--home", kept, "kept"]);
    server.sandbox.read("kept/projects/acme-shop/tasks/acme-shop-2.md").has("After the backup");
}

#[test]
fn what_is_not_a_whole_backup_changes_nothing() {
    let mut server = Server::shop("");
    server.upload("/tasks/1/attachments", PNG);
    let whole = fs::read(back_up(&server)).unwrap();
    server.kill();
    let mut damaged = whole.clone();
    damaged[20_000..60_000].fill(7);
    for bytes in
        [&b""[..], b"notes", &[0; 4096], &whole[..whole.len() / 2], &whole[..whole.len() - 2048], &damaged]
    {
        server.sandbox.write("bad.tar", bytes);
        let ran = server.sandbox.run(&["restore", "bad.tar"]);
        assert_eq!(ran.code, 1);
        ran.stderr.has("not a whole relaybay backup");
    }
    assert!(!server.sandbox.path("home/backups").exists());
    Sandbox::new("").run(&["backup", "x.tar"]).stderr.has("holds no data");
}
