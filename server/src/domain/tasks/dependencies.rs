//! Which tasks wait for which. The table answers queries, and each card keeps a copy of its own part.

use std::collections::HashMap;

use itertools::Itertools;
use shared::{Blocker, Card, Change, Stage, TaskId, TaskKey, limits};
use sqlx::types::Json;

use super::card;
use crate::{
    domain::{Write, comments},
    error::{Error, Result},
};

/// Makes `card` wait for exactly those tasks.
pub(super) async fn set(w: &mut Write<'_>, card: &mut Card, keys: &[String]) -> Result<()> {
    let keys = keys
        .iter()
        .flat_map(|key| key.split([',', ' ']))
        .filter(|key| !matches!(*key, "" | "-"))
        .collect_vec();
    if keys.len() > limits::BLOCKERS {
        return Err(Error::invalid(format!(
            "`blocked_by` has {} tasks and the limit is {}.",
            keys.len(),
            limits::BLOCKERS
        )));
    }
    let mut blockers = Vec::new();
    for key in keys {
        blockers.push(w.task(key).await?);
    }
    let blockers = blockers.into_iter().sorted_by_key(|it| it.id).dedup_by(|a, b| a.id == b.id).collect_vec();
    let ids = Json(blockers.iter().map(|it| it.id).collect_vec());
    sqlx::query!("DELETE FROM dependency WHERE task_id = ?", card.id).execute(&mut w.tx.db).await?;
    sqlx::query!("INSERT INTO dependency SELECT ?, value FROM json_each(?)", card.id, ids)
        .execute(&mut w.tx.db)
        .await?;
    refuse_a_cycle(w, card).await?;
    card.blocked_by =
        blockers.into_iter().map(|it| Blocker { done: it.stage == Stage::Done, key: it.key }).collect();
    Ok(())
}

async fn refuse_a_cycle(w: &mut Write<'_>, card: &Card) -> Result<()> {
    let edges = sqlx::query!(
        r#"WITH RECURSIVE reached(id) AS (SELECT ? UNION SELECT blocker_id FROM dependency JOIN reached ON task_id = id)
           SELECT waiter.key AS "waiter!: TaskKey", blocker.key AS "blocker!: TaskKey"
           FROM reached JOIN dependency ON task_id = reached.id
           JOIN task AS waiter ON waiter.id = task_id JOIN task AS blocker ON blocker.id = blocker_id"#,
        card.id
    );
    // Every task here was reached from `card`, and there was no cycle before, so any way back ends at it.
    let waiter_of: HashMap<_, _> =
        edges.map(|edge| (edge.blocker, edge.waiter)).fetch_all(&mut w.tx.db).await?.into_iter().collect();
    let Some(last) = waiter_of.get(&card.key) else { return Ok(()) };
    let mut cycle = std::iter::successors(Some(last), |key| waiter_of.get(key))
        .take_while_inclusive(|key| **key != card.key)
        .collect_vec();
    cycle.reverse();
    Err(Error::invalid(format!(
        "That would make a cycle, in which each waits for the next: {} → {}. Nothing changed. Take one of those out.",
        cycle.iter().join(" → "),
        card.key
    )))
}

/// `blocker` has been finished or reopened. A session that has nothing left to wait for is told.
pub(super) async fn pass_on(w: &mut Write<'_>, blocker: &Card) -> Result<()> {
    let waiters = sqlx::query_scalar!(
        r#"SELECT task_id AS "id!: TaskId" FROM dependency WHERE blocker_id = ?"#,
        blocker.id
    );
    let (waiters, done) = (waiters.fetch_all(&mut w.tx.db).await?, blocker.stage == Stage::Done);
    for mut waiter in card::by_ids(&mut w.tx.db, &w.app.settings, &waiters).await? {
        waiter.blocked_by.iter_mut().filter(|it| it.key == blocker.key).for_each(|it| it.done = done);
        card::store(w, &mut waiter).await?;
        w.log(&waiter, Change::BlockerChanged { blocker: blocker.key.clone(), done }).await?;
        if done && waiter.session.is_some() && waiter.stage != Stage::Done {
            let rest = waiter
                .open_blockers()
                .map_or("is no longer blocked".into(), |keys| format!("still waits for {keys}"));
            comments::announce(
                w,
                &waiter,
                format!("Automatic notice: {} is done, and {} {rest}.", blocker.key, waiter.key),
            )
            .await?;
        }
    }
    Ok(())
}
