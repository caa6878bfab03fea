//! One stage's column, onto which cards can be dragged.

use leptos::prelude::*;
use shared::{Stage, TaskId};
use web_sys::DragEvent;

use super::{card::TaskCard, words};
use crate::state::board::Cards;

/// The card that is being dragged, and the column that it is over.
#[derive(Clone, Copy, Default)]
pub struct Drag {
    card: StoredValue<Option<TaskId>>,
    over: RwSignal<Option<Stage>>,
}

impl Drag {
    fn start(self, card: TaskId, event: &DragEvent) {
        self.card.set_value(Some(card));
        if let Some(transfer) = event.data_transfer() {
            transfer.set_effect_allowed("move");
            // Safari starts no drag without data.
            _ = transfer.set_data("application/x-relaybay-task", &card.to_string());
        }
    }

    /// Cancelling the event is what allows a drop. Files and text dragged in get none.
    fn hover(self, stage: Stage, event: &DragEvent) {
        if self.card.get_value().is_some() {
            event.prevent_default();
            self.over.maybe_update(|over| over.replace(stage) != Some(stage));
        }
    }

    fn end(self) -> Option<TaskId> {
        self.over.set(None);
        self.card.write_value().take()
    }
}

#[component]
pub fn Column(stage: Stage, cards: Cards, drag: Drag, selected: Selector<Option<String>>) -> impl IntoView {
    let ids = Memo::new(move |_| cards.column(stage));
    let card = move |id: TaskId| {
        let card = cards.get(id)?;
        let (selected, key) = (selected.clone(), Some(card.read_untracked().key.0.clone()));
        let selected = Signal::derive(move || selected.selected(&key));
        Some(view! { <TaskCard card selected on:dragstart=move |event| drag.start(id, &event) /> })
    };

    view! {
        <section
            class="column"
            class:target=move || drag.over.get() == Some(stage)
            data-stage=stage.as_str()
            aria-label=words::stage(stage)
            on:dragenter=move |event| drag.hover(stage, &event)
            on:dragover=move |event| drag.hover(stage, &event)
            on:dragend=move |_| _ = drag.end()
            on:drop=move |event| {
                event.prevent_default();
                drag.end().into_iter().for_each(|id| cards.move_to(id, stage));
            }
        >
            <h2>{words::stage(stage)} " " <span class="dim">{move || ids.read().len()}</span></h2>
            <div class="cards">
                <For each=move || ids.get() key=|id| *id children=card />
            </div>
        </section>
    }
}
