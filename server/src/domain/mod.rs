//! The use cases, a module a feature, each beside its SQL. Nothing here knows HTTP or MCP.

mod atlas;
pub mod attachments;
pub mod blocks;
pub mod changes;
pub mod comments;
pub mod decisions;
pub mod documents;
pub mod events;
pub mod folders;
pub mod guard;
pub mod handoffs;
pub mod holdups;
pub mod inbox;
pub mod insights;
pub mod notes;
pub mod paging;
pub mod plans;
pub mod policy;
pub mod projects;
pub mod proposals;
pub mod questions;
pub mod reports;
pub mod review;
pub mod rules;
pub mod search;
pub mod secrets;
pub mod sessions;
pub mod sign_in;
pub mod snapshot;
pub mod stands;
mod steps;
pub mod tasks;
mod text;
mod write;

use std::{ops::Deref, sync::Arc};

use tokio_util::sync::CancellationToken;

pub use self::write::Caller;
use self::{rules::Rulebook, sessions::Presences, sign_in::SignInCodes, write::Write};
use crate::{error::Result, home::Home, settings::Settings, store::Store};

/// What the use cases work with. It holds none of them.
#[derive(Clone)]
pub struct App(Arc<Parts>);

pub struct Parts {
    pub home: Home,
    pub settings: Settings,
    pub store: Store,
    pub rulebook: Rulebook,
    pub presence: Presences,
    pub handoffs: handoffs::Desk,
    pub holdups: holdups::Desk,
    atlas: atlas::Cache,
    own_home: guard::OwnHome,
    sign_in_codes: SignInCodes,
    /// Cancelled when the server begins to stop. Whatever waits must end with it.
    pub stopping: CancellationToken,
}

impl App {
    pub async fn open(home: Home, settings: Settings) -> anyhow::Result<Self> {
        let store = Store::open(&home.database()).await?;
        Ok(Self(Arc::new(Parts {
            atlas: atlas::Cache::new(&store),
            own_home: guard::OwnHome::new(&home),
            store,
            rulebook: Rulebook::new(&settings),
            handoffs: handoffs::Desk::default(),
            holdups: holdups::Desk::default(),
            presence: Presences::default(),
            sign_in_codes: SignInCodes::default(),
            stopping: CancellationToken::new(),
            home,
            settings,
        })))
    }

    /// Takes up the work that no request starts. It ends when the server stops.
    pub async fn resume(&self) -> Result<()> {
        tokio::spawn(comments::wake_codex_sessions(self.clone()));
        atlas::current(self).await?;
        guard::take_up_spool(self).await?;
        handoffs::resume(self).await?;
        attachments::sweep(self).await?;
        sessions::watch_all(self).await
    }
}

impl Deref for App {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
