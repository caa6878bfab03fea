//! Which session a hook event comes from.

use shared::{Client, Link};

use super::{
    Moment, Observation, Tracked,
    names::{self, Name},
    tracked::seat,
};
use crate::{
    domain::{
        Write,
        folders::{Folder, ProjectPaths},
    },
    error::Result,
};

/// `None` for an event that arrives too late to mean anything.
pub async fn recognise(
    w: &mut Write<'_>,
    seen: &Observation,
    folder: Option<&Folder>,
) -> Result<Option<Tracked>> {
    let known = Tracked::by_hook(&mut w.tx.db, &seen.hook_id).await?;
    let process = seen.terminal.process.as_ref();
    let in_another_process =
        |it: &Tracked| it.process.as_ref().zip(process).is_some_and(|(was, is)| was != is);

    if matches!(seen.moment, Moment::End { .. }) {
        return Ok(known.filter(|it| it.has_current(&seen.hook_id) && !in_another_process(it)));
    }
    let (session, link) = if let Some(desktop) = desktop_window(w, seen, known.as_ref(), folder).await? {
        (desktop, Link::Exact)
    } else {
        match known.clone() {
            Some(known) if known.has_current(&seen.hook_id) => return Ok(Some(known)),
            // From here on, it is an id that the session had before a /clear.
            Some(_) if !matches!(seen.moment, Moment::Start { .. } | Moment::Prompt) => return Ok(None),
            Some(known) if known.has_ended() || !in_another_process(&known) => (known, Link::Exact),
            Some(_) => (own_session(w, folder).await?, Link::Exact),
            None => first_sight(w, seen, folder).await?,
        }
    };
    seat(w, &seen.hook_id, known.as_ref(), session, link).await.map(Some)
}

/// The desktop session whose window a start is in, if the start may have it.
async fn desktop_window(
    w: &mut Write<'_>,
    seen: &Observation,
    known: Option<&Tracked>,
    folder: Option<&Folder>,
) -> Result<Option<Tracked>> {
    let (Moment::Start { source }, Some(id)) = (&seen.moment, &seen.terminal.desktop_id) else {
        return Ok(None);
    };
    let Ok(name @ Name::Desktop(_)) = Name::parse(id) else { return Ok(None) };
    // A `claude -p` that the window's tools start inherits the window's id.
    if seen.terminal.unattended {
        return Ok(None);
    }
    let desktop = names::lookup(&mut w.tx.db, &name).await?;
    if known.is_some_and(|it| {
        it.is_occupied() && !it.anonymous && Some(it.id) != desktop.as_ref().map(|it| it.id)
    }) {
        return Ok(None);
    }
    match desktop {
        Some(desktop) => Ok((!desktop.is_occupied() || source != "startup").then_some(desktop)),
        None => {
            let session = own_session(w, folder).await?;
            names::christen(w, session, &name).await.map(Some)
        }
    }
}

async fn first_sight(
    w: &mut Write<'_>,
    seen: &Observation,
    folder: Option<&Folder>,
) -> Result<(Tracked, Link)> {
    // Codex runs all its sessions in one process, and has no desktop sessions.
    if seen.client == Client::Codex {
        return Ok((own_session(w, folder).await?, Link::Exact));
    }
    if matches!(&seen.moment, Moment::Start { source } if source == "clear") {
        let cleared = sqlx::query_as_unchecked!(
            Tracked,
            "SELECT * FROM tracked
             WHERE id = (SELECT session_id FROM terminal WHERE process = ? ORDER BY status = 'ended', status_since DESC)",
            seen.terminal.process,
        );
        if let Some(cleared) = cleared.fetch_optional(&mut w.tx.db).await? {
            let link = cleared.link.unwrap_or(Link::Exact);
            return Ok((cleared, link));
        }
    }
    match folder.filter(|_| !seen.terminal.unattended) {
        Some(folder) => guess(w, folder).await,
        None => Ok((own_session(w, folder).await?, Link::Exact)),
    }
}

/// The one desktop session that works in the folder's project, if there is just one and it is free.
async fn guess(w: &mut Write<'_>, folder: &Folder) -> Result<(Tracked, Link)> {
    let paths = ProjectPaths::load(&mut w.tx.db).await?;
    let projects = paths.holding(&folder.cwd, &folder.main_cwd);
    let mut desktops = sqlx::query_as_unchecked!(
        Tracked,
        "SELECT * FROM tracked
         WHERE desktop_id IS NOT NULL AND status IS NOT 'ended' AND EXISTS (
             SELECT 1 FROM task JOIN project ON project.id = project_id
             WHERE session_id = tracked.id AND stage != 'done' AND slug IN (SELECT value FROM json_each(?)))",
        sqlx::types::Json(&projects),
    )
    .fetch_all(&mut w.tx.db)
    .await?;

    let link = if desktops.is_empty() { Link::Exact } else { Link::Unlinked };
    match desktops.pop() {
        Some(only) if desktops.is_empty() && projects.len() == 1 && only.link.is_none() => {
            Ok((only, Link::Guessed))
        }
        _ => Ok((own_session(w, Some(folder)).await?, link)),
    }
}

async fn own_session(w: &mut Write<'_>, folder: Option<&Folder>) -> Result<Tracked> {
    names::create(w, &names::after_folder(folder.map(|folder| folder.repo.as_str())), None).await
}
