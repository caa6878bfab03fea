//! relaybay's server and command line. `docs/architecture.md` is the map.

mod agents;
mod api;
mod backup;
pub mod cli;
mod client;
mod clock;
mod demo;
mod domain;
mod error;
mod export;
mod git;
mod globs;
mod home;
mod hooks;
mod http;
mod json;
mod lenient;
mod mcp;
mod server;
mod settings;
mod store;
mod text_file;

const VERSION: &str = env!("CARGO_PKG_VERSION");
