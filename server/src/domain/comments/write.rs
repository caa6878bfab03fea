//! Writing comments, and marking them read.

use shared::{
    Actor, Card, Change, Comment, CommentId, ItemKind, NewComment, Reason, Role, SessionId, TaskKey,
    Timestamp, Written, excerpt, limits,
};
use sqlx::types::Json;

use super::{Letter, Thread, thread::Place};
use crate::{
    domain::{App, Caller, Write, inbox, search, tasks, text::Door},
    error::{Error, Result},
};

/// The owner's comments that an agent's call marked read.
pub struct Read {
    pub task: Option<TaskKey>,
    pub comments: Vec<CommentId>,
    /// Those of them that no hook had handed to the caller, which must not go unseen.
    pub unseen: Vec<Letter>,
}

#[derive(Default)]
pub struct Draft {
    pub body: String,
    pub in_reply_to: Option<CommentId>,
    pub step: Option<u32>,
    /// More are likely to follow, so until then it wakes no idle session.
    pub quiet_until: Option<Timestamp>,
}

impl From<String> for Draft {
    fn from(body: String) -> Self {
        Self { body, ..Self::default() }
    }
}

/// The owner writes. That also marks the thread's replies read.
pub async fn post(app: &App, caller: Caller, thread: Thread, new: NewComment) -> Result<Written<Comment>> {
    caller.must_be_owner("write an owner comment (agents reply with comment_add)")?;
    let body = check(
        app,
        match &thread {
            Thread::Task(task) => Some(task),
            Thread::Session(_) => None,
        },
        &new.body,
    )
    .await?;
    app.write(caller, async move |w| {
        let mut place = Place::of(&mut w.tx.db, &w.app.settings, &thread).await?;
        if let Some(card) = &mut place.card {
            inbox::answer(card);
            tasks::store(w, card).await?;
        }
        mark_read(w, &place, Role::Agent, None).await?;
        insert(w, &place, Draft::from(body)).await
    })
    .await
}

/// Tells the task's agent of a decision that the owner has just made.
pub async fn tell(w: &mut Write<'_>, card: &Card, draft: Draft) -> Result<CommentId> {
    let place = Place::from(card.clone());
    mark_read(w, &place, Role::Agent, None).await?;
    Ok(insert(w, &place, draft).await?.id)
}

/// relaybay's own words, which travel as the owner's do. So they must hold nothing that an agent wrote.
pub async fn announce(w: &mut Write<'_>, card: &Card, body: String) -> Result<()> {
    let caller =
        std::mem::replace(&mut w.actor, Actor { name: Some("relaybay".into()), ..Role::Owner.into() });
    let written = insert(w, &Place::from(card.clone()), body.into()).await;
    w.actor = caller;
    written.map(drop)
}

/// The same for a session, unless it has been merged into another since.
pub async fn tell_session(w: &mut Write<'_>, session: SessionId, body: String) -> Result<()> {
    match Place::of(&mut w.tx.db, &w.app.settings, &Thread::Session(session)).await {
        Ok(place) => insert(w, &place, body.into()).await.map(drop),
        Err(_) => Ok(()),
    }
}

pub async fn mark_replies_read(app: &App, caller: Caller, thread: Thread) -> Result<Written<Read>> {
    caller.must_be_owner("mark replies read")?;
    app.write(caller, async move |w| {
        let place = Place::of(&mut w.tx.db, &w.app.settings, &thread).await?;
        mark_read(w, &place, Role::Agent, None).await
    })
    .await
}

/// An agent writes. That marks the comment that it answers read, or else all on the thread.
pub async fn reply(
    app: &App,
    caller: Caller,
    task: Option<String>,
    body: &str,
    in_reply_to: Option<CommentId>,
) -> Result<Written<(Comment, Read)>> {
    let body = check(app, task.as_deref(), body).await?;
    app.write(Caller { role: Role::Agent, ..caller }, async move |w| {
        let own = w.actor.session.filter(|_| w.linked).map(Thread::Session);
        let missing = "Pass `task`, or `in_reply_to` with the id of the comment that you answer.";
        let mut place = locate(w, task, in_reply_to.map(|id| (id, "in_reply_to")), own, missing).await?;
        if let Some(card) = &mut place.card {
            inbox::raise(w, card, Reason::Reply);
            tasks::store(w, card).await?;
        }
        let comment = insert(w, &place, Draft { in_reply_to, ..body.into() }).await?;
        if is_bystander(w, &place) && in_reply_to.is_none() {
            return Ok((
                comment,
                Read { task: place.key().cloned(), comments: Vec::new(), unseen: Vec::new() },
            ));
        }
        Ok((comment, mark_read(w, &place, Role::Owner, in_reply_to).await?))
    })
    .await
}

