//! The sidebar: places to go, and whether the board is live.

use leptos::prelude::*;
use leptos_router::components::A;

use super::{
    form::Select,
    tag::{Tone, dot},
};
use crate::state::{
    access,
    live::{Connection, Live},
    projects::Projects,
    theme::Theme,
};

#[component]
pub fn Sidebar() -> impl IntoView {
    let projects = expect_context::<Projects>();
    let Theme(theme) = expect_context();
    let themes = Theme::CHOICES.map(|(value, label)| (value.to_owned(), label.to_owned())).to_vec();

    view! {
        <nav class="sidebar" aria-label="Main">
            <a class="brand" href="/">"relaybay"</a>
            <A href="/activity">"Activity"</A>
            <A href="/projects" attr:class="heading">"Projects"</A>
            <For each=move || projects.all.get() key=|project| (project.id, project.name.clone()) let:project>
                <A href=format!("/p/{}", project.slug)><span class="one-line">{project.name}</span></A>
            </For>
            <div class="foot">
                <Select label="Theme" choices=themes value=theme on_pick=move |choice| theme.set(choice) />
                <button type="button" on:click=|_| access::sign_out()>"Sign out"</button>
                <ConnectionIndicator />
            </div>
        </nav>
    }
}

#[component]
fn ConnectionIndicator() -> impl IntoView {
    let live = expect_context::<Live>();
    let state = move || match live.connection.get() {
        Connection::Connecting => (dot(Tone::Plain), "Connecting…"),
        Connection::Connected => (dot(Tone::Ok), "Connected"),
        Connection::Lost => (dot(Tone::Bad), "Offline, retrying…"),
    };
    view! { <p class="connection" role="status">{state}</p> }
}
