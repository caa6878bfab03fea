//! The form that creates a project or edits one.

use leptos::prelude::*;
use leptos_router::hooks::use_navigate;
use shared::{NewProject, Project, ProjectFields, Slug, Written, limits};

use super::{
    button::Button,
    editable::{Editable, Save, Typed},
    form::{Form, Input, Submission},
};
use crate::{
    api,
    state::{archive::set_archived, draft::draft, projects::Projects},
};

#[component]
pub fn NewProjectForm(open: RwSignal<bool>) -> impl IntoView {
    let (projects, navigate) = (expect_context::<Projects>(), use_navigate());
    let fields @ [name, slug, repo_path, description] = ["name", "slug", "repo_path", "description"]
        .map(|field| draft::<String>(format!("new-project.{field}")));
    let discard = move || {
        fields.iter().for_each(|field| field.set(String::new()));
        open.try_set(false);
    };
    let submission = Submission::new();

    // The slug follows the name until the owner types one.
    Effect::new(move |suggested: Option<String>| {
        let suggestion = slug_of(&name.read());
        if slug.get_untracked() == suggested.unwrap_or_else(|| suggestion.clone()) {
            slug.set(suggestion.clone());
        }
        suggestion
    });
    let create = move || {
        let new = NewProject {
            slug: slug.get_untracked(),
            name: Some(name.get_untracked()),
            repo_path: Some(repo_path.get_untracked()),
            description: Some(description.get_untracked()),
        };
        let navigate = navigate.clone();
        submission.run(
            async move { api::post("/projects", &new).await },
            move |created: Written<Project>| {
                let board = format!("/p/{}", created.value.slug);
                projects.put(created.value);
                discard();
                navigate(&board, Default::default());
            },
        );
    };
    view! {
        <Form submission action="Create project" on_submit=create on_cancel=discard>
            <Input label="Name" value=name placeholder="Acme Shop" />
            <Input label="Slug, which starts every task's key" value=slug placeholder="acme-shop" />
            <Input label="Repository path" value=repo_path />
            <Input label="Description" value=description multiline=true />
        </Form>
    }
}

#[component]
pub fn EditProject(slug: Slug, open: RwSignal<bool>) -> impl IntoView {
    let (projects, path) = (expect_context::<Projects>(), format!("/projects/{slug}"));
    let row = |name, label, read: fn(Project) -> Option<String>, write: fn(String) -> ProjectFields| {
        let (slug, target) = (slug.clone(), path.clone());
        let value = Memo::new(move |_| projects.find(&slug.0).and_then(read));
        let save = Save::with(move |typed: Typed| {
            let (path, fields) = (target.clone(), write(typed.text));
            async move {
                projects.put(api::patch::<Written<Project>>(&path, &fields).await?.value);
                Ok(())
            }
        });
        view! { <dt>{label}</dt> <dd><Editable path=path.clone() name label value save /></dd> }
    };
    view! {
        <dl class="fields">
            {row("name", "Name", |it| Some(it.name), |it| ProjectFields { name: Some(it), ..Default::default() })}
            {row("repo_path", "Repository", |it| it.repo_path, |it| ProjectFields { repo_path: Some(Some(it)), ..Default::default() })}
            {row("description", "Description", |it| it.description, |it| ProjectFields { description: Some(Some(it)), ..Default::default() })}
        </dl>
        <div class="actions"><ArchiveProject slug=slug.clone() on:click=move |_| open.set(false) /><Button on:click=move |_| open.set(false)>"Done"</Button></div>
    }
}

#[component]
pub fn ArchiveProject(slug: Slug) -> impl IntoView {
    let (projects, toasts) = (expect_context::<Projects>(), expect_context());
    let project = Memo::new(move |_| projects.find(&slug.0));
    let flip = move |_| {
        if let Some(Project { slug, name, archived, .. }) = project.get() {
            set_archived(toasts, vec![format!("/projects/{slug}")], name, !archived);
        }
    };
    let label = move || {
        if project.get().is_some_and(|it| it.archived) { "Restore project" } else { "Archive project" }
    };
    view! { <Button on:click=flip>{label}</Button> }
}

pub fn slug_of(name: &str) -> String {
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").to_ascii_lowercase().chars().take(limits::SLUG).collect()
}
