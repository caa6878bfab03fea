use std::{io::Write, net::TcpStream, os::unix::fs::PermissionsExt};

use crate::support::*;

#[test]
fn serve_prints_where_it_is_and_no_secret() {
    let server = Server::shop("");
    server.banner.has(&format!("{}/mcp", server.url)).has("relaybay open").lacks("code=");
    (server.banner.clone() + &server.log()).lacks(&server.agent_token).lacks(&server.owner_token);

    let mode = |name| server.sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("home"), mode("home/owner.token"), mode("home/agent.token")], [0o700, 0o600, 0o600]);
}

#[test]
fn a_home_has_one_server_and_a_port_has_one_home() {
    let server = Server::start("");
    let second = server.sandbox.run(&["serve"]);
    assert_eq!(second.code, 1);
    second.stderr.has(&format!("already runs on this home, at {}", server.url));
    server.sandbox.output(&["open", "--print"]).has(&server.url);

    Sandbox::new("")
        .run(&["serve", "--port", server.url.rsplit(':').next().unwrap()])
        .stderr
        .has("Choose another --port");
}

#[test]
fn token_prints_only_the_token_and_a_rotation_holds_at_once() {
    let server = Server::start("");
    assert_eq!(server.sandbox.run(&["token"]).stdout, format!("{}\n", server.agent_token));
    assert_ne!(server.agent_token, server.owner_token);

    let rotated = server.sandbox.output(&["token", "--rotate"]);
    for (token, status) in [(&server.agent_token, 401), (&rotated, 200), (&server.owner_token, 200)] {
        server.send(token, "GET", "/api/v1/projects", "").expect(status);
    }
}

#[test]
fn stop_ends_a_server_that_has_a_stream_and_a_stalled_request_open() {
    let mut server = Server::shop("");
    let mut stalled = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    write!(stalled, "POST /api/v1/sign-in HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n").unwrap();
    let stream = server.stream(None);

    assert_eq!(server.sandbox.output(&["stop"]), "Stopped.");
    assert!(server.process.wait().unwrap().success());
    assert_eq!(stream.count(), 1);
    assert!(!server.sandbox.path("home/relaybay.db-wal").exists(), "the database is one file again");
    assert_eq!(server.sandbox.output(&["stop"]), "No server is running.");
}

#[test]
fn open_starts_a_server_in_place_of_a_killed_one() {
    let mut server = Server::shop("");
    server.kill();
    let link = server.sandbox.output(&["open", "--print"]);
    let (url, code) = link.split_once("/#code=").unwrap();
    server.url = url.into();

    let signed_in = server.send("", "POST", "/api/v1/sign-in", &json!({ "code": code }).to_string());
    assert_eq!(signed_in.json()["token"], server.owner_token);
    assert_eq!(server.task()["title"], "Checkout page");
}

#[test]
#[cfg(target_os = "linux")]
fn a_background_server_inherits_only_the_allowed_variables() {
    let sandbox = Sandbox::new("pass_env = ['WANTED']");
    assert_eq!(
        Ran::from(sandbox.command(&["open", "--print"]).envs([("WANTED", "1"), ("DB_PASSWORD", "2")])).code,
        0
    );
    let pid = &serde_json::from_str::<Value>(&sandbox.read("home/server.json")).unwrap()["pid"];
    std::fs::read_to_string(format!("/proc/{pid}/environ"))
        .unwrap()
        .has("WANTED=1")
        .has("CODEX_HOME")
        .lacks("DB_PASSWORD");
}

#[test]
fn open_says_why_a_server_did_not_start() {
    let sandbox = Sandbox::new("");
    sandbox.write("home/relaybay.db", "not a database, but long enough to be read as the header of one");
    let ran = sandbox.run(&["open", "--print"]);
    assert_eq!(ran.code, 1);
    ran.stderr.has("not a database");
}

#[test]
fn the_demo_serves_its_own_home_and_deletes_it() {
    let mut server = Server::start_with(Sandbox::new(""), |command| _ = command.arg("demo"));
    let home = server.banner.lines().find_map(|line| line.strip_prefix("Home:")).unwrap().trim().to_owned();
    server.agent_token = server.sandbox.output(&["token", "--home", &home]);
    server.call("project_snapshot", json!({ "project": "acme-shop" })).has("## review").has("(stale)");

    server.sandbox.output(&["stop", "--home", &home]);
    assert!(server.process.wait().unwrap().success());
    assert!(!std::path::Path::new(&home).exists() && !server.sandbox.path("home/relaybay.db").exists());
}

#[test]
fn bash_completes_a_command_and_its_flags() {
    let sandbox = Sandbox::new("");
    sandbox.write("completions", sandbox.output(&["completions", "bash"]));
    let script = r#"source completions; COMP_WORDS=(relaybay open --pr) COMP_CWORD=2; _relaybay relaybay --pr open; echo "$COMPREPLY""#;
    let ran = Ran::from(&mut sandbox.command_of(&which::which("bash").unwrap(), &["-c", script]));
    assert_eq!(ran.stdout, "--print\n");
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let sandbox = Sandbox::new("");
    for args in [&["token"][..], &["completions", "bash"], &["doctor"], &["stop"]] {
        let (_, closed) = std::io::pipe().unwrap();
        let ran = Ran::from(sandbox.command(args).stdout(closed));
        assert_eq!((ran.code, ran.stderr), (sandbox.run(args).code, String::new()), "{args:?}");
    }
}
