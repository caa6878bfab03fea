//! What the tests and the benchmarks drive relaybay with.

mod agent;
mod bridge;
mod http;
mod invariants;
mod sandbox;
mod server;
mod stands;
mod stream;

pub use serde_json::{Value, json};

pub use self::{
    agent::Agent,
    bridge::Bridge,
    http::Reply,
    sandbox::{Ran, Sandbox},
    server::Server,
    stands::{DELETE_POD, LIVE, decision},
};

pub const TASK: &str = "acme-shop-1";
pub const DESKTOP: &str = "local_8f14e45f-ceea-467f-a0b6-1f1a2b3c4d5e";
pub const OTHER_DESKTOP: &str = "local_3f2b8c1e-7a54-4d0b-9c6e-2e51d7a90b14";

pub const PNG: &[u8] = include_bytes!("../../src/demo/screenshot.png");

/// The `steps` argument of a plan or a review.
pub fn in_shop(mut arguments: Value) -> Value {
    arguments["project"] = "acme-shop".into();
    arguments
}

pub fn steps(titles: &[&str]) -> Value {
    json!({ "steps": titles.iter().map(|title| json!({ "title": title })).collect::<Vec<_>>() })
}

/// `SEED`, or else a fixed one, so that a failure can be repeated.
pub fn seed() -> u64 {
    std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap())
}

/// Waits for something that another process brings about.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(20);
    while !holds() {
        assert!(std::time::Instant::now() < deadline, "it did not come to hold");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

pub trait Text {
    fn has(&self, part: &str) -> &Self;
    fn lacks(&self, part: &str) -> &Self;
}

impl Text for str {
    #[track_caller]
    fn has(&self, part: &str) -> &Self {
        assert!(self.contains(part), "expected {part:?} in:\n{self}");
        self
    }

    #[track_caller]
    fn lacks(&self, part: &str) -> &Self {
        assert!(!self.contains(part), "did not expect {part:?} in:\n{self}");
        self
    }
}

/// Compares `text`, with its times masked, to the stored snapshot of that name.
macro_rules! snapshot {
    ($name:literal, $text:expr) => {
        insta::with_settings!(
            { filters => vec![(r"\d{4}-\d\d-\d\d[ T][\d:.]+( UTC|Z)", "[time]")], omit_expression => true, prepend_module_to_snapshot => false },
            { insta::assert_snapshot!($name, $text) }
        )
    };
}
pub(crate) use snapshot;
