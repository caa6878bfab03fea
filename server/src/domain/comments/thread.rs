//! Where a comment stands: on a task, or between the owner and one session.

use shared::{Card, CommentId, SessionId, TaskKey};
use sqlx::SqliteConnection;

use crate::{
    domain::{sessions::Tracked, tasks},
    error::{Error, Result},
    settings::Settings,
    store::Subject,
};

/// A thread as a caller names it.
pub enum Thread {
    Task(String),
    Session(SessionId),
}

/// A thread that exists.
#[derive(Clone)]
pub struct Place {
    pub subject: Subject,
    pub card: Option<Card>,
    /// The agent's side: the task's bound session, or the thread's own.
    pub session: Option<SessionId>,
}

impl From<Card> for Place {
    fn from(card: Card) -> Self {
        Self {
            subject: (&card).into(),
            session: card.session.as_ref().map(|session| session.id),
            card: Some(card),
        }
    }
}

impl Place {
    pub fn key(&self) -> Option<&TaskKey> {
        self.card.as_ref().map(|card| &card.key)
    }

    pub async fn of(db: &mut SqliteConnection, settings: &Settings, thread: &Thread) -> Result<Self> {
        Ok(match thread {
            Thread::Task(task) => tasks::find(db, settings, task).await?.into(),
            Thread::Session(id) => Self {
                subject: Subject::default(),
                card: None,
                session: Some(Tracked::get(db, *id).await?.id),
            },
        })
    }

    /// Where the owner's comment `id` stands. `argument` is how the caller passed it.
    pub async fn of_owner_comment(
        db: &mut SqliteConnection,
        settings: &Settings,
        id: CommentId,
        argument: &str,
    ) -> Result<Self> {
        let found = sqlx::query!("SELECT task_id, session_id FROM comment WHERE id = ? AND from_owner", id);
        let thread = found.fetch_optional(&mut *db).await?.and_then(|row| {
            row.task_id.map(|task| Thread::Task(task.to_string())).or(row.session_id.map(Thread::Session))
        });
        let unknown = || {
            Error::not_found(format!(
                "`{argument}` {id} is not a comment of the owner. comments_list shows their ids."
            ))
        };
        Self::of(db, settings, &thread.ok_or_else(unknown)?).await
    }

    /// The `session_id` of its comments.
    pub fn own_session(&self) -> Option<SessionId> {
        self.session.filter(|_| self.subject.task.is_none())
    }
}
