//! A board's cards. Each has a signal of its own, so that an update redraws one card.

use std::collections::{HashMap, hash_map::Entry};

use leptos::{prelude::*, task::spawn_local};
use shared::{Board, Card, LiveEvent, Place, Slug, Stage, TaskFields, TaskId, Written};

use super::{live::Live, projects::Projects, remote::Remote, toasts::Toasts, turn::in_turn};
use crate::{api, components::panel::focus};

#[derive(Clone, Copy)]
pub struct Cards {
    /// In the board's order.
    slots: StoredValue<Vec<Slot>>,
    changed: Trigger,
    underway: StoredValue<HashMap<TaskId, Underway>>,
    toasts: Toasts,
}

/// A card that is shown where the owner put it. What the server says of it is held back until it has
/// answered every move, or the answer to one would undo the next, under the owner's hands.
struct Underway {
    unanswered: usize,
    confirmed: Card,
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
            underway: StoredValue::default(),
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

    /// Takes the server's `card` unless a newer version is known.
    pub fn put(self, card: Card) {
        self.unless_underway(card).into_iter().for_each(|card| self.show(card));
    }

    fn unless_underway(self, card: Card) -> Option<Card> {
        match self.underway.try_write_value()?.get_mut(&card.id) {
            Some(held) if held.confirmed.version <= card.version => held.confirmed = card,
            Some(_) => {}
            None => return Some(card),
        }
        None
    }

    fn show(self, card: Card) {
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
        self.redraw();
    }

    fn replace_all(self, cards: Vec<Card>) {
        let to_show = |card: Card| {
            let id = card.id;
            self.unless_underway(card).or_else(|| self.get(id))
        };
        let mut cards: Vec<_> = cards.into_iter().filter_map(to_show).collect();
        cards.sort_unstable_by(Card::board_order);
        self.slots.update_value(|slots| {
            let mut old: HashMap<_, _> = slots.drain(..).map(|slot| (slot.id, slot)).collect();
            for card in cards {
                let old = old.remove(&card.id);
                slots.push(Slot::new(card, old));
            }
        });
        self.redraw();
    }

    /// A card that changes its place is taken out of the page, and would lose the focus.
    fn redraw(self) {
        let focused = document().active_element().and_then(|it| it.closest("[data-task]").ok()?);
        self.changed.notify();
        if let Some(key) = focused.and_then(|card| card.get_attribute("data-task")) {
            // This runs after the drawing that the line above has asked for, and before the next key.
            spawn_local(async move {
                if document().active_element() == document().body().map(Into::into) {
                    focus(&format!("[data-task='{key}'] .title"));
                }
            });
        }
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
        self.show(foreseen);
        let place = Place { stage, above: above.map(|it| it.key), below: below.map(|it| it.key) };
        let path = format!("/tasks/{}/place", before.key);
        self.underway
            .write_value()
            .entry(id)
            .or_insert(Underway { unanswered: 0, confirmed: before })
            .unanswered += 1;
        in_turn(async move {
            match self.toasts.report(api::put::<Written<Card>>(&path, &place).await) {
                Some(card) => self.put(card),
                None => self.toasts.withdraw_undo(),
            }
            self.answered(id).into_iter().for_each(|card| self.show(card));
        });
    }

    /// After the last answer, the card as the server has it.
    fn answered(self, id: TaskId) -> Option<Card> {
        let mut underway = self.underway.try_write_value()?;
        let Entry::Occupied(mut held) = underway.entry(id) else { return None };
        held.get_mut().unanswered -= 1;
        (held.get().unanswered == 0).then(|| held.remove().confirmed)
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
