//! Handoffs: work that one agent gives another, from its envelope to its checked result.

mod admission;
mod asker;
mod check;
mod claim;
mod config;
mod create;
mod diagnose;
mod finish;
mod history;
mod mirror;
mod notices;
mod owner;
mod prompt;
mod read;
mod record;
mod run;
mod run_log;
mod scope;
mod supervisor;
mod templates;
mod worktree;

pub use self::{
    asker::Asker,
    check::validate,
    claim::{claim, complete},
    create::{Created, create, from_template, quick_template},
    diagnose::{doctor, inspect_config},
    finish::{Ending, finish},
    notices::{Notice, Offer},
    owner::{Action, act},
    prompt::{Source, render},
    read::{Filter, add_note, envelope_path, get, list, open, wait_for},
    run_log::read_log,
    scope::Tracks,
    supervisor::stop_server_if_idle,
    templates::list_templates,
};
use self::{mirror::Mirror, supervisor::Runs};
pub(super) use self::{
    notices::{abandon_claims, offers_for, take_notices, untell},
    read::summaries,
};
use super::App;
use crate::error::Result;

/// What the server keeps of handoffs in memory.
#[derive(Default)]
pub struct Desk {
    mirror: Mirror,
    runs: Runs,
    pub tracks: Tracks,
}

impl Desk {
    /// Once the server is stopping: until each run has ended and its end is stored.
    pub async fn wind_down(&self) {
        self.runs.wind_down().await;
    }
}

/// At the server's start.
pub async fn resume(app: &App) -> Result<()> {
    history::take_in(app).await?;
    mirror::mend(app).await?;
    supervisor::start(app).await
}
