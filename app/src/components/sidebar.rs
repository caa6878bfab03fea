//! The sidebar: places to go, and whether the board is live. On a phone, a bar at the bottom opens it.

use leptos::prelude::*;
use leptos_router::{components::A, hooks::use_location};
use shared::{Project, Session};

use super::{
    palette::Palette,
    places,
    tag::{Tone, dot, tag},
};
use crate::state::{
    inbox::Inbox,
    live::{Connection, Live},
    projects::Projects,
    sessions::Sessions,
};

#[component]
pub fn Sidebar() -> impl IntoView {
    let projects = expect_context::<Projects>();
    let inbox = expect_context::<Inbox>();
    let needs_owner = move || {
        Some(inbox.count()).filter(|count| *count > 0).map(|count| tag(Tone::Wait, count.to_string()))
    };
    let sessions = expect_context::<Sessions>();
    let live_agents = move || Some(sessions.ids(Session::is_live).len()).filter(|count| *count > 0);

    let (Palette(palette), menu) = (expect_context(), RwSignal::new(false));

    view! {
        <nav class="dock" aria-label="Quick">
            <A href="/inbox" on:click=move |_| menu.set(false)>"Inbox" {needs_owner}</A>
            <A href="/board" on:click=move |_| menu.set(false)>"Tasks"</A>
            <A href="/agents" on:click=move |_| menu.set(false)>"Agents"</A>
            <button on:click=move |_| palette.set(true)>"Search"</button>
            <button aria-expanded=move || menu.get().to_string() on:click=move |_| *menu.write() ^= true>"Menu"</button>
        </nav>
        <nav class="sidebar" class:open=menu aria-label="Main" on:click=move |_| menu.set(false)>
            <a class="brand" href="/">"relaybay"</a>
            <button class="dim" on:click=move |_| palette.set(true)>"Search" <kbd aria-hidden="true">"Ctrl K"</kbd></button>
            <A href="/inbox">"Inbox" {needs_owner}</A>
            <A href="/board">"All tasks"</A>
            <A href="/agents">"Agents" <span class="dim">{live_agents}</span></A>
            <A href="/handoffs">"Handoffs"</A>
            <A href="/activity">"Activity"</A>
            <A href="/projects" attr:class="heading">"Projects"</A>
            <For each=move || projects.active() key=|project| (project.id, project.name.clone()) let:project>
                <ProjectLinks project />
            </For>
            <div class="foot">
                <A href="/settings">"Settings"</A>
                <ConnectionIndicator />
            </div>
        </nav>
    }
}

/// The project that is open shows its other pages.
#[component]
fn ProjectLinks(project: Project) -> impl IntoView {
    let (board, path) = (StoredValue::new(format!("/p/{}", project.slug)), use_location().pathname);
    let is_open = move || format!("{}/", path.read()).starts_with(&format!("{}/", board.read_value()));
    view! {
        <A href=board.get_value() exact=true><span class="one-line">{project.name}</span></A>
        <Show when=is_open>
            {places::OF_A_PROJECT.map(|(page, end)| view! { <A href=format!("{}/{end}", board.read_value()) attr:class="within">{page}</A> })}
        </Show>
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

#[component]
pub fn OfflineBanner() -> impl IntoView {
    let live = expect_context::<Live>();
    view! {
        <Show when=move || live.connection.get() == Connection::Lost>
            <p class="offline">"The server cannot be reached. What you type is kept, and the board catches up when it is back."</p>
        </Show>
    }
}
