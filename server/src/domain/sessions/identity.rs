//! Working out which session is calling.

use shared::{Actor, Role, SessionRef, limits};

use super::names::{self, Name};
use crate::{
    domain::{Write, text},
    error::Result,
};

/// What a caller says about itself.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    name: Option<Name>,
    title: Option<String>,
    hook_id: Option<String>,
}

impl Identity {
    pub fn new(session: Option<String>, title: Option<String>, hook_session: Option<String>) -> Result<Self> {
        let session = session.filter(|session| !session.trim().is_empty());
        Ok(Self {
            name: session.as_deref().map(Name::parse).transpose()?,
            title: names::check_title(title)?,
            hook_id: text::line("hook_session", limits::TITLE).optional(hook_session)?,
        })
    }

    pub fn names_a_session(&self) -> bool {
        self.name.is_some()
    }
}

/// Makes the caller's session, if it has one, the actor of this write.
pub async fn identify(w: &mut Write<'_>, identity: &Identity) -> Result<()> {
    let named = match &identity.name {
        Some(name) => Some(names::resolve(w, name, identity.title.as_deref()).await?),
        None => None,
    };
    let session = match &identity.hook_id {
        Some(hook_id) => link(w, named, hook_id).await?,
        None => named,
    };
    if let Some(session) = session {
        w.actor = Actor { role: Role::Agent, session: Some(session.id), name: Some(session.name.clone()) };
        w.session = Some(session);
    }
    Ok(())
}

/// Gives `hook_id` to the named session unless another has it. With no name, its holder is calling.
async fn link(w: &mut Write<'_>, named: Option<SessionRef>, hook_id: &str) -> Result<Option<SessionRef>> {
    let holder = sqlx::query!("SELECT id, name, desktop_id FROM session WHERE hook_id = ?", hook_id)
        .map(|row| w.app.settings.session_ref(row.id, row.name, row.desktop_id))
        .fetch_optional(&mut w.tx.db)
        .await?;
    match (&named, &holder) {
        (Some(named), None) => {
            sqlx::query!("UPDATE session SET hook_id = ? WHERE id = ?", hook_id, named.id)
                .execute(&mut w.tx.db)
                .await?;
        }
        (Some(named), Some(holder)) if named.id != holder.id => w.warnings.push(format!(
            "Warning: hook_session {hook_id} belongs to another session ({holder}); not relinked."
        )),
        _ => {}
    }
    Ok(named.or(holder))
}
