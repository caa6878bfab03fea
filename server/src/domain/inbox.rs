//! The Inbox. Whether a reason holds follows from the card (see `shared::Reason`); this keeps what the
//! card cannot show by itself: when a reason arose, and that the owner has dealt with it.

use std::{collections::HashMap, time::Duration};

use itertools::Itertools;
use shared::{
    Card, Change, Headline, InboxDetail, InboxRow, Mute, Muted, Reason, Stage, TaskFields, TaskId, Written,
    excerpt, limits,
};
use sqlx::{SqliteConnection, types::Json};

use super::{
    App, Caller, Write,
    tasks::{self, CardRow},
};
use crate::{clock, error::Result};

/// Every task with a reason that is not dismissed, agents that are held up first.
pub async fn list(app: &App, caller: &Caller) -> Result<Vec<InboxRow>> {
    caller.must_be_owner("read the Inbox")?;
    let db = &mut *app.store.snapshot().await?;
    // No reason arises without leaving its time.
    let cards = sqlx::query_as_unchecked!(
        CardRow,
        "SELECT * FROM card
         WHERE attention ->> 'since' IS NOT NULL AND (stage != 'done' OR unread_replies OR ? AND NOT tracker_logged)",
        app.settings.require_tracker_log,
    );
    let mut cards = cards.map(|row| row.into_card(&app.settings)).fetch_all(&mut *db).await?;
    let mut details = details(db, &cards).await?;

    let live =
        sqlx::query!(r#"SELECT session_id, status AS "status!" FROM terminal WHERE status != 'ended'"#);
    let statuses: HashMap<_, _> =
        live.map(|row| (row.session_id, row.status)).fetch_all(db).await?.into_iter().collect();
    cards.sort_by_cached_key(|card| {
        card.inbox_place(card.session.as_ref().and_then(|it| statuses.get(&it.id)).copied())
    });
    let now = clock::now();
    let row =
        |card: Card| Some(InboxRow { detail: details.remove(&card.id)?, reasons: card.due(&now), card });
    Ok(cards.into_iter().filter_map(row).collect())
}

/// For those of `cards` that have a reason.
pub(super) async fn details(
    db: &mut SqliteConnection,
    cards: &[Card],
) -> Result<HashMap<TaskId, InboxDetail>> {
    let ids = cards.iter().filter(|card| card.reasons().next().is_some()).map(|card| card.id).collect_vec();
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let rows = sqlx::query!(
        r#"SELECT task.id AS "id!", plan.body AS "plan?",
               (SELECT json_group_array(substr(body, 1, 1000)) FROM (
                    SELECT body FROM comment WHERE from_owner = 0 AND task_id = task.id AND read IS NULL ORDER BY id DESC LIMIT 10
                )) AS "replies!: Json<Vec<String>>",
               (SELECT headline FROM report WHERE task_id = task.id ORDER BY id DESC) AS "report?: Json<Headline>"
           FROM task LEFT JOIN plan ON plan.task_id = task.id
           WHERE task.id IN (SELECT value FROM json_each(?))"#,
        Json(ids),
    );
    let details = rows.map(|row| {
        let plan = row.plan.map(|plan| plan.0).unwrap_or_default();
        let detail = InboxDetail {
            plan_steps: plan
                .steps
                .into_iter()
                .map(|step| step.title)
                .filter(|_| plan.accepted.is_none())
                .collect(),
            plan_revision: plan.revision,
            replies: row.replies.iter().rev().map(|reply| excerpt(reply, 2 * limits::REMARK)).collect(),
            report: row.report.map(|report| report.line()),
        };
        (row.id, detail)
    });
    Ok(details.fetch_all(db).await?.into_iter().collect())
}

/// Dismisses or snoozes a reason. With no `mute`, it brings the reason back.
pub async fn mute(
    app: &App,
    caller: Caller,
    task: String,
    reason: Reason,
    mute: Option<Mute>,
) -> Result<Written<Card>> {
    caller.must_be_owner("change the Inbox")?;
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let before = card.attention.clone();
        let snooze = |minutes| clock::after(Duration::from_mins(u64::from(minutes)));
        let muted = mute.map(|mute| Muted { reason, until: mute.minutes.map(snooze) });
        card.attention.muted.retain(|other| other.reason != reason);
        card.attention.muted.extend(muted.clone());
        if card.attention != before {
            tasks::store(w, &mut card).await?;
            w.log(
                &card,
                muted.map_or(Change::InboxRestored { reason }, |it| Change::InboxMuted {
                    reason,
                    until: it.until,
                }),
            )
            .await?;
        }
        Ok(card)
    })
    .await
}

/// `reason` may have arisen anew, so what the owner said of it before no longer counts, and a task that
/// they archived comes back.
pub(super) fn raise(w: &Write<'_>, card: &mut Card, reason: Reason) {
    card.archived_at = None;
    card.attention.muted.retain(|muted| muted.reason != reason);
    card.attention.since = Some(w.tx.now.clone());
}

/// The owner has answered, so the task no longer waits on them until its agent says so again.
pub(super) fn answer(card: &mut Card) {
    card.attention.answered |= card.needs_owner;
}

/// The same for a decision on the `subject`, unless `waiting_on` asks for something else.
pub(super) fn answer_about(card: &mut Card, subject: Reason) {
    let asked = card.waiting_on.as_deref().unwrap_or_default().to_lowercase();
    if !asked.trim_start_matches("the ").contains(' ') || asked.contains(subject.as_str()) {
        answer(card);
    }
}

/// What a change to the task's fields means for the Inbox.
pub(super) fn follow_edit(w: &Write<'_>, before: &Card, card: &mut Card, fields: &TaskFields) {
    if fields.waiting_on.is_some()
        && (card.waiting_on != before.waiting_on || card.attention.has_dealt_with_the_wait())
    {
        card.attention.answered = false;
        raise(w, card, Reason::Waiting);
    }
    if card.stage != before.stage {
        [Reason::Review, Reason::Warning, Reason::NotLogged]
            .into_iter()
            .for_each(|reason| raise(w, card, reason));
    }
    // Closing a task settles the replies so far. A later one brings it back.
    if card.stage == Stage::Done && before.stage != Stage::Done && card.has(Reason::Reply) {
        card.attention.muted.retain(|muted| muted.reason != Reason::Reply);
        card.attention.muted.push(Muted { reason: Reason::Reply, until: None });
    }
}
