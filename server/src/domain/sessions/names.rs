//! What a `session` argument stands for.

use shared::{Change, SessionId, SessionRef, limits};
use sqlx::SqliteConnection;
use uuid::fmt::Hyphenated;

use crate::{
    domain::{Write, text},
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
        let name = text::line("session", limits::NAME).required(session)?;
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
}

pub fn check_title(title: Option<String>) -> Result<Option<String>> {
    text::line("session_title", limits::NAME).optional(title)
}

/// The session that `name` stands for, which is created on first use and retitled on request.
pub async fn resolve(w: &mut Write<'_>, name: &Name, title: Option<&str>) -> Result<SessionRef> {
    let found = sqlx::query!(
        "SELECT id, name, desktop_id FROM session
         WHERE id = coalesce((SELECT id FROM session WHERE desktop_id = ?1),
                             (SELECT session_id FROM session_handle WHERE handle = ?1))",
        name.as_str(),
    );
    let Some(row) = found.fetch_optional(&mut w.tx.db).await? else {
        return create(w, name, title.unwrap_or(name.as_str())).await;
    };
    let mut session = w.app.settings.session_ref(row.id, row.name, row.desktop_id);
    if let Some(title) = title {
        rename(w, &mut session, title).await?;
    }
    Ok(session)
}

async fn create(w: &mut Write<'_>, name: &Name, title: &str) -> Result<SessionRef> {
    let desktop_id = matches!(name, Name::Desktop(_)).then(|| name.as_str().to_owned());
    let id = sqlx::query_scalar!(
        "INSERT INTO session (name, desktop_id, created_at) VALUES (?, ?, ?) RETURNING id",
        title,
        desktop_id,
        w.tx.now,
    )
    .fetch_one(&mut w.tx.db)
    .await?;
    if let Name::Plain(handle) = name {
        sqlx::query!(
            "INSERT INTO session_handle (handle, session_id, is_alias) VALUES (?, ?, FALSE)",
            handle,
            id
        )
        .execute(&mut w.tx.db)
        .await?;
    }
    w.log(Subject::default(), Change::SessionSeen { session: id, name: title.into() }).await?;
    Ok(w.app.settings.session_ref(id, title.into(), desktop_id))
}

async fn rename(w: &mut Write<'_>, session: &mut SessionRef, name: &str) -> Result<()> {
    if session.name == name {
        return Ok(());
    }
    session.name = name.into();
    sqlx::query!("UPDATE session SET name = ? WHERE id = ?", name, session.id).execute(&mut w.tx.db).await?;
    log_on_its_tasks(w, session.id, Change::SessionRenamed { session: session.id, name: name.into() }).await
}

/// Logs `change` once for each open task of `session`, whose cards show it, or else just once.
pub async fn log_on_its_tasks(w: &mut Write<'_>, session: SessionId, change: Change) -> Result<()> {
    let mut subjects =
        sqlx::query!("SELECT id, project_id FROM task WHERE session_id = ? AND stage != 'done'", session)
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
        "SELECT id FROM session
         WHERE desktop_id = lower(?1) OR name = ?1 OR id = (SELECT session_id FROM session_handle WHERE handle = ?1)",
        name.trim(),
    );
    Ok(query.fetch_all(db).await?)
}
