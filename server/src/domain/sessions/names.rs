//! What a `session` argument stands for, and what sessions are called.

use shared::{Change, Session, SessionId, SessionRef, Written, excerpt, limits};
use sqlx::SqliteConnection;
use uuid::fmt::Hyphenated;

use super::{Tracked, read};
use crate::{
    domain::{App, Caller, Write, text::Door},
    error::{Error, Result},
    store::Subject,
};

#[derive(Debug, Clone)]
pub enum Name {
    /// `local_<uuid>`, from the Claude desktop app.
    Desktop(String),
    /// A session's own name, or an alias of a desktop session.
    Plain(String),
}

impl Name {
    pub fn parse(session: &str) -> Result<Self> {
        let name = Door::default().line("session", limits::NAME).required(session)?;
        if name == "-" {
            return Err(Error::invalid(
                "`session` needs a name. To take a session off a task, use task_unbind_session.",
            ));
        }
        let lower = name.to_ascii_lowercase();
        match lower.strip_prefix("local_").map(str::parse::<Hyphenated>) {
            None => Ok(Self::Plain(name)),
            Some(Ok(_)) => Ok(Self::Desktop(lower)),
            Some(Err(_)) => Err(Error::invalid(format!(
                "`session` starts like a desktop id, but {name:?} is not local_<uuid>. \
                 Pass the whole id, or a plain name."
            ))),
        }
    }

    pub fn as_str(&self) -> &str {
        let (Self::Desktop(name) | Self::Plain(name)) = self;
        name
    }

    pub fn plain(&self) -> Option<&str> {
        matches!(self, Self::Plain(_)).then(|| self.as_str())
    }
}

pub fn check_title(title: Option<String>) -> Result<Option<String>> {
    Door::default().line("session_title", limits::NAME).optional(title)
}

/// What a session is called until it or the owner names it.
pub fn after_folder(folder: Option<&str>) -> String {
    let name = folder.and_then(|folder| std::path::Path::new(folder).file_name()?.to_str());
    excerpt(name.unwrap_or("Session"), limits::NAME / 2)
}

pub async fn lookup(db: &mut SqliteConnection, name: &Name) -> Result<Option<Tracked>> {
    let query = sqlx::query_as_unchecked!(
        Tracked,
        "SELECT * FROM tracked
         WHERE id = coalesce((SELECT id FROM session WHERE desktop_id = ?1),
                             (SELECT session_id FROM session_handle WHERE handle = ?1))",
        name.as_str(),
    );
    Ok(query.fetch_optional(db).await?)
}

/// The session that `name` stands for, which is created on first use and retitled on request.
pub async fn resolve(w: &mut Write<'_>, name: &Name, title: Option<&str>) -> Result<Tracked> {
    match lookup(&mut w.tx.db, name).await? {
        Some(session) => label(w, session, title).await,
        None => {
            let label = title.or(name.plain());
            let session = create(w, label.unwrap_or(name.as_str()), label).await?;
            christen(w, session, name).await
        }
    }
}

/// The session to bind. Besides what `resolve` knows, it may be named as the board shows it, and a
/// linked caller may name itself by its label.
pub async fn target(w: &mut Write<'_>, name: &Name, title: Option<&str>) -> Result<SessionRef> {
    let shown = sqlx::query_as_unchecked!(
        Tracked,
        "SELECT * FROM tracked
         WHERE id = coalesce((SELECT id FROM session WHERE id = ?2 AND ?1 IN (name, label)),
                             (SELECT id FROM session JOIN terminal ON session_id = id
                              WHERE name = ?1 AND status IS NOT 'ended'))",
        name.plain(),
        w.actor.session,
    );
    let session = match shown.fetch_optional(&mut w.tx.db).await? {
        Some(session) => label(w, session, title).await?,
        None => resolve(w, name, title).await?,
    };
    Ok(session.to_ref(&w.app.settings))
}

/// A session that no name stands for yet.
pub async fn create(w: &mut Write<'_>, name: &str, label: Option<&str>) -> Result<Tracked> {
    let name = distinct(&mut w.tx.db, name, None).await?;
    let id = sqlx::query_scalar!(
        r#"INSERT INTO session (name, label, created_at) VALUES (?, ?, ?) RETURNING id AS "id!""#,
        name,
        label,
        w.tx.now,
    )
    .fetch_one(&mut w.tx.db)
    .await?;
    w.log(Subject::default(), Change::SessionSeen { session: id, name }).await?;
    Tracked::get(&mut w.tx.db, id).await
}

