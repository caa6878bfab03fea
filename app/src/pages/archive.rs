//! A project's tasks that are off the board.

use leptos::prelude::*;
use leptos_router::hooks::query_signal;
use shared::{Card, Page, Project, Slug};

use super::project::ProjectPage;
use crate::{
    components::{
        button::Button,
        keys::walk_links,
        loaded::Loaded,
        page::{Empty, Header},
        tag::{Tone, tag},
        task::task_panel,
        time::ago,
        words,
    },
    state::{archive::set_archived, live::Live, remote::Remote},
};

const PAGE: usize = 100;

#[component]
pub fn ArchivePage() -> impl IntoView {
    view! { <ProjectPage page=|project| view! { <Archive project /> }.into_any() /> }
}

#[component]
fn Archive(project: Project) -> impl IntoView {
    let (slug, page, task) =
        (StoredValue::new(project.slug), query_signal::<usize>("page").0, query_signal::<String>("task").0);
    let number = Memo::new(move |_| page.get().unwrap_or(1).clamp(1, 1_000_000));
    let list = Signal::derive(move || url(&slug.read_value(), number.get()));
    walk_links();
    view! {
        <Header title=format!("{}: archive", project.name) />
        <div class="sheet">{move || view! { <List slug=slug.get_value() number=number.get() /> }}</div>
        {move || task.get().map(|key| task_panel(list, format!("[data-row='{key}'] .open"), key))}
    }
}

fn url(slug: &Slug, page: usize) -> String {
    format!("/p/{slug}/archive?page={page}")
}

#[component]
fn List(slug: Slug, number: usize) -> impl IntoView {
    let (page, toasts) = (RwSignal::new(Page::<Card> { items: Vec::new(), more: false }), expect_context());
    let path = format!("/projects/{slug}/archived-tasks?limit={PAGE}&offset={}", (number - 1) * PAGE);
    let remote = Remote::new(path, move |loaded| page.set(loaded), |_| {});
    expect_context::<Live>().on_update(move |update| {
        let is_listed = |card: &Card| page.read_untracked().items.iter().any(|it| it.id == card.id);
        if update.card.as_ref().is_some_and(|card| card.archived || is_listed(card)) {
            remote.reload();
        }
    });
    let slug = StoredValue::new(slug);
    let link = move |number| url(&slug.read_value(), number);
    let row = move |Card { key, title, stage, archived_at, closed_at, .. }| {
        let name = key.0.clone();
        let restore = move |_| set_archived(toasts, vec![format!("/tasks/{name}")], name.clone(), false);
        view! {
            <div class="item" data-row=key.0.clone()>
                <div class="row">
                    <div class="byline grow">
                        <span class="key">{key.0.clone()}</span>
                        <a class="open" href=format!("{}&task={key}", link(number))><b>{title}</b></a>
                        {tag(Tone::Plain, words::stage(stage))}
                        {archived_at.or(closed_at).map(ago)}
                    </div>
                    <Button quiet=true on:click=restore>"Restore"</Button>
                </div>
            </div>
        }
    };
    view! {
        <Loaded remote>
            <For each=move || page.get().items key=|card| (card.id, card.version) children=row />
            <Show when=move || page.read().items.is_empty()>
                <Empty title="Nothing is archived">"Done tasks come here after the done window, and any task when you archive it."</Empty>
            </Show>
            <div class="actions">
                <a class="btn" href=link(number - 1) hidden=number == 1>"Newer"</a>
                <a class="btn" href=link(number + 1) hidden=move || !page.read().more>"Older"</a>
            </div>
        </Loaded>
    }
}
