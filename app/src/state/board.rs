//! One project's cards. Each has a signal of its own, so that an update redraws one card.

use std::{cmp::Reverse, collections::HashMap};

use leptos::{prelude::*, task::spawn_local};
use shared::{Board, Card, LiveEvent, Slug, Stage, TaskFields, TaskId, Timestamp, Written};

use super::{remote::Remote, toasts::Toasts};
use crate::{api, components::panel::focus};

#[derive(Clone, Copy)]
pub struct Cards {
    slots: StoredValue<HashMap<TaskId, ArcRwSignal<Card>>>,
    /// Notified when a card comes, goes or changes its place.
    layout: Trigger,
    toasts: Toasts,
}

/// By priority and then oldest first, but done cards by how recently they were closed.
fn place(card: &Card) -> (Stage, Reverse<Option<Timestamp>>, Reverse<i32>, TaskId) {
    (card.stage, Reverse(card.closed_at.clone()), Reverse(card.priority), card.id)
}

impl Cards {
    pub fn load(project: Slug) -> (Self, Remote) {
        let cards = Self { slots: StoredValue::default(), layout: Trigger::new(), toasts: expect_context() };
        let path = format!("/projects/{project}/board");
        let updated = move |update: &LiveEvent| {
            if let Some(card) = update.card.as_ref().filter(|card| card.project == project) {
                cards.put(card.clone());
            }
        };
        (cards, Remote::new(path, move |board: Board| cards.replace_all(board.cards), updated))
    }

    pub fn column(self, stage: Stage) -> Vec<TaskId> {
        self.layout.track();
        let slots = self.slots.read_value();
        let mut places: Vec<_> = slots
            .values()
            .filter_map(|slot| slot.with_untracked(|card| (card.stage == stage).then(|| place(card))))
            .collect();
        places.sort_unstable();
        places.into_iter().map(|(.., id)| id).collect()
    }

    pub fn is_empty(self) -> bool {
        self.layout.track();
        self.slots.read_value().is_empty()
    }

    pub fn get(self, id: TaskId) -> Option<ArcRwSignal<Card>> {
        self.slots.try_read_value()?.get(&id).cloned()
    }

    /// Takes `card` unless a newer version is known.
    pub fn put(self, card: Card) {
        let Some(mut slots) = self.slots.try_write_value() else { return };
        let moved = match slots.get(&card.id) {
            Some(slot) if slot.read_untracked().version > card.version => false,
            _ if card.archived => slots.remove(&card.id).is_some(),
            Some(slot) => set(slot, card),
            None => slots.insert(card.id, ArcRwSignal::new(card)).is_none(),
        };
        drop(slots);
        if moved {
            keep_focus();
            self.layout.notify();
        }
    }

    /// Cards that stay keep their signals, and with them their elements.
    fn replace_all(self, cards: Vec<Card>) {
        self.slots.update_value(|slots| {
            let mut old = std::mem::take(slots);
            for card in cards {
                let id = card.id;
                let slot = match old.remove(&id) {
                    Some(slot) => {
                        set(&slot, card);
                        slot
                    }
                    None => ArcRwSignal::new(card),
                };
                slots.insert(id, slot);
            }
        });
        self.layout.notify();
    }

    /// Moves the card at once, and back with the reason if the server refuses.
    pub fn move_to(self, id: TaskId, stage: Stage) {
        let Some(before) = self.get(id).map(|slot| slot.get_untracked()).filter(|card| card.stage != stage)
        else {
            return;
        };
        self.put(Card { stage, ..before.clone() });
        spawn_local(async move {
            let fields = TaskFields { stage: Some(stage), ..TaskFields::default() };
            let moved = api::patch::<Written<Card>>(&format!("/tasks/{}", before.key), &fields).await;
            self.put(self.toasts.report(moved).unwrap_or(before));
        });
    }
}

/// Returns whether the card changed its place.
fn set(slot: &ArcRwSignal<Card>, card: Card) -> bool {
    let (same, moved) = slot.with_untracked(|old| (*old == card, place(old) != place(&card)));
    if !same {
        slot.set(card);
    }
    moved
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
