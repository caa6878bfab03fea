//! A board's cards. Each has a signal of its own, so that an update redraws one card.

use std::collections::HashMap;

use leptos::prelude::*;
use shared::{Board, Card, LiveEvent, Place, Slug, Stage, TaskFields, TaskId, Written};

use super::{live::Live, projects::Projects, remote::Remote, toasts::Toasts, turn::in_turn};
use crate::{api, components::panel::focus};

#[derive(Clone, Copy)]
pub struct Cards {
    /// In the board's order.
    slots: StoredValue<Vec<Slot>>,
    changed: Trigger,
    /// Of the cards that were moved here: each as the server last had it.
    confirmed: StoredValue<HashMap<TaskId, Card>>,
    toasts: Toasts,
}

pub struct Slot {
    pub id: TaskId,
    stage: Stage,
    /// What a filter's words are looked for in, in lower case.
    pub text: String,
    pub card: ArcRwSignal<Card>,
}

impl Slot {
    /// A card that was there before keeps its signal, and with that its element.
    fn new(card: Card, old: Option<Self>) -> Self {
        let notes = [&card.stage_note, &card.next_step, &card.branch, &card.tracker_ref];
        let texts: Vec<_> = [&card.key.0, &card.title]
            .into_iter()
            .chain(notes.into_iter().flatten())
            .map(String::as_str)
            .collect();
        let (id, stage, text) = (card.id, card.stage, texts.join(" ").to_lowercase());
        let card = match old {
            Some(old) => {
                old.card.maybe_update(|old| std::mem::replace(old, card) != *old);
                old.card
            }
            None => ArcRwSignal::new(card),
        };
        Self { id, stage, text, card }
    }
}

impl Cards {
    /// Of one project, or of all.
    pub fn load(project: Option<Slug>) -> (Self, Remote) {
        let (toasts, projects) = (expect_context(), expect_context::<Projects>());
        let cards = Self {
            slots: StoredValue::default(),
            changed: Trigger::new(),
            confirmed: StoredValue::default(),
            toasts,
        };
        let path = project.as_ref().map_or("/board".into(), |slug| format!("/projects/{slug}/board"));
        let belongs = move |card: &&Card| match &project {
            Some(slug) => card.project == *slug,
            None => untrack(|| projects.find(&card.project.0)).is_none_or(|it| !it.archived),
        };
        let updated = move |update: &LiveEvent| {
            update.card.iter().filter(&belongs).for_each(|it| cards.put(it.clone()))
        };
        let remote = Remote::new(path, move |board: Board| cards.replace_all(board.cards), updated);
        expect_context::<Live>().on_update(move |update| {
            if update.event.change.is_about_a_project() {
                remote.reload();
            }
        });
        (cards, remote)
    }

    pub fn column(self, stage: Stage, shows: impl Fn(&Slot) -> bool) -> Vec<TaskId> {
        self.changed.track();
        self.slots
            .read_value()
            .iter()
            .filter(|slot| slot.stage == stage && shows(slot))
            .map(|slot| slot.id)
            .collect()
    }

    pub fn is_empty(self) -> bool {
        self.changed.track();
        self.slots.read_value().is_empty()
    }

    pub fn signal(self, id: TaskId) -> Option<ArcRwSignal<Card>> {
        self.slots.try_read_value()?.iter().find(|slot| slot.id == id).map(|slot| slot.card.clone())
    }

    pub fn get(self, id: TaskId) -> Option<Card> {
        Some(self.signal(id)?.get_untracked())
    }

    /// Takes `card` unless a newer version is known.
    pub fn put(self, card: Card) {
        let Some(mut slots) = self.slots.try_write_value() else { return };
        let old = match slots.iter().position(|slot| slot.id == card.id) {
            Some(at) if slots[at].card.read_untracked().version > card.version => return,
            at => at.map(|at| slots.remove(at)),
        };
        if !card.archived {
            let at = slots.partition_point(|slot| slot.card.read_untracked().board_order(&card).is_lt());
            slots.insert(at, Slot::new(card, old));
        }
        drop(slots);
        keep_focus();
        self.changed.notify();
    }

    fn replace_all(self, mut cards: Vec<Card>) {
        cards.sort_unstable_by(Card::board_order);
        self.slots.update_value(|slots| {
            let mut old: HashMap<_, _> = slots.drain(..).map(|slot| (slot.id, slot)).collect();
            for card in cards {
                let old = old.remove(&card.id);
                slots.push(Slot::new(card, old));
            }
        });
        self.changed.notify();
    }

    /// Moves the card at once, and back with the reason if the server refuses.
    pub fn place(self, id: TaskId, stage: Stage, neighbours: [Option<TaskId>; 2]) {
        let Some(before) = self.get(id) else { return };
        let [above, below] = neighbours.map(|id| self.get(id?));
        let newest = self.slots.read_value().iter().map(|slot| slot.id).max().unwrap_or(id);
        let mut foreseen = Card { stage, ..before.clone() };
        foreseen.put_between(above.as_ref(), below.as_ref(), newest);
        if foreseen == before {
            return;
        }
        self.put(foreseen);
        let place = Place { stage, above: above.map(|it| it.key), below: below.map(|it| it.key) };
        let path = format!("/tasks/{}/place", before.key);
        // A move that is only foreseen keeps the version that it began from.
        if self.confirmed.read_value().get(&id).is_none_or(|known| known.version != before.version) {
            self.confirmed.write_value().insert(id, before);
        }
        in_turn(async move {
            let placed = self.toasts.report(api::put::<Written<Card>>(&path, &place).await);
            if placed.is_none() {
                self.toasts.withdraw_undo();
            }
            let card = placed.or_else(|| self.confirmed.try_read_value()?.get(&id).cloned());
            card.into_iter().for_each(|card| self.put(card));
        });
    }

    /// What puts those cards back where they are now, even once this board is gone.
    pub fn way_back(self, ids: &[TaskId]) -> impl Fn() + Send + Sync + use<> {
        let (slots, toasts) = (self.slots.read_value(), self.toasts);
        let home = |(at, slot): (usize, &Slot)| {
            let key =
                |other: &Slot| (other.stage == slot.stage).then(|| other.card.read_untracked().key.clone());
            let below = slots[at..].iter().find(|other| !ids.contains(&other.id)).and_then(key);
            let place = Place { stage: slot.stage, above: slots[..at].last().and_then(key), below };
            (slot.id, slot.card.read_untracked().priority, place)
        };
        let homes: Vec<_> =
            slots.iter().enumerate().filter(|(_, slot)| ids.contains(&slot.id)).map(home).collect();
        move || {
            homes
                .iter()
                .cloned()
                .for_each(|(id, priority, place)| in_turn(put_back(toasts, id, priority, place)))
        }
    }
}

async fn put_back(toasts: Toasts, id: TaskId, priority: i32, place: Place) {
    let fields = TaskFields { priority: Some(priority), ..TaskFields::default() };
    if toasts.report::<Card>(api::patch(&format!("/tasks/{id}"), &fields).await).is_some() {
        toasts.report::<Card>(api::put(&format!("/tasks/{id}/place"), &place).await);
    }
}

/// A card that changes its place is taken out of the page, and would lose the focus.
fn keep_focus() {
    let card = document().active_element().and_then(|focused| focused.closest("[data-task]").ok()?);
    if let Some(key) = card.and_then(|card| card.get_attribute("data-task")) {
        request_animation_frame(move || {
            if document().active_element() == document().body().map(Into::into) {
                focus(&format!("[data-task='{key}'] .title"));
            }
        });
    }
}
