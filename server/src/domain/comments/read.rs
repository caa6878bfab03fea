//! Reading a thread.

use shared::{Card, Comment, Page, Session};
use sqlx::SqliteConnection;

use super::{Thread, thread::Place};
use crate::{
    domain::{
        App, Caller,
        paging::{MOST, Window},
        sessions,
    },
    error::Result,
};

pub struct Conversation {
    pub comments: Page<Comment>,
    /// The session that the owner's comments go to.
    pub recipient: Option<Session>,
}

/// With `newest_first`, the window counts from the thread's end.
pub async fn conversation(
    app: &App,
    caller: &Caller,
    thread: &Thread,
    unread_only: bool,
    newest_first: bool,
    window: Window,
) -> Result<Conversation> {
    if matches!(thread, Thread::Session(_)) {
        caller.must_be_owner("read a session's own thread")?;
    }
    let db = &mut *app.store.snapshot().await?;
    let place = Place::of(db, &app.settings, thread).await?;
    let filter = if unread_only { Filter::Unread } else { Filter::All };
    let comments = page(db, &place, filter, newest_first, window).await?;
    Ok(Conversation { comments, recipient: sessions::by_ids(db, app, place.session.as_slice()).await?.pop() })
}

/// The latest of the owner's comments on the task's review steps, oldest first.
pub async fn on_steps(db: &mut SqliteConnection, card: &Card) -> Result<Vec<Comment>> {
    let newest = page(db, &card.clone().into(), Filter::OnSteps, true, Window::first(MOST)).await?;
    Ok(newest.items.into_iter().rev().collect())
}

#[derive(PartialEq)]
enum Filter {
    All,
    Unread,
    OnSteps,
}

async fn page(
    db: &mut SqliteConnection,
    place: &Place,
    filter: Filter,
    newest_first: bool,
    window: Window,
) -> Result<Page<Comment>> {
    let comments = sqlx::query!(
        r#"SELECT id AS "id!", author, body, in_reply_to, step, created_at, delivered, read FROM comment
           WHERE task_id IS ? AND session_id IS ? AND (NOT ? OR read IS NULL) AND (NOT ? OR step IS NOT NULL)
           ORDER BY iif(?, -id, id) LIMIT ? OFFSET ?"#,
        place.subject.task,
        place.own_session(),
        filter == Filter::Unread,
        filter == Filter::OnSteps,
        newest_first,
        window.probe(),
        window.offset,
    )
    .map(|row| Comment {
        id: row.id,
        author: row.author.0,
        body: row.body.into(),
        in_reply_to: row.in_reply_to,
        step: row.step,
        created_at: row.created_at,
        delivered: row.delivered.map(|mark| mark.0),
        read: row.read.map(|mark| mark.0),
    });
    Ok(window.page(comments.fetch_all(db).await?))
}
