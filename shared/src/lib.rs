//! What crosses between the server and the board: ids, commands, views, events and limits.
//!
//! Nothing here does I/O, and everything builds for wasm. The `server` feature adds the schema
//! and SQLite traits, which the board leaves off.

mod access;
mod block;
mod changes;
mod comment;
mod decision;
mod document;
mod event;
mod field;
mod guard;
mod handoff;
mod holdup;
mod ids;
mod inbox;
mod insights;
mod keywords;
pub mod limits;
mod note;
mod order;
mod plan;
mod policy;
mod project;
mod report;
mod response;
mod review;
mod rules;
mod search;
mod session;
mod stand;
mod stream;
mod task;
mod text;

pub use access::*;
pub use block::*;
pub use changes::*;
pub use comment::*;
pub use decision::*;
pub use document::*;
pub use event::*;
pub use field::*;
pub use guard::*;
pub use handoff::*;
pub use holdup::*;
pub use ids::*;
pub use inbox::*;
pub use insights::*;
pub use note::*;
pub use order::*;
pub use plan::*;
pub use policy::*;
pub use project::*;
pub use report::*;
pub use response::*;
pub use review::*;
pub use rules::*;
pub use search::*;
pub use session::*;
pub use stand::*;
pub use stream::*;
pub use task::*;
pub use text::*;
