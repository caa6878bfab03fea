//! Going from card to card by key.

use leptos::prelude::*;
use shared::{Stage, TaskId};

use super::Desk;
use crate::components::{
    keys::{NEXT_AND_PREVIOUS, shortcut_when},
    panel::focus,
};

pub fn listen(desk: Desk) {
    let on = |key, step: Box<dyn Fn() -> Option<TaskId>>| {
        shortcut_when(
            key,
            move || desk.open.read_untracked().is_none(),
            move || untrack(|| visit(desk, step())),
        );
    };
    for (key, by) in NEXT_AND_PREVIOUS {
        on(key, Box::new(move || up_or_down(desk, by)));
    }
    for (key, by) in [("l", 1), ("ArrowRight", 1), ("h", -1), ("ArrowLeft", -1)] {
        on(key, Box::new(move || sideways(desk, by)));
    }
}

/// Passes the focus from cards that are about to leave to the nearest that stays.
pub fn step_aside(desk: Desk, leaving: &[TaskId]) {
    let Some((stage, row)) = desk.spot() else { return };
    let column = desk.column(stage).get();
    let next = column[row..].iter().chain(column[..row].iter().rev()).find(|id| !leaving.contains(id));
    visit(desk, next.copied());
}

pub fn visit(desk: Desk, id: Option<TaskId>) {
    if let Some(card) = id.and_then(|id| desk.cards.get(id)) {
        desk.current.set(Some(card.id));
        // After it has been drawn, if it is far down its column.
        leptos::task::spawn_local(async move { focus(&format!("[data-task='{}'] .title", card.key)) });
    }
}

pub fn first(desk: Desk) -> Option<TaskId> {
    desk.shown(|_| true).first().copied()
}

fn up_or_down(desk: Desk, by: isize) -> Option<TaskId> {
    let Some((stage, row)) = desk.spot() else { return first(desk) };
    desk.column(stage).read().get(row.saturating_add_signed(by)).copied()
}

/// Empty columns are passed over.
fn sideways(desk: Desk, by: isize) -> Option<TaskId> {
    let Some((stage, row)) = desk.spot() else { return first(desk) };
    std::iter::successors(beside(stage, by), |stage| beside(*stage, by))
        .find_map(|stage| desk.column(stage).with(|column| column.get(row).or(column.last()).copied()))
}

pub fn beside(stage: Stage, by: isize) -> Option<Stage> {
    Stage::ALL.get((stage as usize).checked_add_signed(by)?).copied()
}
