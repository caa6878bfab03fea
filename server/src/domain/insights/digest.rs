//! What agents have done since the owner last looked.

use indexmap::IndexMap;
use itertools::Itertools;
use shared::{Change, Digest, EventId, Move, Outcome, Stage, TaskId};

use crate::{
    domain::{App, events, tasks},
    error::Result,
};

/// The most events that a digest reads.
const REACH: i64 = 20_000;
const MOVES_LISTED: usize = 8;

pub async fn since(app: &App, seen: EventId) -> Result<Digest> {
    let db = &mut *app.store.snapshot().await?;
    let as_of = events::head(db).await?;
    let from = seen.0.max(as_of.0 - REACH);
    let news = sqlx::query!(
        r#"SELECT task_id, change FROM event
           WHERE id > ? AND type IN ('task.created', 'task.stage_changed', 'report.added', 'decision.added', 'handoff.created', 'live.action')
             AND actor ->> 'role' = 'agent'"#,
        from
    );

    let mut digest = Digest { as_of, partial: from > seen.0, ..Digest::default() };
    let mut moves = IndexMap::<TaskId, (Stage, Stage)>::new();
    for event in news.fetch_all(&mut *db).await?.into_iter().rev() {
        match (event.change.0, event.task_id) {
            (Change::TaskCreated { .. }, _) => digest.created += 1,
            (Change::StageChanged { from, to, .. }, Some(task)) => {
                moves.entry(task).or_insert((from, to)).0 = from
            }
            (Change::ReportAdded { .. }, _) => digest.reports += 1,
            (Change::DecisionAdded { .. }, _) => digest.decisions += 1,
            (Change::HandoffCreated { .. }, _) => digest.handoffs += 1,
            (Change::LiveAction(action), _) if action.decision == Outcome::Deny => digest.denials += 1,
            _ => {}
        }
    }
    moves.retain(|_, (from, to)| from != to);
    digest.moved = moves.len() as u32;

    let latest = moves.keys().copied().take(MOVES_LISTED).collect_vec();
    let cards = tasks::by_ids(db, &app.settings, &latest).await?;
    let listed = |card: shared::Card| {
        let (from, to) = moves[&card.id];
        Move { key: card.key, title: card.title, from, to }
    };
    digest.moves = cards.into_iter().sorted_by_key(|card| moves.get_index_of(&card.id)).map(listed).collect();
    Ok(digest)
}
