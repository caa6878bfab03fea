//! The Details tab: the remaining fields, and the sessions and issues that the task has had.

use leptos::prelude::*;
use shared::{Binding, Field, TrackerEntry};

use super::field::row;
use crate::{components::time::ago, state::task::OpenTask};

#[component]
pub fn Details(task: OpenTask) -> impl IntoView {
    let bindings = task.select(|task| task.bindings.clone());
    let issues = task.select(|task| task.tracker_history.clone());
    let logged = task.select(|task| task.card.tracker_logged);
    let fields = [
        Field::Branch,
        Field::DocPath,
        Field::Priority,
        Field::TrackerName,
        Field::TrackerRef,
        Field::TrackerUrl,
    ];
    view! {
        <dl class="fields">
            {fields.map(|field| row(task, field))}
            <dt><label for="work-logged">{Field::TrackerLogged.spec().label}</label></dt>
            <dd>
                <input
                    id="work-logged"
                    type="checkbox"
                    prop:checked=logged
                    on:change=move |event| task.pick(Field::TrackerLogged, &event_target_checked(&event).to_string())
                />
            </dd>
        </dl>
        {move || list("Session history", bindings.get().into_iter().map(binding).collect())}
        {move || list("Tracker history", issues.get().into_iter().map(issue).collect())}
    }
}

fn list(title: &'static str, rows: Vec<AnyView>) -> impl IntoView {
    (!rows.is_empty()).then(
        || view! { <section aria-label=title><h3>{title}</h3><ul class="history">{rows}</ul></section> },
    )
}

fn binding(Binding { session, bound_at, unbound_at }: Binding) -> AnyView {
    view! {
        <li>
            <b title=session.desktop_id>{session.name}</b>
            <span>"bound " {ago(bound_at)}</span>
            {unbound_at.map(|at| view! { <span>"unbound " {ago(at)}</span> })}
        </li>
    }
    .into_any()
}

fn issue(entry: TrackerEntry) -> AnyView {
    let name = entry.issue();
    view! {
        <li>
            <b><a href=entry.tracker_url target="_blank" rel="noopener noreferrer">{name}</a></b>
            <span>"added " {ago(entry.added_at)}</span>
            {entry.logged_at.map(|at| view! { <span>"logged " {ago(at)}</span> })}
            {entry.unlogged_at.map(|at| view! { <span>"unlogged " {ago(at)}</span> })}
        </li>
    }
    .into_any()
}
