//! The tasks that need the owner, kept current from the cards in updates.

use std::collections::HashMap;

use leptos::prelude::*;
use shared::{
    Card, Holdup, Holdups, InboxDetail, InboxRow, LiveEvent, Proposal, ProposalId, Reason, Session,
    SessionId, StreamMessage, TaskId,
};

use super::{clock::Clock, handoffs::Handoffs, live::Live, remote::Remote, sessions::Sessions};

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub card: Card,
    pub detail: InboxDetail,
}

/// A row's place on the page.
#[derive(Clone, PartialEq)]
pub struct Listed {
    pub task: TaskId,
    pub held_up: bool,
    pub due: Vec<Reason>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum RowId {
    Task(TaskId),
    Holdup(String),
    Proposal(ProposalId),
}

#[derive(Clone, Copy)]
pub struct Inbox {
    pub holdups: RwSignal<Holdups>,
    /// Each with whether an agent is held up by it.
    pub rows: Memo<Vec<(RowId, bool)>>,
    entries: RwSignal<HashMap<TaskId, Entry>>,
    /// In order. A row whose reasons are all snoozed has none due.
    pub listed: Memo<Vec<Listed>>,
    /// Those with an unread reply in their own thread.
    pub sessions: Memo<Vec<SessionId>>,
    pub proposals: RwSignal<Vec<Proposal>>,
    pub handoffs: Handoffs,
    pub remote: Remote,
}

impl Inbox {
    pub fn load() -> Self {
        let (sessions, clock) = (expect_context::<Sessions>(), expect_context::<Clock>());
        let entries = RwSignal::new(HashMap::new());
        let loaded = move |rows: Vec<InboxRow>| {
            entries.set(
                rows.into_iter()
                    .map(|InboxRow { card, detail, .. }| (card.id, Entry { card, detail }))
                    .collect(),
            );
        };
        let updated = move |update: &LiveEvent| {
            let Some(card) = &update.card else { return };
            entries.maybe_update(|entries| match update.inbox.clone() {
                Some(detail) => {
                    entries.insert(card.id, Entry { card: card.clone(), detail });
                    true
                }
                None => entries.remove(&card.id).is_some(),
            });
        };
        let listed: Memo<Vec<Listed>> = Memo::new(move |_| {
            let (now, entries) = (clock.now(), entries.read());
            let status = |card: &Card| sessions.status(card.session.as_ref()?.id);
            let mut cards: Vec<_> = entries.values().map(|entry: &Entry| &entry.card).collect();
            cards.sort_by_cached_key(|card| card.inbox_place(status(card)));
            cards
                .into_iter()
                .map(|card| Listed {
                    task: card.id,
                    held_up: card.holds_up(status(card)),
                    due: card.due(&now),
                })
                .collect()
        });
        let with_replies = Memo::new(move |_| sessions.ids(|session: &Session| session.unread_replies > 0));
        // A proposal's before and after depends on how the stands are now.
        let proposals = RwSignal::new(Vec::<Proposal>::new());
        Remote::reloading(
            "/proposals".into(),
            move |all| proposals.set(all),
            move |event| {
                event.change.is_about_a_proposal()
                    || event.change.is_about_access() && !proposals.read_untracked().is_empty()
            },
        );
        let holdups = RwSignal::new(Holdups::default());
        let asked = Remote::new("/holdups".into(), move |all| holdups.set(all), |_| {});
        expect_context::<Live>().on_message(move |message| {
            if *message == StreamMessage::Holdups {
                asked.reload();
            }
        });
        let rows = Memo::new(move |_| {
            let mut rows = arrange(&listed.read(), &entries.read(), &holdups.read().open);
            rows.extend(proposals.read().iter().map(|it| (RowId::Proposal(it.id), false)));
            rows
        });
        Self {
            holdups,
            rows,
            proposals,
            handoffs: Handoffs::load("needs_owner=true&limit=200", |handoff| handoff.needs_owner),
            entries,
            listed,
            sessions: with_replies,
            remote: Remote::new("/inbox".into(), loaded, updated),
        }
    }

    pub fn entry(self, task: TaskId) -> Option<Entry> {
        self.entries.read().get(&task).cloned()
    }

    pub fn holdup(self, id: &str) -> Option<Holdup> {
        self.holdups.read().open.iter().find(|holdup| holdup.id == id).cloned()
    }

    pub fn count(self) -> usize {
        self.rows.read().len() + self.sessions.read().len() + self.handoffs.page.read().items.len()
    }
}

/// Requests come first. A turn's last words go in the row of its task, if that has one.
fn arrange(listed: &[Listed], entries: &HashMap<TaskId, Entry>, holdups: &[Holdup]) -> Vec<(RowId, bool)> {
    let due = || listed.iter().filter(|row| !row.due.is_empty());
    let has_a_row = |session| {
        due().any(|row| {
            entries.get(&row.task).and_then(|it| it.card.session.as_ref()).is_some_and(|it| it.id == session)
        })
    };
    let own_rows = |ended: bool| {
        let shown = holdups
            .iter()
            .filter(move |it| it.kind.ends_the_turn() == ended && !(ended && has_a_row(it.session)));
        shown.map(|holdup| (RowId::Holdup(holdup.id.clone()), true))
    };
    let tasks = |held_up: bool| {
        due().filter(move |row| row.held_up == held_up).map(move |row| (RowId::Task(row.task), held_up))
    };
    own_rows(false).chain(tasks(true)).chain(own_rows(true)).chain(tasks(false)).collect()
}
