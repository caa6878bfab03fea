//! What every writing use case shares: a caller, who becomes the actor of its events.

use shared::{Actor, Card, Change, Mark, ProblemKind, Role, SessionRef, Written};

use super::{
    App,
    sessions::{self, Identity},
    tasks,
};
use crate::{
    error::{Error, Result},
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

impl Caller {
    /// `action` completes "Only the owner can …".
    pub fn must_be_owner(&self, action: &str) -> Result<()> {
        match self.role {
            Role::Owner => Ok(()),
            Role::Agent => {
                Err(Error::new(ProblemKind::Forbidden, format!("Only the owner can {action}, on the board.")))
            }
        }
    }
}

/// One use case's turn on the writer.
pub(super) struct Write<'a> {
    pub app: &'a App,
    pub tx: &'a mut Tx,
    pub actor: Actor,
    /// The calling session, if it is known.
    pub session: Option<SessionRef>,
    /// That session is surely the caller's own, not just a name that it passed.
    pub linked: bool,
    /// Lines for the caller, returned with the result.
    pub warnings: Vec<String>,
}

impl Write<'_> {
    pub fn act_as(&mut self, session: SessionRef) {
        self.actor = Actor { role: Role::Agent, session: Some(session.id), name: Some(session.name.clone()) };
        self.session = Some(session);
    }

    pub fn mark(&self) -> Mark {
        Mark { at: self.tx.now.clone(), by: self.actor.clone() }
    }

    pub async fn task(&mut self, task: &str) -> Result<Card> {
        tasks::find(&mut self.tx.db, &self.app.settings, task).await
    }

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
                let mut write = Write {
                    app: &app,
                    tx,
                    actor: caller.role.into(),
                    session: None,
                    linked: false,
                    warnings: Vec::new(),
                };
                sessions::identify(&mut write, &caller.identity).await?;
                let value = job(&mut write).await?;
                Ok(Written { value, warnings: write.warnings })
            })
            .await
    }
}
