//! Binding a session to a task, unbinding it, and the history of both.

use shared::{BindSession, Binding, Card, Change, SessionId, SessionRef, TaskId, UnbindReason, Written};
use sqlx::SqliteConnection;

use super::{
    Tracked,
    names::{self, Name},
};
use crate::{
    domain::{App, Caller, Write, tasks},
    error::{Error, Result},
    settings::Settings,
};

/// How a request to bind ended. After each, the card has a session.
pub enum Bound {
    Newly,
    Already,
    /// The desktop session stays bound, and the name now stands for it.
    Aliased(String),
    /// The desktop session stays bound, and the name stays that of a session of its own.
    NameTaken,
}

pub async fn bind(
    app: &App,
    caller: Caller,
    task: String,
    to: BindSession,
) -> Result<Written<(Card, Bound)>> {
    let (name, title) = (Name::parse(&to.session)?, names::check_title(to.session_title)?);
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let desktop = card.session.clone().filter(|session| session.desktop_id.is_some());
        if let (Name::Plain(alias), Some(desktop)) = (&name, desktop) {
            let bound = add_alias(w, &card, desktop, alias).await?;
            return Ok((card, bound));
        }

        let session = names::target(w, &name, title.as_deref()).await?;
        let bound = rebind(w, &mut card, session).await?;
        Ok((card, bound))
    })
    .await
}

/// The owner's way, which names the session by its id.
pub async fn assign(app: &App, caller: Caller, task: String, session: SessionId) -> Result<Written<Card>> {
    caller.must_be_owner("assign a task by a session's id")?;
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let session = Tracked::get(&mut w.tx.db, session).await?.to_ref(&w.app.settings);
        rebind(w, &mut card, session).await?;
        Ok(card)
    })
    .await
}

pub async fn rebind(w: &mut Write<'_>, card: &mut Card, session: SessionRef) -> Result<Bound> {
    let id = session.id;
    if card.session.replace(session).is_some_and(|old| old.id == id) {
        return Ok(Bound::Already);
    }
    close_binding(w, card.id, None).await?;
    tasks::save(w, card).await?;
    open_binding(w, card).await?;
    Ok(Bound::Newly)
}

/// Gives a task with no session to the linked caller, who is working on it. The card is not saved.
pub async fn take_up(w: &mut Write<'_>, card: &mut Card) -> Result<()> {
    if card.session.is_none() && w.linked {
        card.session = w.session.clone();
        open_binding(w, card).await?;
    }
    Ok(())
}

/// The same, as a change of its own.
pub async fn work_on(w: &mut Write<'_>, card: &mut Card) -> Result<()> {
    if card.session.is_none() && w.linked {
        take_up(w, card).await?;
        tasks::save(w, card).await?;
    }
    Ok(())
}

