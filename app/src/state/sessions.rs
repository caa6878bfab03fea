//! The agents' sessions. Each has a signal of its own, since its activity changes many times a second.

use std::collections::HashMap;

use leptos::prelude::*;
use shared::{Card, Change, LiveEvent, Presence, Session, SessionId, Stage, Status, StreamMessage, TaskRef};

use super::{live::Live, remote::Remote};

type Slot = ArcRwSignal<Option<Session>>;

#[derive(Clone, Copy)]
pub struct Sessions {
    table: Table,
    pub remote: Remote,
}

#[derive(Clone, Copy)]
struct Table {
    slots: StoredValue<HashMap<SessionId, Slot>>,
    /// Notified of every change but one of presence.
    changed: Trigger,
}

impl Sessions {
    pub fn load() -> Self {
        let table = Table { slots: StoredValue::default(), changed: Trigger::new() };
        let remote = Remote::new(
            "/sessions".into(),
            move |all| table.replace_all(all),
            move |update| table.apply(update),
        );
        expect_context::<Live>().on_message(move |message| match message {
            StreamMessage::Presence { hook_id, presence } => table.show(hook_id, presence),
            // A project's path decides which sessions are in it.
            StreamMessage::Update(update) if update.project.is_some() => remote.reload(),
            _ => {}
        });
        Self { table, remote }
    }

    /// Empty while the board knows nothing of that session.
    pub fn get(self, id: SessionId) -> Signal<Option<Session>> {
        self.table.slot(id).into()
    }

    /// The ids of those that pass `filter`. Waiting ones come first and ended ones last; the rest
    /// keep their order, so that the list does not jump with every turn.
    pub fn ids(self, filter: impl Fn(&Session) -> bool) -> Vec<SessionId> {
        self.table.changed.track();
        let place = |it: &Session| (it.status != Some(Status::Waiting), !it.is_live(), it.id);
        let slots = self.table.slots.read_value();
        let mut places: Vec<_> = slots
            .values()
            .filter_map(|slot| slot.read_untracked().as_ref().filter(|it| filter(it)).map(place))
            .collect();
        places.sort_unstable();
        places.into_iter().map(|(.., id)| id).collect()
    }

    /// Follows changes of status, but not of activity.
    pub fn status(self, id: SessionId) -> Option<Status> {
        self.table.changed.track();
        self.table.slot(id).read_untracked().as_ref()?.status
    }

    pub fn put(self, session: Session) {
        self.table.slot(session.id).set(Some(session));
        self.table.changed.notify();
    }
}

impl Table {
    fn slot(self, id: SessionId) -> Slot {
        self.slots.write_value().entry(id).or_default().clone()
    }

    /// `edit` returns whether it changed the session.
    fn edit_each(self, edit: impl Fn(&mut Session) -> bool) {
        for slot in self.slots.get_value().values() {
            slot.maybe_update(|session| session.as_mut().is_some_and(&edit));
        }
    }

    fn replace_all(self, sessions: Vec<Session>) {
        self.slots.get_value().values().for_each(|slot| slot.set(None));
        sessions.into_iter().for_each(|session| self.slot(session.id).set(Some(session)));
        self.changed.notify();
    }

    fn apply(self, update: &LiveEvent) {
        if let Change::SessionLinked { from: Some(gone), .. } = update.event.change {
            self.slot(gone).set(None);
        }
        if let Some(card) = &update.card {
            self.edit_each(|session| follow_card(session, card));
        }
        update.sessions.iter().for_each(|session| self.slot(session.id).set(Some(session.clone())));
        self.changed.notify();
    }

    fn show(self, hook_id: &str, presence: &Presence) {
        self.edit_each(|session| {
            let is_meant = session.hook_id.as_deref() == Some(hook_id);
            if is_meant {
                session.presence = presence.clone().or(std::mem::take(&mut session.presence));
            }
            is_meant
        });
    }
}

fn follow_card(session: &mut Session, card: &Card) -> bool {
    let works_on_it =
        card.stage != Stage::Done && card.session.as_ref().is_some_and(|it| it.id == session.id);
    let task = works_on_it.then(|| TaskRef { key: card.key.clone(), title: card.title.clone() });
    if session.tasks.iter().find(|it| it.key == card.key) == task.as_ref() {
        return false;
    }
    session.tasks.retain(|it| it.key != card.key);
    session.tasks.splice(0..0, task);
    true
}
