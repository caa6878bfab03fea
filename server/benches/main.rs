//! Times every interface of the release binary at two sizes, beside the floor, as a markdown table.
//!
//! `make bench` runs it. `cargo bench -- 'task_|Hook'` runs only the cases whose names hold one of those.

mod commands;
mod corpus;
mod hooks;
mod measure;
mod memory;
mod routes;
#[expect(dead_code, unused_imports, unused_macros, reason = "the tests use the rest")]
#[path = "../tests/support/mod.rs"]
mod support;
mod tools;

use std::env;

use self::{
    corpus::Corpus,
    measure::Bench,
    support::{Server, json},
};

/// Tasks, and events in the log. A debug build, as in `cargo test --benches`, only shows that the cases work.
const SIZES: [(usize, usize); 2] =
    if cfg!(debug_assertions) { [(16, 200); 2] } else { [(1_000, 15_000), (10_000, 1_000_000)] };

const GROUPS: [fn(&mut Bench, &Corpus); 10] = [
    commands::floors,
    tools::tasks,
    memory::all,
    tools::handoffs,
    routes::all,
    hooks::events,
    hooks::guard,
    hooks::under_load,
    routes::new_projects,
    commands::all,
];

/// How the name of a case starts, for each tool and each route that the server has.
fn interfaces(server: &Server) -> Vec<String> {
    let tools = server.rpc("tools/list", json!({}))["result"]["tools"].take();
    let tools =
        tools.as_array().unwrap().iter().map(|tool| format!("MCP {}", tool["name"].as_str().unwrap()));
    tools.chain(server.routes().into_iter().map(|(method, path)| format!("API {method} {path}"))).collect()
}

fn main() {
    let only = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let [small, large] = SIZES.map(|(tasks, events)| {
        eprintln!("Filling a home with {tasks} tasks and {events} events…");
        let corpus = Corpus::fill(tasks, events);
        let (mut bench, names) = (Bench::new(&only), interfaces(&corpus.server));
        GROUPS.iter().for_each(|group| group(&mut bench, &corpus));
        if only.is_empty() {
            names.iter().for_each(|name| assert!(bench.has_timed(name), "no case times {name}"));
        }
        bench.rows
    });

    println!(
        "| Case | Small: p50 / p99 ms | × floor | On stdio: p50 | Large: p50 / p99 ms | × small |\n|---|--:|--:|--:|--:|--:|"
    );
    let p50 = |name: &str| small.iter().find(|row| row.name == name).map(|row| row.p50);
    for (row, grown) in small.iter().zip(&large).filter(|(row, _)| !row.name.starts_with("stdio")) {
        let ratio =
            row.floor.and_then(p50).map(|floor| format!("{:.1}", row.p50 / floor)).unwrap_or_default();
        let stdio = row.name.strip_prefix("MCP").and_then(|case| p50(&format!("stdio{case}")));
        let stdio = stdio.map(|p50| format!("{p50:.2}")).unwrap_or_default();
        println!("| {} | {row} | {ratio} | {stdio} | {grown} | {:.1} |", row.name, grown.p50 / row.p50);
    }
}
