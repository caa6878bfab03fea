//! How work has flowed. The jobs that end a stay or a wait leave a row for it, so that no chart reads the log.

mod charts;
mod digest;

use shared::{Card, Session, Timestamp, Wait};

pub use self::{charts::of_project, digest::since};
use super::Write;
use crate::error::Result;

/// `card` is about to leave its stage.
pub(super) async fn end_stay(w: &mut Write<'_>, card: &Card) -> Result<()> {
    end(w, &card.project.0, card.stage.as_str(), &card.moved_at).await
}

/// Notes that `card` has begun or ceased to wait for the owner.
pub(super) async fn follow_wait(w: &mut Write<'_>, card: &mut Card) -> Result<()> {
    if card.waits_for_the_owner() {
        card.attention.waits_since.get_or_insert_with(|| w.tx.now.clone());
    } else if let Some(began) = card.attention.waits_since.take() {
        end(w, &card.project.0, Wait::Answer.as_str(), &began).await?;
    }
    Ok(())
}

/// `session` is about to leave the status `waiting`.
pub(super) async fn end_prompt(w: &mut Write<'_>, session: &Session) -> Result<()> {
    match session.home_project().zip(session.status_since.as_ref()) {
        Some((project, began)) => end(w, project, Wait::Prompt.as_str(), began).await,
        None => Ok(()),
    }
}

async fn end(w: &mut Write<'_>, project: &str, kind: &str, began: &Timestamp) -> Result<()> {
    sqlx::query!(
        "INSERT INTO spell (project_id, kind, began, ended) SELECT id, ?, ?, ? FROM project WHERE slug = ?",
        kind,
        began,
        w.tx.now,
        project,
    )
    .execute(&mut w.tx.db)
    .await?;
    Ok(())
}
