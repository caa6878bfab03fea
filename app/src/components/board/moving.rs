//! Moving, selecting and archiving cards without a drag: by key, from the palette, and by touch.

use leptos::prelude::*;
use shared::Stage;
use web_sys::KeyboardEvent;

use super::{
    Desk,
    walking::{beside, visit},
};
use crate::components::{button::Button, commands::command, dialog::Dialog, words};

const DIGITS: [&str; 6] = ["1", "2", "3", "4", "5", "6"];

#[component]
pub fn Moving(desk: Desk) -> impl IntoView {
    offer_commands(desk);
    let count = Memo::new(move |_| desk.selection().len());
    view! {
        <Show when=move || count.get() != 0>
            <div class="selection" role="group" aria-label="Selection">
                <b>{count} " selected"</b>
                <Button hint="M" on:click=move |_| desk.menu.set(true)>"Move"</Button>
                <Button hint="E" on:click=move |_| desk.archive()>"Archive"</Button>
                <Button hint="Esc" on:click=move |_| desk.picked.write().clear()>"Clear"</Button>
            </div>
        </Show>
        <Dialog open=desk.menu title="Move"><Menu desk /></Dialog>
    }
}

fn offer_commands(desk: Desk) {
    let on_board = move || desk.open.read().is_none();
    let holds_cards = move || on_board() && !desk.targets().is_empty();
    let on_a_card = move || on_board() && desk.spot().is_some();
    command("Move to…", "m", holds_cards, move || desk.menu.set(true));
    for &stage in Stage::ALL {
        command(format!("Move to {}", words::stage(stage)), "", holds_cards, move || {
            desk.move_to(stage, None)
        });
    }
    for (label, key, by) in [("Move right", "Shift+ArrowRight", 1), ("Move left", "Shift+ArrowLeft", -1)] {
        let next = move || beside(desk.spot()?.0, by);
        command(label, key, on_a_card, move || {
            next().into_iter().for_each(|stage| desk.move_to(stage, None))
        });
    }
    command("Move up", "Shift+ArrowUp", on_a_card, move || reorder(desk, UP));
    command("Move down", "Shift+ArrowDown", on_a_card, move || reorder(desk, DOWN));
    command("Move to the top", "", on_a_card, move || reorder(desk, TOP));
    command("Archive", "e", holds_cards, move || desk.archive());
    command("Select", "x", on_a_card, move || select(desk));
    let column = move || desk.spot().into_iter().flat_map(move |(stage, _)| desk.column(stage).get());
    command("Select the whole column", "", on_a_card, move || desk.picked.write().extend(column()));
    let has_picked = move || on_board() && !desk.picked.read().is_empty();
    command("Clear the selection", "Escape", has_picked, move || desk.picked.write().clear());
}

/// From a card's row to the row that it is put before.
type Shift = fn(usize) -> usize;
const UP: Shift = |row| row.saturating_sub(1);
const DOWN: Shift = |row| row + 2;
const TOP: Shift = |_| 0;

fn reorder(desk: Desk, shift: Shift) {
    if let Some((stage, row)) = desk.spot() {
        desk.move_to(stage, Some(shift(row)));
    }
}

fn select(desk: Desk) {
    desk.current.get().into_iter().for_each(|id| desk.toggle(id));
}

#[component]
fn Menu(desk: Desk) -> impl IntoView {
    let move_to = move |stage| {
        desk.menu.set(false);
        desk.move_to(stage, None);
        // The menu gives the focus back to an element that the move has replaced.
        visit(desk, desk.current.get());
    };
    let on_key = move |event: KeyboardEvent| {
        if let Some(at) = DIGITS.iter().position(|digit| *digit == event.key()) {
            move_to(Stage::ALL[at]);
        }
    };
    let stage = move |(&stage, hint)| view! { <Button hint on:click=move |_| move_to(stage)>{words::stage(stage)}</Button> };
    let other = move |label: &'static str, action: fn(Desk)| {
        let run = move |_| {
            desk.menu.set(false);
            action(desk);
        };
        view! { <Button on:click=run>{label}</Button> }
    };
    view! {
        <div class="stack" on:keydown=on_key>
            <p class="key">{untrack(|| desk.name(&desk.targets()))}</p>
            <div class="tiles">{Stage::ALL.iter().zip(DIGITS).map(stage).collect_view()}</div>
            <div class="tiles">
                {other("To the top", |desk| reorder(desk, TOP))}
                {other("Up", |desk| reorder(desk, UP))}
                {other("Down", |desk| reorder(desk, DOWN))}
                {other("Select", select)}
                {other("Archive", Desk::archive)}
                {other("Cancel", drop)}
            </div>
        </div>
    }
}
