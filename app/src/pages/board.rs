//! A project's board: six columns, and a panel for the open task.

use leptos::prelude::*;
use leptos_router::hooks::use_query_map;
use shared::{Slug, Stage};

use super::project::ProjectPage;
use crate::{
    components::{
        button::Button,
        column::Column,
        dialog::Dialog,
        keys::shortcut,
        loaded::Loaded,
        new_task::NewTask,
        page::{Empty, Header},
        project_form::EditProject,
        session::strip::AgentStrip,
        task::task_panel,
    },
    state::{board::Cards, projects::Projects},
};

#[component]
pub fn BoardPage() -> impl IntoView {
    view! { <ProjectPage page=|project| view! { <ProjectBoard slug=project.slug /> }.into_any() /> }
}

#[component]
fn ProjectBoard(slug: Slug) -> impl IntoView {
    let (projects, query) = (expect_context::<Projects>(), use_query_map());
    let (cards, remote) = Cards::load(slug.clone());
    let slug = StoredValue::new(slug);
    let project = Memo::new(move |_| projects.find(&slug.read_value().0));
    let name = Signal::derive(move || project.get().map(|project| project.name).unwrap_or_default());

    let open_task = Memo::new(move |_| query.read().get("task").map(|key| key.to_ascii_lowercase()));
    let selected = Selector::new(move || open_task.get());
    let (creating, editing) = (RwSignal::new(false), RwSignal::new(false));
    shortcut("c", move || creating.set(true));

    view! {
        <Header title=name>
            <Button on:click=move |_| editing.set(true)>"Edit project"</Button>
            <span class="grow"></span>
            <Button primary=true hint="C" on:click=move |_| creating.set(true)>"New task"</Button>
        </Header>
        <AgentStrip project=slug.get_value() />
        <Loaded remote>
            <div class="columns">
                {Stage::ALL.iter().map(|&stage| view! { <Column stage cards selected=selected.clone() /> }).collect_view()}
            </div>
            <Show when=move || cards.is_empty()>
                <Empty title="No tasks yet">
                    "Press " <kbd>"C"</kbd> " to create one, or let an agent do it with " <code>"task_create"</code> "."
                </Empty>
            </Show>
        </Loaded>
        {move || open_task.get().map(|key| task_panel(format!("/p/{}", slug.read_value()), format!("[data-task='{key}'] .title"), key))}
        <Dialog open=creating title="New task"><NewTask project=slug.get_value() cards open=creating /></Dialog>
        <Dialog open=editing title="Edit project"><EditProject slug=slug.get_value() open=editing /></Dialog>
    }
}
