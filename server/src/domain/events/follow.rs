//! Following the log as it grows.
//!
//! A follower reads the log at its own pace, and the bus only wakes it. So replay and live updates
//! are the same code, and a slow follower holds nothing that a writer needs.

use std::time::Duration;

use async_stream::try_stream;
use futures::Stream;
use itertools::Itertools;
use shared::{Event, EventId, LiveEvent, PING_SECONDS, Role, StreamMessage};
use tokio::time::sleep;

use super::{after, head};
use crate::{
    domain::{App, handoffs, inbox, projects, sessions, tasks},
    error::Result,
};

/// Further behind than this, loading everything again is cheaper than a replay.
const REPLAY_LIMIT: i64 = 1_000;
const BATCH: u32 = 200;

/// Every event after `since`, or from now on, until the server stops.
pub fn follow(
    app: App,
    role: Role,
    since: Option<EventId>,
    build: &'static str,
) -> impl Stream<Item = Result<StreamMessage>> {
    try_stream! {
        let mut bus = app.store.subscribe();
        let mut presence = app.presence.follow();
        let mut holdups = (role == Role::Owner).then(|| app.holdups.follow());
        let mut cursor = match since {
            Some(since) => since,
            None => head(&mut *app.store.pool().acquire().await?).await?,
        };
        yield StreamMessage::Ready { from: cursor, build: build.into() };

        let mut behind = true;
        while !app.stopping.is_cancelled() {
            if behind {
                // Whatever was published by now is in the read below.
                bus = bus.resubscribe();
                let (messages, newest) = catch_up(&app, cursor).await?;
                for message in messages {
                    cursor = message.cursor().unwrap_or(cursor);
                    yield message;
                }
                behind = cursor != newest;
                continue;
            }
            let news = tokio::select! {
                _ = bus.recv() => None,
                () = app.stopping.cancelled() => None,
                changes = presence.next() => Some(changes),
                Some(_) = async { holdups.as_mut()?.changed().await.ok() } => Some(vec![StreamMessage::Holdups]),
                () = sleep(Duration::from_secs(PING_SECONDS.into())) => Some(vec![StreamMessage::Ping]),
            };
            behind = news.is_none();
            for message in news.into_iter().flatten() {
                yield message;
            }
        }
    }
}

/// The next messages for a follower at `cursor`, and the id of the newest event.
async fn catch_up(app: &App, cursor: EventId) -> Result<(Vec<StreamMessage>, EventId)> {
    let db = &mut *app.store.snapshot().await?;
    let newest = head(db).await?;
    // A cursor past the end is from another database, such as the one that a backup replaced.
    if !(newest.0 - REPLAY_LIMIT..=newest.0).contains(&cursor.0) {
        return Ok((vec![StreamMessage::Resync { from: newest }], newest));
    }

    let rows = after(db, cursor, BATCH).await?;
    let ids = rows.iter().filter_map(|row| row.task_id).unique().collect_vec();
    let cards = tasks::by_ids(db, &app.settings, &ids).await?;
    let details = inbox::details(db, &cards).await?;
    let ids = rows.iter().flat_map(|row| row.change.sessions()).unique().collect_vec();
    let all_sessions = sessions::by_ids(db, app, &ids).await?;
    let handoffs =
        handoffs::summaries(db, &rows.iter().filter_map(|row| row.change.handoff()).collect_vec()).await?;
    let mut messages = Vec::with_capacity(rows.len());
    for row in rows {
        let card = cards.iter().find(|card| Some(card.id) == row.task_id).cloned();
        let inbox = row.task_id.and_then(|task| details.get(&task)).cloned();
        let handoff = row.change.handoff().and_then(|id| handoffs.get(id)).cloned();
        let event = Event::from(row);
        let project = match event.project.as_ref().filter(|_| event.change.is_about_a_project()) {
            Some(slug) => Some(projects::find(db, &slug.0).await?),
            None => None,
        };
        let sessions =
            all_sessions.iter().filter(|it| event.change.sessions().contains(&it.id)).cloned().collect();
        messages.push(StreamMessage::Update(Box::new(LiveEvent {
            event,
            card,
            inbox,
            project,
            handoff,
            sessions,
        })));
    }
    Ok((messages, newest))
}
