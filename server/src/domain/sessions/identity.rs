//! Working out which session is making a call.

use shared::{Link, limits};

use super::{
    Tracked,
    names::{self, Name},
    tracked::seat,
};
use crate::{
    domain::{Write, text::Door},
    error::Result,
};

/// What a caller says about itself, and what its client does.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    name: Option<Name>,
    title: Option<String>,
    pub(super) hook: Option<Hook>,
}

#[derive(Debug, Clone)]
pub(super) struct Hook {
    pub id: String,
    /// It comes from the client, not from the model, and so outranks any name.
    proven: bool,
}

impl Identity {
    pub fn new(session: Option<String>, title: Option<String>, hook_session: Option<String>) -> Result<Self> {
        Ok(Self {
            name: session.as_deref().map(Name::parse).transpose()?,
            title: names::check_title(title)?,
            hook: Door::default()
                .line("hook_session", limits::TITLE)
                .optional(hook_session)?
                .map(|id| Hook { id, proven: false }),
        })
    }

    /// With the hook id that the client itself attached to the call, if it did.
    pub fn proven_by(self, hook_id: Option<String>) -> Self {
        Self { hook: hook_id.map(|id| Hook { id, proven: true }).or(self.hook), ..self }
    }

    pub fn has_a_hook(&self) -> bool {
        self.hook.is_some()
    }

    pub fn names_a_session(&self) -> bool {
        self.name.is_some()
    }
}

/// Makes the caller's session, if it has one, the actor of this write.
pub async fn identify(w: &mut Write<'_>, identity: &Identity) -> Result<()> {
    let linked = match &identity.hook {
        Some(hook) => link(w, hook, identity).await?,
        None => None,
    };
    w.linked = linked.is_some();
    let session = match (linked, &identity.name) {
        (Some(session), _) => session,
        (None, Some(name)) => names::resolve(w, name, identity.title.as_deref()).await?,
        (None, None) => return Ok(()),
    };
    w.act_as(session.to_ref(&w.app.settings));
    Ok(())
}

/// The session of `hook`, which becomes one with the named session if neither is another's.
/// `None` if the model claims an id that it cannot have.
async fn link(w: &mut Write<'_>, hook: &Hook, identity: &Identity) -> Result<Option<Tracked>> {
    let holder = Tracked::by_hook(&mut w.tx.db, &hook.id).await?;
    let named = match &identity.name {
        Some(name) => names::lookup(&mut w.tx.db, name).await?,
        None => None,
    };
    let holder_is_free =
        holder.as_ref().is_none_or(|it| it.anonymous || it.is_guessed() || it.has_ended() && !hook.proven);
    // A name that was only ever a name is free. So is a desktop id whose client has ended, and the
    // model's own claim is how a session gets its new id where no hook could tell of the change.
    let name_is_free = named.as_ref().is_none_or(|it| match hook.proven {
        true => it.link.is_none() || it.is_guessed() || it.has_ended() && it.desktop_id.is_some(),
        false => !it.is_occupied() || it.desktop_id.is_some() || it.status.is_none(),
    });
    let title = identity.title.as_deref();

    let session = match (&identity.name, named, holder.clone()) {
        (_, Some(named), Some(holder)) if named.id == holder.id => holder,
        (Some(_), _, Some(holder)) if !holder_is_free && !hook.proven => {
            let (id, holder) = (&hook.id, holder.to_ref(&w.app.settings));
            w.warnings.push(format!(
                "Warning: hook_session {id} belongs to another session ({holder}); not relinked."
            ));
            return Ok(None);
        }
        (Some(name), None, Some(holder)) if holder.anonymous => names::christen(w, holder, name).await?,
        (Some(name), ..) if holder_is_free && name_is_free => names::resolve(w, name, title).await?,
        (.., Some(holder)) if !holder.is_guessed() => holder,
        // A caller that does not know itself as the guessed desktop session is not that one.
        (.., holder) => {
            names::create(w, &names::after_folder(holder.and_then(|it| it.cwd).as_deref()), None).await?
        }
    };

    // A call that was under way during a /clear still has the old id, and must not bring it back.
    let is_past_id = holder.as_ref().is_some_and(|it| it.id == session.id && !it.has_current(&hook.id));
    let session =
        if is_past_id { session } else { seat(w, &hook.id, holder.as_ref(), session, Link::Exact).await? };
    let label = title.or(identity
        .name
        .as_ref()
        .and_then(Name::plain)
        .filter(|_| session.label.is_none() && session.desktop_id.is_none()));
    names::label(w, session, label).await.map(Some)
}
