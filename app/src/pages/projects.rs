//! The list of projects.

use leptos::prelude::*;
use shared::Project;

use crate::{
    components::{
        button::Button,
        dialog::Dialog,
        keys::{shortcut, walk_links},
        loaded::Loaded,
        page::{Empty, Header, redirect},
        project_form::{ArchiveProject, NewProjectForm},
    },
    state::projects::Projects,
};

/// `/` leads to the Inbox, once there is a project.
#[component]
pub fn Landing() -> impl IntoView {
    let projects = expect_context::<Projects>();
    let first =
        move || if projects.all.read_untracked().is_empty() { "/welcome" } else { "/inbox" }.to_owned();
    view! { <Loaded remote=projects.remote>{redirect(first())}</Loaded> }
}

#[component]
pub fn ProjectsPage() -> impl IntoView {
    let projects = expect_context::<Projects>();
    let creating = RwSignal::new(false);
    let archived = move || projects.all.get().into_iter().filter(|it| it.archived).collect::<Vec<_>>();
    shortcut("c", move || creating.set(true));
    walk_links();
    view! {
        <Header title="Projects">
            <span class="grow"></span>
            <Button primary=true hint="C" on:click=move |_| creating.set(true)>"New project"</Button>
        </Header>
        <div class="sheet">
            <Loaded remote=projects.remote>
                {move || projects.active().into_iter().map(item).collect_view()}
                <section aria-label="Archived" hidden=move || archived().is_empty()>
                    <h2 class="group">"Archived"</h2>
                    {move || archived().into_iter().map(archived_item).collect_view()}
                </section>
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

fn archived_item(Project { name, slug, .. }: Project) -> impl IntoView {
    view! {
        <div class="item">
            <div class="row"><a class="open grow" href=format!("/p/{slug}")><b>{name}</b></a><ArchiveProject slug /></div>
        </div>
    }
}
