//! What every writing use case shares: a caller, who becomes the actor of its events.

use shared::{Actor, Change, Role, SessionRef, Written};

use super::{
    App,
    sessions::{self, Identity},
};
use crate::{
    error::Result,
    store::{Subject, Tx},
};

/// The token's role, which authorises, and what the caller says about itself, which only labels.
#[derive(Debug, Clone)]
pub struct Caller {
    pub role: Role,
    pub identity: Identity,
}

impl From<Role> for Caller {
    fn from(role: Role) -> Self {
        Self { role, identity: Identity::default() }
    }
}

/// One use case's turn on the writer.
pub(super) struct Write<'a> {
    pub app: &'a App,
    pub tx: &'a mut Tx,
    pub actor: Actor,
    /// The calling session, if it is known.
    pub session: Option<SessionRef>,
    /// Lines for the caller, returned with the result.
    pub warnings: Vec<String>,
}

impl Write<'_> {
    pub async fn log(&mut self, subject: impl Into<Subject>, change: Change) -> Result<()> {
        self.tx.log(&self.actor, subject.into(), change).await
    }
}

impl App {
    pub(super) async fn write<T: Send + 'static>(
        &self,
        caller: Caller,
        job: impl AsyncFnOnce(&mut Write<'_>) -> Result<T> + Send + 'static,
    ) -> Result<Written<T>> {
        let app = self.clone();
        self.store
            .write(async move |tx| {
                let mut write =
                    Write { app: &app, tx, actor: caller.role.into(), session: None, warnings: Vec::new() };
                sessions::identify(&mut write, &caller.identity).await?;
                let value = job(&mut write).await?;
                Ok(Written { value, warnings: write.warnings })
            })
            .await
    }
}
