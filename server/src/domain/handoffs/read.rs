//! Reading handoffs, waiting for one, and adding to its audit.

use std::{collections::HashMap, time::Duration};

use serde_json::{Map, Value};
use shared::{
    Change, Envelope, Handoff, HandoffId, HandoffStatus, HandoffSummary, Page, Peer, Written, limits,
};
use sqlx::{SqliteConnection, types::Json};

use super::{
    Asker,
    asker::Place,
    mirror,
    record::{self, Record},
};
use crate::{
    domain::{App, paging::Window, text::Door},
    error::{Error, Result},
    store,
};

const MOST_LISTED: u32 = 200;
const MOST_AUDIT_LINES: u32 = 1_000;

#[derive(Default)]
pub struct Filter {
    pub source: Option<Peer>,
    pub target: Option<Peer>,
    pub status: Option<HandoffStatus>,
    pub needs_owner: bool,
}

pub fn envelope_path(app: &App, id: &HandoffId) -> String {
    mirror::file(app, id, "json").to_string_lossy().into()
}

/// Newest first. Each part of the union has its own index, and only one is read.
pub async fn list(app: &App, filter: Filter, window: Window) -> Result<Page<HandoffSummary>> {
    let window = Window { limit: window.limit.min(MOST_LISTED), ..window };
    let rows = sqlx::query!(
        r#"SELECT summary AS "summary!", created_at, number FROM handoff
           WHERE ?3 IS NULL AND NOT ?4 AND source = coalesce(?1, source) AND target = coalesce(?2, target)
           UNION ALL SELECT summary, created_at, number FROM handoff
           WHERE status = ?3 AND NOT ?4 AND source = coalesce(?1, source) AND target = coalesce(?2, target)
           UNION ALL SELECT summary, created_at, number FROM handoff WHERE ?4 AND needs_owner
           ORDER BY created_at DESC, number DESC LIMIT ?5 OFFSET ?6"#,
        filter.source,
        filter.target,
        filter.status,
        filter.needs_owner,
        window.probe(),
        window.offset,
    );
    Ok(window.page(rows.map(|row| row.summary.0).fetch_all(app.store.pool()).await?))
}

/// Those on offer to the asker, newest first.
pub async fn open(
    app: &App,
    asker: &Asker,
    working_dir: Option<&str>,
    target: Option<Peer>,
    window: Window,
) -> Result<Page<HandoffSummary>> {
    let place = Place::of(app, asker.working_dir(app, working_dir).await?.as_deref()).await?;
    offered(&mut *app.store.pool().acquire().await?, &place, target, window).await
}

/// A handoff is offered in its project, else in its repository or folder, else anywhere.
pub(super) async fn offered(
    db: &mut SqliteConnection,
    place: &Place,
    target: Option<Peer>,
    window: Window,
) -> Result<Page<HandoffSummary>> {
    let window = Window { limit: window.limit.min(MOST_LISTED), ..window };
    let rows = sqlx::query_scalar!(
        "SELECT summary FROM handoff
         WHERE status = 'recorded' AND NOT is_history AND target = coalesce(?1, target)
           AND (project_id = ?2 OR place IS NULL AND project_id IS NULL
                OR (project_id IS NULL OR ?2 IS NULL) AND (place = ?3 OR substr(?3, 1, length(place) + 1) = place || '/' AND ?4))
         ORDER BY created_at DESC, number DESC LIMIT ?5 OFFSET ?6",
        target,
        place.project,
        place.root(),
        place.folder.as_ref().is_some_and(|folder| !folder.is_in_git),
        window.probe(),
        window.offset,
    );
    Ok(window.page(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect()))
}

pub async fn get(app: &App, id: &str) -> Result<Handoff> {
    let db = &mut *app.store.snapshot().await?;
    let record = Record::find(db, id).await?;
    let lines =
        sqlx::query_scalar!("SELECT line FROM handoff_audit WHERE number = ? ORDER BY id", record.number);
    let events = lines.fetch_all(db).await?.into_iter().map(|line| line.0).collect();
    let (description, result) =
        (record.envelope.assignment.task_description.clone().into(), &record.envelope.result);
    let said = result.as_ref().map(|result| result.summary.clone()).unwrap_or_default().into();
    Ok(Handoff { summary: record.summary(), envelope: record.envelope, events, description, said })
}

/// As it is once it has ended, or after `patience`.
pub async fn wait_for(app: &App, id: &str, patience: Duration) -> Result<Handoff> {
    let (mut bus, deadline) =
        (app.store.subscribe(), tokio::time::Instant::now() + patience.min(super::create::PATIENCE));
    loop {
        let handoff = get(app, id).await?;
        let left = deadline.saturating_duration_since(tokio::time::Instant::now());
        if handoff.envelope.status.is_final() || left.is_zero() || app.stopping.is_cancelled() {
            // Its files are there by the time that anyone hears of its end.
            return Ok(mirror::after(app, Written { value: handoff, warnings: Vec::new() }).await.value);
        }
        let is_about_it = |change: &Change| change.handoff() == Some(&handoff.envelope.id);
        app.stopping.run_until_cancelled(store::next(&mut bus, left, is_about_it)).await;
    }
}

pub async fn add_note(
    app: &App,
    asker: &Asker,
    id: &str,
    label: &str,
    mut detail: Map<String, Value>,
) -> Result<Written<Envelope>> {
    let project = Record::read(app, id).await?.project.map(|(_, slug)| slug).unwrap_or_default();
    let door = Door::of_project(app, &project.0).await?;
    let label = door.line("event_label", limits::NAME).required(label)?;
    door.block("detail", limits::PROSE).optional(Some(Value::from(detail.clone()).to_string()))?;
    let noted = record::change(app, asker.caller.clone(), id, async move |w, record| {
        if record.envelope.audit_metadata.event_count >= MOST_AUDIT_LINES {
            return Err(Error::conflict(format!(
                "The handoff has {MOST_AUDIT_LINES} events, which is the limit. Put the rest in its result."
            )));
        }
        // relaybay's own notes have no author, so none of these can pass for one.
        detail.insert("noted_by".into(), w.actor.to_string().into());
        record.note(&label, detail.into());
        Ok(())
    });
    Ok(noted.await?.map(|record| record.envelope))
}

pub async fn summaries(
    db: &mut SqliteConnection,
    ids: &[&HandoffId],
) -> Result<HashMap<HandoffId, HandoffSummary>> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let rows = sqlx::query_scalar!(
        "SELECT summary FROM handoff WHERE id IN (SELECT value FROM json_each(?))",
        Json(ids)
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| (summary.id.clone(), summary.0)).collect())
}