/// Makes `name`, which stands for no session yet, stand for this one.
pub async fn christen(w: &mut Write<'_>, session: Tracked, name: &Name) -> Result<Tracked> {
    let query = match name {
        Name::Desktop(id) => sqlx::query!("UPDATE session SET desktop_id = ? WHERE id = ?", id, session.id),
        Name::Plain(handle) => {
            sqlx::query!(
                "INSERT INTO session_handle (handle, session_id, is_alias) VALUES (?, ?, FALSE)",
                handle,
                session.id
            )
        }
    };
    query.execute(&mut w.tx.db).await?;
    Tracked::get(&mut w.tx.db, session.id).await
}

/// Takes the name that a session's agent asks for, unless the owner has given it one.
pub async fn label(w: &mut Write<'_>, mut session: Tracked, label: Option<&str>) -> Result<Tracked> {
    let Some(label) = label.filter(|label| session.label.as_deref() != Some(label)) else {
        return Ok(session);
    };
    session.label = Some(label.into());
    sqlx::query!("UPDATE session SET label = ? WHERE id = ?", label, session.id)
        .execute(&mut w.tx.db)
        .await?;
    if !session.owner_named {
        set_name(w, &mut session, label).await?;
    }
    Ok(session)
}

pub async fn rename(app: &App, caller: Caller, id: SessionId, name: &str) -> Result<Written<Session>> {
    caller.must_be_owner("rename a session")?;
    let name = Door::default().line("name", limits::NAME).required(name)?;
    app.write(caller, async move |w| {
        let mut session = Tracked::get(&mut w.tx.db, id).await?;
        if distinct(&mut w.tx.db, &name, Some(id)).await? != name {
            return Err(Error::conflict(format!(
                "Another live session is called “{name}”. Choose another name."
            )));
        }
        sqlx::query!("UPDATE session SET owner_named = TRUE WHERE id = ?", id).execute(&mut w.tx.db).await?;
        set_name(w, &mut session, &name).await?;
        read::one(&mut w.tx.db, w.app, id).await
    })
    .await
}

/// With a number after it, if another live session has that name.
pub async fn set_name(w: &mut Write<'_>, session: &mut Tracked, name: &str) -> Result<()> {
    let name = distinct(&mut w.tx.db, name, Some(session.id)).await?;
    if session.name == name {
        return Ok(());
    }
    sqlx::query!("UPDATE session SET name = ? WHERE id = ?", name, session.id).execute(&mut w.tx.db).await?;
    session.name = name.clone();
    log_on_its_tasks(w, session.id, Change::SessionRenamed { session: session.id, name }).await
}

async fn distinct(db: &mut SqliteConnection, name: &str, own: Option<SessionId>) -> Result<String> {
    let taken = sqlx::query_scalar!(
        "SELECT name FROM session JOIN terminal ON session_id = id
         WHERE name BETWEEN ?1 AND ?1 || ' :' AND status IS NOT 'ended' AND id IS NOT ?2",
        name,
        own,
    );
    let taken = taken.fetch_all(db).await?;
    let mut candidates =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} {number}")));
    Ok(candidates.find(|it| !taken.iter().any(|other| other.eq_ignore_ascii_case(it))).unwrap_or_default())
}

/// Logs `change` once for each open task of `session`, whose cards show it, or else just once.
pub async fn log_on_its_tasks(w: &mut Write<'_>, session: SessionId, change: Change) -> Result<()> {
    let mut subjects = sqlx::query!(
        r#"SELECT id AS "id!", project_id FROM task WHERE session_id = ? AND stage != 'done'"#,
        session
    )
    .map(|task| Subject { project: Some(task.project_id), task: Some(task.id) })
    .fetch_all(&mut w.tx.db)
    .await?;
    if subjects.is_empty() {
        subjects.push(Subject::default());
    }
    for subject in subjects {
        w.log(subject, change.clone()).await?;
    }
    Ok(())
}

/// The sessions that have `name` as their desktop id, title, plain name or alias.
pub async fn answering_to(db: &mut SqliteConnection, name: &str) -> Result<Vec<SessionId>> {
    let query = sqlx::query_scalar!(
        r#"SELECT id AS "id!" FROM session
         WHERE desktop_id = lower(?1) OR name = ?1 OR id = (SELECT session_id FROM session_handle WHERE handle = ?1)"#,
        name.trim(),
    );
    Ok(query.fetch_all(db).await?)
}