/// Marks one of the owner's comments read, or all on a task.
pub async fn acknowledge(
    app: &App,
    caller: Caller,
    comment: Option<CommentId>,
    task: Option<String>,
) -> Result<Written<Read>> {
    app.write(Caller { role: Role::Agent, ..caller }, async move |w| {
        let missing = "Pass `comment_id` for one comment, or `task` for all of its unread ones.";
        let place = locate(w, task, comment.map(|id| (id, "comment_id")), None, missing).await?;
        if is_bystander(w, &place) && comment.is_none() {
            return Err(Error::conflict("Another session works on that task, and its comments are for that one. Pass `comment_id` for one that you have dealt with."));
        }
        mark_read(w, &place, Role::Owner, comment).await
    })
    .await
}

/// What is meant for the task's own agent must reach it, whatever another says there.
fn is_bystander(w: &Write<'_>, place: &Place) -> bool {
    w.linked && place.session.is_some() && place.session != w.actor.session
}

async fn check(app: &App, task: Option<&str>, body: &str) -> Result<String> {
    let door = Door::of_task(app, task.unwrap_or_default()).await?;
    door.block("body", limits::COMMENT).required(body)
}

/// The thread of `comment` or `task`, which must agree, or else `otherwise`.
async fn locate(
    w: &mut Write<'_>,
    task: Option<String>,
    comment: Option<(CommentId, &str)>,
    otherwise: Option<Thread>,
    missing: &str,
) -> Result<Place> {
    let (db, settings) = (&mut w.tx.db, &w.app.settings);
    let task = task.map(Thread::Task);
    let Some((id, argument)) = comment else {
        return Place::of(db, settings, &task.or(otherwise).ok_or_else(|| Error::invalid(missing))?).await;
    };
    let place = Place::of_owner_comment(db, settings, id, argument).await?;
    // A comment that was written to the session itself is answered there, whatever task it has now.
    if let (Some(task), Some(key)) = (task, place.key())
        && Place::of(db, settings, &task).await?.key() != place.key()
    {
        return Err(Error::invalid(format!(
            "Comment #{id} is on {key}. Pass that as `task`, or leave `task` out."
        )));
    }
    Ok(place)
}

async fn insert(w: &mut Write<'_>, place: &Place, draft: Draft) -> Result<Comment> {
    let Draft { body, in_reply_to, step, quiet_until } = draft;
    let id = sqlx::query_scalar!(
        r#"INSERT INTO comment (task_id, session_id, from_owner, author, in_reply_to, step, created_at, quiet_until, body)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id AS "id!""#,
        place.subject.task,
        place.own_session(),
        w.actor.role == Role::Owner,
        Json(&w.actor),
        in_reply_to,
        step,
        w.tx.now,
        quiet_until,
        body,
    )
    .fetch_one(&mut w.tx.db)
    .await?;
    search::refresh(&mut w.tx.db, ItemKind::Comment, id.0).await?;
    w.log(
        place.subject,
        Change::CommentAdded { comment: id, session: place.session, summary: excerpt(&body, limits::TITLE) },
    )
    .await?;
    let (author, created_at) = (w.actor.clone(), w.tx.now.clone());
    Ok(Comment { id, author, body: body.into(), in_reply_to, step, created_at, delivered: None, read: None })
}

/// Marks the unread comments that `author` wrote on the thread, or `only` that one.
async fn mark_read(w: &mut Write<'_>, place: &Place, author: Role, only: Option<CommentId>) -> Result<Read> {
    let mut marked = sqlx::query!(
        r#"UPDATE comment SET read = ?
           WHERE from_owner = ? AND task_id IS ? AND session_id IS ? AND read IS NULL AND id = coalesce(?, id)
           RETURNING id AS "id!", delivered_to, body"#,
        Json(w.mark()),
        author == Role::Owner,
        place.subject.task,
        place.own_session(),
        only,
    )
    .fetch_all(&mut w.tx.db)
    .await?;
    marked.sort_by_key(|row| row.id);

    let mut read = Read { task: place.key().cloned(), comments: Vec::new(), unseen: Vec::new() };
    for row in marked {
        w.log(place.subject, Change::CommentRead { comment: row.id, session: place.session }).await?;
        read.comments.push(row.id);
        if only.is_none() && (row.delivered_to.is_none() || w.linked && row.delivered_to != w.actor.session) {
            read.unseen.push(Letter { id: row.id, task: place.key().cloned(), body: row.body });
        }
    }
    Ok(read)
}
