//! Reading a thread.

use shared::{Comment, Page, Session};

use super::{Thread, thread::Place};
use crate::{
    domain::{App, Caller, paging::Window, sessions},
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
    let comments = sqlx::query!(
        r#"SELECT id AS "id!", author, body, in_reply_to, created_at, delivered, read FROM comment
           WHERE task_id IS ? AND session_id IS ? AND (NOT ? OR read IS NULL)
           ORDER BY iif(?, -id, id) LIMIT ? OFFSET ?"#,
        place.subject.task,
        place.own_session(),
        unread_only,
        newest_first,
        window.probe(),
        window.offset,
    )
    .map(|row| Comment {
        id: row.id,
        author: row.author.0,
        body: row.body.into(),
        in_reply_to: row.in_reply_to,
        created_at: row.created_at,
        delivered: row.delivered.map(|mark| mark.0),
        read: row.read.map(|mark| mark.0),
    });
    let comments = window.page(comments.fetch_all(&mut *db).await?);
    Ok(Conversation { comments, recipient: sessions::by_ids(db, app, place.session.as_slice()).await?.pop() })
}
