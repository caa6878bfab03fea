//! Times every interface of the release binary at two sizes, beside the floor, as a markdown table.
//!
//! `make bench` runs it. `cargo bench -- task_` runs only the cases whose names hold that text.

mod cases;
mod corpus;
mod measure;
mod memory;
#[expect(dead_code, unused_imports, unused_macros, reason = "the tests use the rest")]
#[path = "../tests/support/mod.rs"]
mod support;

use std::env;

use self::{corpus::Corpus, measure::Bench};

/// Tasks, and events in the log.
const SIZES: [(usize, usize); 2] = [(1_000, 15_000), (10_000, 1_000_000)];

fn main() {
    let only = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let [small, large] = SIZES.map(|(tasks, events)| {
        eprintln!("Filling a home with {tasks} tasks and {events} events…");
        let corpus = Corpus::fill(tasks, events);
        let mut bench = Bench::new(&only);
        cases::all(&mut bench, &corpus);
        bench.rows
    });

    println!(
        "| Case | Small: p50 / p99 ms | × floor | Large: p50 / p99 ms | × small |\n|---|--:|--:|--:|--:|"
    );
    for (row, grown) in small.iter().zip(&large) {
        let floor = small.iter().find(|other| Some(other.name.as_str()) == row.floor);
        let ratio = floor.map(|floor| format!("{:.1}", row.p50 / floor.p50)).unwrap_or_default();
        println!("| {} | {row} | {ratio} | {grown} | {:.1} |", row.name, grown.p50 / row.p50);
    }
}
