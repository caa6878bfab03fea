//! Binding a session to a task, unbinding it, and the history of both.

use shared::{BindSession, Binding, Card, Change, SessionRef, TaskId, UnbindReason, Written};
use sqlx::SqliteConnection;

use super::names::{self, Name};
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
        let mut card = tasks::find(&mut w.tx.db, &w.app.settings, &task).await?;
        let desktop = card.session.clone().filter(|session| session.desktop_id.is_some());
        if let (Name::Plain(alias), Some(desktop)) = (&name, desktop) {
            let bound = add_alias(w, &card, desktop, alias).await?;
            return Ok((card, bound));
        }

        let session = names::resolve(w, &name, title.as_deref()).await?;
        let same = card.session.replace(session.clone()).is_some_and(|old| old.id == session.id);
        if same {
            return Ok((card, Bound::Already));
        }
        close_binding(w, card.id).await?;
        tasks::save(w, &mut card).await?;
        open_binding(w, &card).await?;
        Ok((card, Bound::Newly))
    })
    .await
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
        let mut card = tasks::find(&mut w.tx.db, &w.app.settings, &task).await?;
        let Some(session) = card.session.take() else { return Ok((card, None)) };
        if let Some(only) = only
            && !names::answering_to(&mut w.tx.db, only.as_str()).await?.contains(&session.id)
        {
            return Err(Error::conflict(format!(
                "{} is bound to {session}, not to {}. Nothing changed. Leave `session` out to unbind whichever is bound.",
                card.key,
                only.as_str(),
            )));
        }
        close_binding(w, card.id).await?;
        tasks::save(w, &mut card).await?;
        let reason = UnbindReason::Requested;
        w.log(&card, Change::SessionUnbound { session: session.id, name: session.name.clone(), reason }).await?;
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

async fn close_binding(w: &mut Write<'_>, task: TaskId) -> Result<()> {
    sqlx::query!(
        "UPDATE binding SET unbound_at = ? WHERE task_id = ? AND unbound_at IS NULL",
        w.tx.now,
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
