//! The floors, and the command line.

use std::{fs, process::Command};

use futures::executor::block_on;
use sqlx::{ConnectOptions, sqlite::SqliteConnectOptions};

use crate::{
    corpus::Corpus,
    measure::{Bench, PROCESS, READ, WRITE},
    support::{Bridge, json},
};

pub fn floors(bench: &mut Bench, Corpus { server, .. }: &Corpus) {
    let empty_route = || server.request("GET", "/healthz", &[], "");
    bench.time(READ, None, || (), |()| empty_route());

    let file = SqliteConnectOptions::new().filename(server.sandbox.path("floor.db")).create_if_missing(true);
    let mut db = block_on(file.connect()).unwrap();
    let mut run = |sql: &'static str| block_on(sqlx::query(sql).execute(&mut db)).unwrap();
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE row (body)");
    bench.time(WRITE, None, || (), |()| (empty_route(), run("INSERT INTO row VALUES (randomblob(200))")));

    bench.time(PROCESS, None, || (), |()| Command::new("true").output().unwrap());
}

/// Stops the server.
pub fn all(bench: &mut Bench, Corpus { server, .. }: &Corpus) {
    let run = |args: &[&str]| server.sandbox.output(args);
    bench.time("CLI token", Some(PROCESS), || (), |()| run(&["token"]));
    bench.time("CLI open --print", Some(PROCESS), || (), |()| run(&["open", "--print"]));
    bench.time("CLI setup", Some(PROCESS), || (), |()| server.sandbox.run(&["setup"]));
    bench.time("CLI doctor", Some(PROCESS), || (), |()| server.sandbox.run(&["doctor"]));

    let vacant = |name: &str| {
        let path = server.sandbox.path(name);
        _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
    };
    bench.time("CLI backup", None, || vacant("all.tar"), |()| run(&["backup", "all.tar"]));
    let backed_up = || (vacant("restored"), server.sandbox.run(&["backup", "all.tar"]));
    bench.time("CLI restore", None, backed_up, |_| run(&["restore", "all.tar", "--home", "restored"]));
    bench.time("CLI export", None, || vacant("exported"), |()| run(&["export", "exported"]));

    let first_answer = |_| Bridge::start(&mut server.sandbox.command(&["mcp"])).call("rules_get", json!({}));
    bench.time(
        "CLI mcp until its first answer, with no server running",
        Some(PROCESS),
        || run(&["stop"]),
        first_answer,
    );
}
