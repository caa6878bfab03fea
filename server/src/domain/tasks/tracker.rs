//! The external tracker: the history of a task's issue keys, and when its work log falls behind.

use shared::{Card, Field, Stage, TaskFields, TaskId, TrackerEntry, UnlogReason};
use sqlx::SqliteConnection;

use super::Cause;
use crate::{domain::Write, error::Result};

fn is_new_issue(before: &Card, after: &Card) -> bool {
    after.tracker_ref.is_some() && after.tracker_ref != before.tracker_ref
}

/// A new issue is not logged, and does not keep a link that names the old one, unless the write says so.
pub fn start_afresh(before: &Card, after: &mut Card, fields: &TaskFields) {
    if is_new_issue(before, after) {
        after.tracker_logged = fields.tracker_logged.unwrap_or(false);
        if fields.tracker_url.is_none() && links_to_its_issue(before) {
            after.tracker_url = None;
        }
    }
}

fn links_to_its_issue(card: &Card) -> bool {
    let (Some(url), Some(key)) = (&card.tracker_url, &card.tracker_ref) else { return false };
    let (url, key) = (url.to_lowercase(), key.trim_start_matches('#').to_lowercase());
    url.split(['/', '?', '&', '=', '#']).any(|part| part == key)
}

/// Why a work log that covered `before` does not cover `after`.
pub fn new_work(before: &Card, after: &Card, cause: Cause, changed: &[Field]) -> Option<UnlogReason> {
    if cause == Cause::Report {
        Some(UnlogReason::Report)
    } else if changed.contains(&Field::Progress) {
        Some(UnlogReason::Progress)
    } else {
        (before.stage >= Stage::Live && after.stage < before.stage).then_some(UnlogReason::Reopened)
    }
}

/// A new issue key gets an entry. Other changes go to the current key's entry, which is the newest.
pub async fn record(w: &mut Write<'_>, before: &Card, after: &Card) -> Result<()> {
    let state = |card: &Card| (card.tracker_name.clone(), card.tracker_url.clone(), card.tracker_logged);
    let query = if is_new_issue(before, after) {
        sqlx::query!(
            "INSERT INTO tracker_entry (task_id, tracker_name, tracker_ref, tracker_url, added_at, logged_at)
             VALUES (?1, ?2, ?3, ?4, ?5, iif(?6, ?5, NULL))",
            after.id,
            after.tracker_name,
            after.tracker_ref,
            after.tracker_url,
            w.tx.now,
            after.tracker_logged,
        )
    } else if after.tracker_ref.is_some() && state(before) != state(after) {
        sqlx::query!(
            "UPDATE tracker_entry SET tracker_name = ?2, tracker_url = ?3,
                 logged_at = iif(?5 > ?4, ?6, logged_at),
                 unlogged_at = CASE WHEN ?5 THEN NULL WHEN ?4 THEN ?6 ELSE unlogged_at END
             WHERE id = (SELECT max(id) FROM tracker_entry WHERE task_id = ?1)",
            after.id,
            after.tracker_name,
            // A link that is entered before its own key must not take the place of this key's.
            if links_to_its_issue(before) && !links_to_its_issue(after) {
                &before.tracker_url
            } else {
                &after.tracker_url
            },
            before.tracker_logged,
            after.tracker_logged,
            w.tx.now,
        )
    } else {
        return Ok(());
    };
    query.execute(&mut w.tx.db).await?;
    Ok(())
}

pub async fn history(db: &mut SqliteConnection, task: TaskId) -> Result<Vec<TrackerEntry>> {
    let query = sqlx::query_as!(
        TrackerEntry,
        "SELECT tracker_name, tracker_ref, tracker_url, added_at, logged_at, unlogged_at
         FROM tracker_entry WHERE task_id = ? ORDER BY id DESC",
        task
    );
    Ok(query.fetch_all(db).await?)
}
