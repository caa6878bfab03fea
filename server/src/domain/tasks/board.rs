//! The board: which cards are on it, in what order, and the archive of the others.

use shared::{Board, Card, Change, Page, Place, TaskFields, TaskId, Written};

use super::{
    Cause, apply,
    card::{self, CardRow},
};
use crate::{
    clock,
    domain::{App, Caller, events, paging::Window, projects},
    error::Result,
};

/// Of one project, or of all that are not archived.
pub async fn board(app: &App, project: Option<&str>) -> Result<Board> {
    let db = &mut *app.store.snapshot().await?;
    let cards = sqlx::query_as_unchecked!(
        CardRow,
        "SELECT * FROM card
         WHERE project_id IN (SELECT id FROM project WHERE iif(?1 IS NULL, NOT archived, id = ?1))
           AND archived_at IS NULL
           AND (closed_at IS NULL OR closed_at >= ?2 OR restored_at >= ?2 OR ?3 AND NOT tracker_logged)",
        projects::find_id(db, project).await?,
        clock::days_ago(app.settings.done_window_days),
        app.settings.require_tracker_log,
    );
    let cards = cards.map(|row| row.into_card(&app.settings)).fetch_all(&mut *db).await?;
    Ok(Board { as_of: events::head(db).await?, cards })
}

/// A project's cards that are off the board, the last to be archived or closed first.
pub async fn archived(app: &App, project: &str, window: Window) -> Result<Page<Card>> {
    let db = &mut *app.store.snapshot().await?;
    let cards = sqlx::query_as_unchecked!(
        CardRow,
        "WITH put_away AS NOT MATERIALIZED (
             SELECT * FROM task WHERE project_id = ?1 AND coalesce(archived_at, closed_at) IS NOT NULL
         ), page AS (
             SELECT id, archived_at AS at FROM put_away WHERE archived_at IS NOT NULL
             UNION ALL SELECT id, closed_at FROM put_away
             WHERE archived_at IS NULL AND closed_at < ?2 AND coalesce(restored_at < ?2, TRUE) AND (tracker_logged OR NOT ?3)
             ORDER BY at DESC LIMIT ?4 OFFSET ?5
         )
         SELECT card.* FROM page CROSS JOIN card USING (id) ORDER BY at DESC, id DESC",
        projects::find(db, project).await?.id,
        clock::days_ago(app.settings.done_window_days),
        app.settings.require_tracker_log,
        window.probe(),
        window.offset,
    );
    Ok(window.page(cards.map(|row| row.into_card(&app.settings)).fetch_all(db).await?))
}

/// Takes a task off the board, or brings it back.
pub async fn archive(app: &App, caller: Caller, task: String, archived: bool) -> Result<Written<Card>> {
    caller.must_be_owner("archive or restore a task")?;
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        if card.archived != archived {
            card.archived_at = archived.then(|| w.tx.now.clone());
            card.restored_at = (!archived).then(|| w.tx.now.clone());
            card::save(w, &mut card).await?;
            w.log(&card, if archived { Change::TaskArchived {} } else { Change::TaskRestored {} }).await?;
        }
        Ok(card)
    })
    .await
}

pub async fn place(app: &App, caller: Caller, task: String, place: Place) -> Result<Written<Card>> {
    caller.must_be_owner("put cards in order")?;
    app.write(caller, async move |w| {
        let before = w.task(&task).await?;
        let mut neighbours = [None, None];
        for (card, key) in neighbours.iter_mut().zip([place.above, place.below]) {
            if let Some(key) = key {
                *card = Some(w.task(&key.0).await?);
            }
        }
        let newest = sqlx::query_scalar!(r#"SELECT max(id) AS "id!: TaskId" FROM task"#);
        let mut placed = before.clone();
        placed.put_between(
            neighbours[0].as_ref(),
            neighbours[1].as_ref(),
            newest.fetch_one(&mut w.tx.db).await?,
        );

        let fields =
            TaskFields { stage: Some(place.stage), priority: Some(placed.priority), ..TaskFields::default() };
        let mut card = apply(w, before, &fields, Cause::Edit).await?.card;
        if card.position != placed.position {
            card.position = placed.position;
            card::save(w, &mut card).await?;
            w.log(&card, Change::TaskReordered {}).await?;
        }
        Ok(card)
    })
    .await
}
