//! The list of projects.

use leptos::prelude::*;
use shared::Project;

use crate::{
    components::{
        button::Button,
        dialog::Dialog,
        loaded::Loaded,
        page::{Empty, Header, redirect},
        project_form::NewProjectForm,
    },
    state::projects::Projects,
};

/// `/` leads to the Inbox, once there is a project.
#[component]
pub fn Landing() -> impl IntoView {
    let projects = expect_context::<Projects>();
    let first =
        move || if projects.all.read_untracked().is_empty() { "/projects" } else { "/inbox" }.to_owned();
    view! { <Loaded remote=projects.remote>{redirect(first())}</Loaded> }
}

#[component]
pub fn ProjectsPage() -> impl IntoView {
    let projects = expect_context::<Projects>();
    let creating = RwSignal::new(false);
    view! {
        <Header title="Projects">
            <span class="grow"></span>
            <Button primary=true on:click=move |_| creating.set(true)>"New project"</Button>
        </Header>
        <div class="sheet">
            <Loaded remote=projects.remote>
                {move || projects.all.get().into_iter().map(item).collect_view()}
                <Show when=move || projects.all.read().is_empty()>
                    <Empty title="No projects yet">
                        "Create one here, or let an agent do it with " <code>"project_upsert"</code> "."
                    </Empty>
                </Show>
            </Loaded>
        </div>
        <Dialog open=creating title="New project"><NewProjectForm open=creating /></Dialog>
    }
}

fn item(project: Project) -> impl IntoView {
    view! {
        <a class="item" href=format!("/p/{}", project.slug)>
            <div class="byline">
                <b>{project.name}</b>
                <span class="key">{project.slug.0.clone()}</span>
                {project.repo_path.map(|path| view! { <span class="key end one-line">{path}</span> })}
            </div>
            {project.description.map(|text| view! { <p class="dim">{text}</p> })}
        </a>
    }
}
