//! One stage's column, onto which cards can be dragged.

use leptos::prelude::*;
use shared::{Stage, TaskId};
use web_sys::DragEvent;

use super::{card::TaskCard, words};
use crate::state::board::Cards;

/// Marks a drag as one of a card, whose id it holds. The drag carries that itself, since a card that
/// an update takes out of the page never hears that its drag has ended.
const DRAGGED: &str = "application/x-relaybay-task";

fn start_drag(event: &DragEvent, card: TaskId) {
    if let Some(transfer) = event.data_transfer() {
        transfer.set_effect_allowed("move");
        _ = transfer.set_data(DRAGGED, &card.to_string());
    }
}

fn dropped(event: &DragEvent) -> Option<TaskId> {
    event.data_transfer()?.get_data(DRAGGED).ok()?.parse().ok().map(TaskId)
}

#[component]
pub fn Column(stage: Stage, cards: Cards, selected: Selector<Option<String>>) -> impl IntoView {
    let ids = Memo::new(move |_| cards.column(stage));
    let card = move |id: TaskId| {
        let card = cards.get(id)?;
        let (selected, key) = (selected.clone(), Some(card.read_untracked().key.0.clone()));
        let selected = Signal::derive(move || selected.selected(&key));
        Some(view! { <TaskCard card selected on:dragstart=move |event| start_drag(&event, id) /> })
    };
    let is_target = RwSignal::new(false);
    // Cancelling the event is what allows a drop.
    let hover = move |event: DragEvent| {
        if event.data_transfer().is_some_and(|transfer| transfer.types().includes(&DRAGGED.into(), 0)) {
            event.prevent_default();
            is_target.set(true);
        }
    };

    view! {
        <section
            class="column"
            class:target=is_target
            data-stage=stage.as_str()
            aria-label=words::stage(stage)
            on:dragenter=hover
            on:dragover=hover
            on:dragleave=move |_| is_target.set(false)
            on:drop=move |event| {
                event.prevent_default();
                is_target.set(false);
                dropped(&event).into_iter().for_each(|id| cards.move_to(id, stage));
            }
        >
            <h2>{words::stage(stage)} " " <span class="dim">{move || ids.read().len()}</span></h2>
            <div class="cards">
                <For each=move || ids.get() key=|id| *id children=card />
            </div>
        </section>
    }
}