/// Frees the tasks of a session that has ended.
pub(super) async fn release_all(w: &mut Write<'_>, session: SessionId) -> Result<()> {
    let bound = sqlx::query_scalar!(r#"SELECT id AS "id!" FROM task WHERE session_id = ?"#, session);
    let bound = bound.fetch_all(&mut w.tx.db).await?;
    for mut card in tasks::by_ids(&mut w.tx.db, &w.app.settings, &bound).await? {
        release(w, &mut card, UnbindReason::SessionEnd).await?;
    }
    Ok(())
}

/// Gives a resumed session the tasks that its end freed, unless another session has had them since.
pub(super) async fn regain_all(w: &mut Write<'_>, session: &SessionRef) -> Result<()> {
    let freed = sqlx::query_scalar!(
        r#"SELECT task_id AS "task!: TaskId" FROM binding AS own
           WHERE session_id = ? AND reason = ? AND id = (SELECT max(id) FROM binding WHERE task_id = own.task_id)"#,
        session.id,
        UnbindReason::SessionEnd,
    );
    let freed = freed.fetch_all(&mut w.tx.db).await?;
    for mut card in tasks::by_ids(&mut w.tx.db, &w.app.settings, &freed).await? {
        rebind(w, &mut card, session.clone()).await?;
    }
    Ok(())
}

async fn release(w: &mut Write<'_>, card: &mut Card, reason: UnbindReason) -> Result<()> {
    let Some(session) = card.session.take() else { return Ok(()) };
    close_binding(w, card.id, Some(reason)).await?;
    tasks::save(w, card).await?;
    w.log(&*card, Change::SessionUnbound { session: session.id, name: session.name, reason }).await
}

async fn add_alias(w: &mut Write<'_>, card: &Card, desktop: SessionRef, alias: &str) -> Result<Bound> {
    let taken = sqlx::query!("SELECT session_id, is_alias FROM session_handle WHERE handle = ?", alias);
    match taken.fetch_optional(&mut w.tx.db).await? {
        Some(handle) if handle.session_id == desktop.id => return Ok(Bound::Already),
        Some(handle) if !handle.is_alias => return Ok(Bound::NameTaken),
        _ => {}
    }
    sqlx::query!(
        "REPLACE INTO session_handle (handle, session_id, is_alias) VALUES (?, ?, TRUE)",
        alias,
        desktop.id
    )
    .execute(&mut w.tx.db)
    .await?;
    w.log(card, Change::AliasAdded { session: desktop.id, name: desktop.name, alias: alias.into() }).await?;
    Ok(Bound::Aliased(alias.into()))
}

/// Returns the session that was bound, if any. With `only`, it fails if that is another one.
pub async fn unbind(
    app: &App,
    caller: Caller,
    task: String,
    only: Option<String>,
) -> Result<Written<(Card, Option<SessionRef>)>> {
    let only = only.as_deref().map(Name::parse).transpose()?;
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let Some(session) = card.session.clone() else { return Ok((card, None)) };
        if let Some(only) = only
            && !names::answering_to(&mut w.tx.db, only.as_str()).await?.contains(&session.id)
        {
            return Err(Error::conflict(format!(
                "{} is bound to {session}, not to {}. Nothing changed. Leave `session` out to unbind whichever is bound.",
                card.key,
                only.as_str(),
            )));
        }
        release(w, &mut card, UnbindReason::Requested).await?;
        Ok((card, Some(session)))
    })
    .await
}

/// Records that the card's session, if it has one, has just been bound.
pub async fn open_binding(w: &mut Write<'_>, card: &Card) -> Result<()> {
    let Some(session) = &card.session else { return Ok(()) };
    sqlx::query!(
        "INSERT INTO binding (task_id, session_id, bound_at) VALUES (?, ?, ?)",
        card.id,
        session.id,
        w.tx.now
    )
    .execute(&mut w.tx.db)
    .await?;
    w.log(card, Change::SessionBound { session: session.id, name: session.name.clone() }).await
}

async fn close_binding(w: &mut Write<'_>, task: TaskId, reason: Option<UnbindReason>) -> Result<()> {
    sqlx::query!(
        "UPDATE binding SET unbound_at = ?, reason = ? WHERE task_id = ? AND unbound_at IS NULL",
        w.tx.now,
        reason,
        task
    )
    .execute(&mut w.tx.db)
    .await?;
    Ok(())
}

/// Newest first.
pub async fn bindings(db: &mut SqliteConnection, settings: &Settings, task: TaskId) -> Result<Vec<Binding>> {
    let bindings = sqlx::query!(
        "SELECT session.id, name, desktop_id, bound_at, unbound_at
         FROM binding JOIN session ON session.id = session_id
         WHERE task_id = ? ORDER BY binding.id DESC",
        task
    )
    .map(|row| Binding {
        session: settings.session_ref(row.id, row.name, row.desktop_id),
        bound_at: row.bound_at,
        unbound_at: row.unbound_at,
    });
    Ok(bindings.fetch_all(db).await?)
}
