//! A session's status, its end, and its return.

use std::thread;

use shared::{Change, Role, Session, SessionId, Status, Written};
use tokio::runtime::Handle;

use super::{Tracked, binding, names, read};
use crate::{
    agents::process::Process,
    domain::{App, Caller, Write, handoffs, insights},
    error::Result,
};

pub async fn set_status(
    w: &mut Write<'_>,
    session: &mut Tracked,
    status: Status,
    activity: String,
) -> Result<()> {
    if session.has_ended() && status != Status::Ended {
        // Another session may have taken its name meanwhile.
        names::set_name(w, session, &session.name.clone()).await?;
        binding::regain_all(w, &session.to_ref(&w.app.settings)).await?;
    }
    if session.status.replace(status) == Some(Status::Waiting) {
        let waited = read::one(&mut w.tx.db, w.app, session.id).await?;
        insights::end_prompt(w, &waited).await?;
    }
    sqlx::query!(
        "UPDATE terminal SET status = ?, status_since = ?, activity = ? WHERE session_id = ?",
        status,
        w.tx.now,
        activity,
        session.id,
    )
    .execute(&mut w.tx.db)
    .await?;
    let changed = Change::StatusChanged { session: session.id, name: session.name.clone(), status, activity };
    names::log_on_its_tasks(w, session.id, changed).await
}

/// A desktop session always keeps its tasks: its window is still there.
pub async fn end(w: &mut Write<'_>, session: &Tracked, activity: String, keep_tasks: bool) -> Result<()> {
    if let Some(hook_id) = session.hook_id.as_ref().filter(|_| !session.has_ended()) {
        set_status(w, &mut session.clone(), Status::Ended, activity).await?;
        w.app.presence.forget(hook_id);
        w.app.holdups.forget(hook_id);
    }
    if !keep_tasks {
        handoffs::abandon_claims(w, session.id).await?;
    }
    if !keep_tasks && session.desktop_id.is_none() {
        binding::release_all(w, session.id).await?;
    }
    Ok(())
}

/// The owner has answered what it waited for. Its next hook comes only once the call is over.
pub async fn go_on(app: &App, hook_id: String) -> Result<Written<()>> {
    app.write(Role::Agent.into(), async move |w| {
        let session = Tracked::by_hook(&mut w.tx.db, &hook_id).await?;
        let is_free = |session: &Tracked| {
            session.status == Some(Status::Waiting) && !w.app.holdups.has_any_of(&hook_id)
        };
        let Some(mut session) = session.filter(is_free) else { return Ok(()) };
        let (activity, asker) = w.app.presence.edit(&hook_id, |entry| {
            (entry.shown.activity.insert("answered on the board".into()).clone(), entry.asker.take())
        });
        w.act_as(session.to_ref(&w.app.settings));
        set_status(w, &mut session, asker.map_or(Status::Working, |(_, before)| before), activity).await
    })
    .await
}

/// For a session whose end nothing reported. If it was alive after all, its next hook brings it back.
pub async fn mark_ended(app: &App, caller: Caller, id: SessionId) -> Result<Written<Session>> {
    caller.must_be_owner("mark a session as ended")?;
    app.write(caller, async move |w| {
        let session = Tracked::get(&mut w.tx.db, id).await?;
        end(w, &session, "ended (by the owner)".into(), false).await?;
        read::one(&mut w.tx.db, w.app, id).await
    })
    .await
}

/// At the server's start. Sessions whose process went meanwhile end at once.
pub async fn watch_all(app: &App) -> Result<()> {
    let processes = sqlx::query_scalar!(
        r#"SELECT DISTINCT process AS "process!" FROM terminal WHERE process IS NOT NULL AND status != 'ended' AND NOT is_remote"#
    );
    processes.fetch_all(app.store.pool()).await?.iter().for_each(|process| watch(app, process));
    Ok(())
}

/// Ends the sessions of a process on this machine when it goes, as after `kill -9`.
pub fn watch(app: &App, process: &str) {
    let Some(process) = Process::parse(process).filter(|it| app.presence.watched.lock().insert(it.clone()))
    else {
        return;
    };
    let (app, runtime) = (app.clone(), Handle::current());
    thread::spawn(move || {
        if let Err(error) = process.wait() {
            return tracing::warn!(%error, "cannot watch a session's process");
        }
        app.presence.watched.lock().remove(&process);
        runtime.spawn(async move { end_all_in(&app, process.to_string()).await });
    });
}

async fn end_all_in(app: &App, process: String) -> Result<Written<()>> {
    app.write(Role::Agent.into(), async move |w| {
        let sessions = sqlx::query_as_unchecked!(Tracked, "SELECT * FROM tracked WHERE process = ?", process);
        for session in sessions.fetch_all(&mut w.tx.db).await? {
            w.act_as(session.to_ref(&w.app.settings));
            end(w, &session, "ended (its process is gone)".into(), false).await?;
        }
        Ok(())
    })
    .await
}
