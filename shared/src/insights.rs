//! How work has flowed: a project's Insights, and the digest of what is new.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{EventId, Stage, TaskKey, keywords::keywords};

keywords! {
    /// What an agent waits on the owner for.
    pub enum Wait {
        /// Its task has a question, a plan or a review for the owner, or names them in `waiting_on`.
        Answer = "answer",
        /// Its client shows a prompt, such as for a permission.
        Prompt = "prompt",
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Insights {
    /// Oldest first, up to today.
    pub days: Vec<Day>,
    /// Of the stays that ended within those days.
    pub stays: BTreeMap<Stage, Lengths>,
    /// Of the waits that ended within those days, or still go on.
    pub waits: BTreeMap<Wait, Lengths>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Day {
    pub date: String,
    /// How many tasks each stage held at its end.
    pub tasks: BTreeMap<Stage, u32>,
    /// Seconds, summed over all that waited.
    pub waited: BTreeMap<Wait, u64>,
    /// This and the next two are of the handoffs that were made on it and run by the server.
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cost_usd: f64,
}

/// In seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Lengths {
    pub count: usize,
    pub median: u64,
    /// Nine in ten took no longer.
    pub p90: u64,
}

/// What agents have done after some event.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Digest {
    /// The last event that it covers.
    pub as_of: EventId,
    /// There were too many events, and the older ones are left out.
    pub partial: bool,
    pub created: u32,
    pub moved: u32,
    pub reports: u32,
    pub decisions: u32,
    pub handoffs: u32,
    /// The calls on live stands that the guard denied.
    pub denials: u32,
    /// The latest of those that moved.
    pub moves: Vec<Move>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Move {
    pub key: TaskKey,
    pub title: String,
    pub from: Stage,
    pub to: Stage,
}
