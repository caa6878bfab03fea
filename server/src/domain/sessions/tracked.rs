//! A session as linking sees it, and moving a client's hooks from one session to another.

use shared::{Change, Link, SessionId, SessionRef, Status};
use sqlx::SqliteConnection;

use super::names;
use crate::{
    domain::Write,
    error::{Error, Result},
    settings::Settings,
};

/// A row of the `tracked` view.
#[derive(Debug, Clone)]
pub struct Tracked {
    pub id: SessionId,
    pub name: String,
    pub label: Option<String>,
    pub owner_named: bool,
    pub desktop_id: Option<String>,
    pub hook_id: Option<String>,
    pub link: Option<Link>,
    pub status: Option<Status>,
    pub cwd: Option<String>,
    pub branch: Option<String>,
    pub process: Option<String>,
    /// It is known by nothing but its hook id.
    pub anonymous: bool,
    /// A comment of the owner or a handoff's result waits for it.
    pub has_mail: bool,
}

impl Tracked {
    pub async fn get(db: &mut SqliteConnection, id: SessionId) -> Result<Self> {
        let found = sqlx::query_as_unchecked!(Self, "SELECT * FROM tracked WHERE id = ?", id)
            .fetch_optional(db)
            .await?;
        found.ok_or_else(|| Self::unknown(id))
    }

    pub fn unknown(id: SessionId) -> Error {
        Error::not_found(format!("There is no session {id}. The Agents page lists them."))
    }

    /// The session that has this hook id, or had it before a `/clear`.
    pub async fn by_hook(db: &mut SqliteConnection, hook_id: &str) -> Result<Option<Self>> {
        let query = sqlx::query_as_unchecked!(
            Self,
            "SELECT * FROM tracked WHERE id = (SELECT session_id FROM hook_link WHERE hook_id = ?)",
            hook_id
        );
        Ok(query.fetch_optional(db).await?)
    }

    pub fn to_ref(&self, settings: &Settings) -> SessionRef {
        settings.session_ref(self.id, self.name.clone(), self.desktop_id.clone())
    }

    pub fn has_current(&self, hook_id: &str) -> bool {
        self.hook_id.as_deref() == Some(hook_id)
    }

    pub fn has_ended(&self) -> bool {
        self.status == Some(Status::Ended)
    }

    pub fn is_guessed(&self) -> bool {
        self.link == Some(Link::Guessed)
    }

    /// A client that has not ended is surely behind it.
    pub fn is_occupied(&self) -> bool {
        self.link.is_some() && !self.is_guessed() && !self.has_ended()
    }
}

/// Makes `hook_id` the current one of `to`. What `from` knew of that client goes along, and `from`
/// itself does too if it was nothing more than that.
pub async fn seat(
    w: &mut Write<'_>,
    hook_id: &str,
    from: Option<&Tracked>,
    to: Tracked,
    link: Link,
) -> Result<Tracked> {
    if to.has_current(hook_id) && to.link == Some(link) {
        return Ok(to);
    }
    let db = &mut w.tx.db;
    let from = from.filter(|from| from.id != to.id && from.has_current(hook_id));
    if to.is_guessed() {
        sqlx::query!("DELETE FROM hook_link WHERE hook_id = ?", to.hook_id).execute(&mut *db).await?;
    }
    if let Some(from) = from {
        sqlx::query!("UPDATE OR REPLACE terminal SET session_id = ? WHERE session_id = ?", to.id, from.id)
            .execute(&mut *db)
            .await?;
    }
    sqlx::query!(
        "INSERT INTO terminal (session_id, hook_id, link) VALUES (?1, ?2, ?3)
         ON CONFLICT DO UPDATE SET hook_id = ?2, link = ?3, todo = iif(hook_id = ?2, todo, '[]')",
        to.id,
        hook_id,
        link,
    )
    .execute(&mut *db)
    .await?;
    sqlx::query!("REPLACE INTO hook_link (hook_id, session_id) VALUES (?, ?)", hook_id, to.id)
        .execute(&mut *db)
        .await?;
    if let Some(from) = from.filter(|from| from.anonymous) {
        absorb(db, from, &to).await?;
    }

    let seated = Tracked::get(db, to.id).await?;
    let linked = Change::SessionLinked {
        session: to.id,
        name: seated.name.clone(),
        link,
        from: from.map(|from| from.id),
    };
    names::log_on_its_tasks(w, to.id, linked).await?;
    Ok(seated)
}

async fn absorb(db: &mut SqliteConnection, from: &Tracked, to: &Tracked) -> Result<()> {
    let (from_id, to_id) = (from.id, to.id);
    for query in [
        sqlx::query!("UPDATE task SET session_id = ? WHERE session_id = ?", to_id, from_id),
        sqlx::query!("UPDATE binding SET session_id = ? WHERE session_id = ?", to_id, from_id),
        sqlx::query!("UPDATE plan_version SET session_id = ? WHERE session_id = ?", to_id, from_id),
        sqlx::query!("UPDATE handoff SET source_session = ? WHERE source_session = ?", to_id, from_id),
        sqlx::query!("UPDATE handoff SET claimer = ? WHERE claimer = ?", to_id, from_id),
        sqlx::query!("UPDATE hook_link SET session_id = ? WHERE session_id = ?", to_id, from_id),
        sqlx::query!(
            "UPDATE comment SET session_id = ? WHERE task_id IS NULL AND session_id = ?",
            to_id,
            from_id
        ),
        sqlx::query!(
            "UPDATE comment SET delivered_to = ? WHERE read IS NULL AND delivered_to = ?",
            to_id,
            from_id
        ),
        // A name that the owner gave, or any name in place of a bare desktop id, is worth keeping.
        sqlx::query!(
            "UPDATE session SET name = ?1, owner_named = ?2 WHERE id = ?3 AND (?2 OR label IS NULL AND NOT owner_named)",
            from.name,
            from.owner_named,
            to_id,
        ),
        sqlx::query!("DELETE FROM session WHERE id = ?", from_id),
    ] {
        query.execute(&mut *db).await?;
    }
    Ok(())
}
