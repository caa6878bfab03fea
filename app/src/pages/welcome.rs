//! The first run: from nothing to a connected agent and a first card.

use gloo_timers::callback::Interval;
use leptos::prelude::*;

use crate::{
    components::{button::Button, copy::command, dialog::Dialog, page::Header, project_form::NewProjectForm},
    state::{board::Cards, integrations, projects::Projects, sessions::Sessions},
};

#[component]
pub fn WelcomePage() -> impl IntoView {
    let (projects, sessions) = (expect_context::<Projects>(), expect_context::<Sessions>());
    let ((clients, remote), (cards, _)) = (integrations::load(), Cards::load(None));
    let is_heard = move || !sessions.ids(|_| true).is_empty();
    let is_set_up = move || is_heard() || clients.read().iter().any(|it| it.hooks && it.mcp);
    // Setup changes only the clients' files, so no event tells of it.
    StoredValue::new_local(Interval::new(1000, move || _ = (!untrack(is_set_up)).then(|| remote.reload())));
    let creating = RwSignal::new(false);
    let board = move || projects.active().first().map(|it| format!("/p/{}", it.slug));

    view! {
        <Header title="Get started" />
        <div class="sheet">
            <ol class="welcome">
                <Step title="Connect Claude Code and Codex" done=Signal::derive(is_set_up)>
                    {command("relaybay setup --apply")}
                    <p class="dim">"It backs their settings up first. Without " <code>"--apply"</code> " it only shows what it would change."</p>
                </Step>
                <Step title="Start an agent" done=Signal::derive(is_heard)>
                    <p>"Run " <code>"claude"</code> " or " <code>"codex"</code> " in a repository, and send a prompt. Codex first asks you to trust the hooks."</p>
                </Step>
                <Step title="Put a first card on the board" done=Signal::derive(move || !cards.is_empty())>
                    <p>"Tell the agent:"</p>
                    {command("Add this repository to relaybay as a project, with a task for what we do next.")}
                    <div><Button on:click=move |_| creating.set(true)>"Or create a project yourself"</Button></div>
                </Step>
            </ol>
            <Show when=move || !cards.is_empty()><p><a class="btn primary" href=board>"Open the board"</a></p></Show>
            <p class="dim"><code>"relaybay demo"</code> " shows a board that is full of work."</p>
        </div>
        <Dialog open=creating title="New project"><NewProjectForm open=creating /></Dialog>
    }
}

#[component]
fn Step(title: &'static str, done: Signal<bool>, children: Children) -> impl IntoView {
    view! {
        <li class="item" class:done=done>
            <h2>{title} <span class="tag" data-tone="ok" hidden=move || !done.get()>"✓ Done"</span></h2>
            <div class="stack" hidden=done>{children()}</div>
        </li>
    }
}
