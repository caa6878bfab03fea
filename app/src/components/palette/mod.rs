//! Ctrl K: go anywhere, find anything, and run any action.

mod entries;

use leptos::{ev, prelude::*, task::spawn_local};
use leptos_router::hooks::use_navigate;
use shared::Hit;
use web_sys::KeyboardEvent;

use self::entries::{Entry, Outcome};
use super::{dialog::Dialog, form::Failure, keys};
use crate::{api, state::projects::Projects};

/// Whether the palette is open.
#[derive(Clone, Copy, Default)]
pub struct Palette(pub RwSignal<bool>);

#[component]
pub fn PaletteDialog() -> impl IntoView {
    let (Palette(open), navigate) = (expect_context(), use_navigate());
    let toggle = window_event_listener(ev::keydown, move |event| {
        if (event.ctrl_key() || event.meta_key()) && event.key().eq_ignore_ascii_case("k") {
            event.prevent_default();
            open.set(keys::all("dialog[open]").is_empty());
        }
    });
    on_cleanup(move || toggle.remove());
    let pick = UnsyncCallback::new(move |outcome| {
        open.set(false);
        match outcome {
            Outcome::Go(url) => navigate(&url, Default::default()),
            // The page is inert until the dialog has closed.
            Outcome::Run(action) => spawn_local(async move { action() }),
        }
    });
    view! { <Dialog open title="Search or run a command" attr:class="palette"><Finder pick /></Dialog> }
}

#[component]
fn Finder(pick: UnsyncCallback<Outcome>) -> impl IntoView {
    let (projects, at_hand) =
        (expect_context::<Projects>(), StoredValue::new_local(untrack(entries::at_hand)));
    let (query, selected, entered) =
        (RwSignal::new(String::new()), RwSignal::new(0_usize), RwSignal::new(false));
    let searched = LocalResource::new(move || search(query.get()));
    let hits = move || searched.get().filter(|(asked, _)| *asked == *query.read()).map(|(_, hits)| hits);
    let listed = move || {
        let query = query.get();
        let mut near: Vec<_> = at_hand.read_value().iter().filter(|it| it.matches(&query)).cloned().collect();
        near.sort_by_key(|it| !it.label.to_lowercase().starts_with(&query.to_lowercase()));
        let found = hits().and_then(Result::ok).unwrap_or_default();
        entries::by_key(projects, &query)
            .into_iter()
            .chain(near)
            .chain(found.iter().map(|hit| entries::found(projects, hit)))
            .collect::<Vec<_>>()
    };
    // Enter may come before the hits do.
    Effect::new(move || {
        if let Some(entry) = entered.get().then(listed).and_then(|all| all.into_iter().nth(selected.get())) {
            entered.set(false);
            pick.run(entry.outcome);
        }
    });
    let on_key = move |event: KeyboardEvent| {
        let last = untrack(listed).len().saturating_sub(1);
        match event.key().as_str() {
            _ if keys::is_composing(&event) => return,
            "ArrowDown" => selected.update(|at| *at = last.min(*at + 1)),
            "ArrowUp" => selected.update(|at| *at = at.saturating_sub(1)),
            "Enter" => entered.set(true),
            _ => return,
        }
        event.prevent_default();
        keys::all(&format!("#entry-{}", selected.get_untracked())).iter().for_each(|it| keys::scroll_to(it));
    };
    let option = move |(at, Entry { label, hint, outcome })| {
        let is_selected = move || (selected.get() == at).to_string();
        view! {
            <li id=format!("entry-{at}") role="option" aria-selected=is_selected on:click=move |_| pick.run(outcome.clone())>
                <span class="one-line grow">{label}</span>
                <span class="key">{hint}</span>
            </li>
        }
    };
    view! {
        <input
            role="combobox"
            aria-label="Search or run a command"
            aria-expanded="true"
            aria-controls="entries"
            aria-activedescendant=move || format!("entry-{}", selected.get())
            placeholder="A task, a document, a page or an action"
            autocomplete="off"
            on:keydown=on_key
            on:input=move |event| {
                entered.set(false);
                selected.set(0);
                query.set(event_target_value(&event));
            }
        />
        <ul id="entries" role="listbox" aria-label="Results" tabindex="0">{move || listed().into_iter().enumerate().map(option).collect_view()}</ul>
        <p class="dim" role="status">{move || (hits().is_some_and(|it| it.is_ok()) && listed().is_empty()).then_some("Nothing holds all of those words.")}</p>
        <Failure message=Signal::derive(move || Some(hits()?.err()?.message)) />
    }
}

async fn search(query: String) -> (String, api::Result<Vec<Hit>>) {
    let hits = match query.contains(char::is_alphanumeric) {
        true => api::get(&format!("/search?limit=12&q={}", api::encode(&query))).await,
        false => Ok(Vec::new()),
    };
    (query, hits)
}
