//! The board of one project, and that of all.

use leptos::prelude::*;
use shared::Slug;

use super::project::ProjectPage;
use crate::{
    components::{
        board::{Columns, Desk, Filters},
        button::Button,
        dialog::Dialog,
        keys::shortcut,
        new_task::NewTask,
        page::Header,
        project_form::EditProject,
        session::strip::AgentStrip,
        tag::{Tone, tag},
    },
    state::projects::Projects,
};

#[component]
pub fn WholeBoardPage() -> impl IntoView {
    let desk = Desk::new(None);
    view! {
        <Header title="All tasks"><Filters desk /></Header>
        <Columns desk />
    }
}

#[component]
pub fn BoardPage() -> impl IntoView {
    view! { <ProjectPage page=|project| view! { <ProjectBoard slug=project.slug /> }.into_any() /> }
}

#[component]
fn ProjectBoard(slug: Slug) -> impl IntoView {
    let (projects, desk) = (expect_context::<Projects>(), Desk::new(Some(slug.clone())));
    let slug = StoredValue::new(slug);
    let project = Memo::new(move |_| projects.find(&slug.read_value().0));
    let name = Signal::derive(move || project.get().map(|project| project.name).unwrap_or_default());
    let (creating, editing) = (RwSignal::new(false), RwSignal::new(false));
    shortcut("c", move || creating.set(true));

    view! {
        <Header title=name>
            {move || project.get().filter(|it| it.archived).map(|_| tag(Tone::Plain, "Archived"))}
            <Filters desk />
            <Button on:click=move |_| editing.set(true)>"Edit project"</Button>
            <Button primary=true hint="C" on:click=move |_| creating.set(true)>"New task"</Button>
        </Header>
        <AgentStrip project=slug.get_value() />
        <Columns desk />
        <Dialog open=creating title="New task"><NewTask project=slug.get_value() desk open=creating /></Dialog>
        <Dialog open=editing title="Edit project"><EditProject slug=slug.get_value() open=editing /></Dialog>
    }
}
