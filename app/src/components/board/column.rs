//! One stage's column, onto which cards can be dragged.

use leptos::{html, prelude::*};
use shared::{Stage, TaskId};
use web_sys::{DragEvent, Element, MouseEvent};

use super::Desk;
use crate::components::{card::TaskCard, reveal::Reveal, words};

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

/// How many of the cards in `list` lie above the pointer.
fn row_at(list: &Element, event: &DragEvent) -> usize {
    std::iter::successors(list.first_element_child(), Element::next_element_sibling)
        .filter(|child| child.has_attribute("data-task"))
        .map(|card| card.get_bounding_client_rect())
        .take_while(|card| card.top() + card.height() / 2.0 < event.client_y().into())
        .count()
}

#[component]
pub fn Column(stage: Stage, desk: Desk) -> impl IntoView {
    let (ids, reveal, list) = (desk.column(stage), Reveal::new(), NodeRef::<html::Div>::new());
    // The current card is drawn wherever a move has put it.
    let drawn = Memo::new(move |_| {
        let ids = ids.read();
        let start = reveal.of(&ids);
        let current = desk.current.get().filter(|id| ids[start.len()..].contains(id));
        start.iter().copied().chain(current).collect::<Vec<_>>()
    });
    let row = RwSignal::new(None);
    let follows_drop =
        Memo::new(move |_| drawn.read().get(row.get().filter(|_| stage != Stage::Done)?).copied());
    // Cancelling the event is what allows a drop.
    let hover = move |event: DragEvent| {
        if event.data_transfer().is_some_and(|transfer| transfer.types().includes(&DRAGGED.into(), 0)) {
            event.prevent_default();
            row.set(list.get().map(|list| row_at(&list, &event)));
        }
    };
    let drop = move |event: DragEvent| {
        event.prevent_default();
        let (row, Some(id)) = (row.write().take(), dropped(&event)) else { return };
        // Dropped below the cards of another column, it keeps its priority.
        let is_aimed = |row: &usize| *row < drawn.read().len() || ids.read().contains(&id);
        desk.grab(id);
        desk.move_to(stage, row.filter(is_aimed));
    };

    view! {
        <section
            class="column"
            class:target=move || row.read().is_some()
            data-stage=stage.as_str()
            aria-label=words::stage(stage)
            on:dragenter=hover
            on:dragover=hover
            on:dragleave=move |_| row.set(None)
            on:drop=drop
        >
            <h2>{words::stage(stage)} " " <span class="dim">{move || ids.read().len()}</span></h2>
            <div class="cards" node_ref=list on:scroll=move |event| reveal.scrolled(&event, ids.read().len())>
                <For each=move || drawn.get() key=|id| *id children=move |id| card(desk, id, follows_drop) />
                {reveal.button(move || ids.read().len())}
            </div>
        </section>
    }
}

fn card(desk: Desk, id: TaskId, follows_drop: Memo<Option<TaskId>>) -> Option<impl IntoView> {
    let card = desk.cards.signal(id)?;
    let key = StoredValue::new(card.read_untracked().key.0.clone());
    let is_picked = Memo::new(move |_| desk.picked.read().contains(&id));
    let pick = move |event: MouseEvent| {
        if event.shift_key() {
            event.prevent_default();
            desk.toggle(id);
        }
    };
    let open_menu = move |_| {
        desk.current.set(Some(id));
        // With others selected, the button adds this card to them.
        if is_picked.get() || desk.selection().is_empty() { desk.menu.set(true) } else { desk.toggle(id) }
    };
    Some(view! {
        <TaskCard
            card
            href=Signal::derive(move || desk.url(Some(&key.read_value())))
            class:selected=move || desk.open.read().as_ref() == Some(&*key.read_value())
            class:current=move || desk.current.get() == Some(id)
            class:picked=is_picked
            class:follows-drop=move || follows_drop.get() == Some(id)
            on:dragstart=move |event| start_drag(&event, id)
            on:focusin=move |_| desk.current.set(Some(id))
            on:click=pick
        >
            <button class="more" aria-label=format!("Move {}", key.read_value()) on:click=open_menu>
                {move || if is_picked.get() { "✓" } else { "⋯" }}
            </button>
        </TaskCard>
    })
}
