//! The form that creates a project or edits one.

use leptos::prelude::*;
use leptos_router::hooks::use_navigate;
use shared::{NewProject, Project, ProjectFields, Written, limits};

use super::form::{Form, Input, Submission};
use crate::{api, state::projects::Projects};

#[derive(Clone, Copy, Default)]
struct Fields {
    name: RwSignal<String>,
    repo_path: RwSignal<String>,
    description: RwSignal<String>,
}

impl Fields {
    fn inputs(self, slug: Option<RwSignal<String>>) -> impl IntoView {
        view! {
            <Input label="Name" value=self.name placeholder="Acme Shop" />
            {slug.map(|slug| view! { <Input label="Slug, which starts every task's key" value=slug placeholder="acme-shop" /> })}
            <Input label="Repository path" value=self.repo_path />
            <Input label="Description" value=self.description multiline=true />
        }
    }
}

#[component]
pub fn NewProjectForm(open: RwSignal<bool>) -> impl IntoView {
    let (projects, navigate) = (expect_context::<Projects>(), use_navigate());
    let (fields, slug, submission) = (Fields::default(), RwSignal::new(String::new()), Submission::default());

    // The slug follows the name until the owner types one.
    Effect::new(move |suggested: Option<String>| {
        let suggestion = slug_of(&fields.name.read());
        if slug.get_untracked() == suggested.unwrap_or_default() {
            slug.set(suggestion.clone());
        }
        suggestion
    });
    let create = move || {
        let new = NewProject {
            slug: slug.get_untracked(),
            name: Some(fields.name.get_untracked()),
            repo_path: Some(fields.repo_path.get_untracked()),
            description: Some(fields.description.get_untracked()),
        };
        let navigate = navigate.clone();
        submission.run(
            async move { api::post("/projects", &new).await },
            move |created: Written<Project>| {
                let board = format!("/p/{}", created.value.slug);
                projects.put(created.value);
                navigate(&board, Default::default());
            },
        );
    };
    view! {
        <Form submission action="Create project" on_submit=create on_cancel=move || open.set(false)>
            {fields.inputs(Some(slug))}
        </Form>
    }
}

#[component]
pub fn EditProjectForm(project: Project, open: RwSignal<bool>) -> impl IntoView {
    let (projects, submission) = (expect_context::<Projects>(), Submission::default());
    let (repo_path, description) =
        (project.repo_path.unwrap_or_default(), project.description.unwrap_or_default());
    let fields = Fields {
        name: RwSignal::new(project.name.clone()),
        repo_path: RwSignal::new(repo_path.clone()),
        description: RwSignal::new(description.clone()),
    };
    let save = move || {
        // Only what the owner touched is sent, so that an agent's change to the rest stays.
        let touched =
            |typed: RwSignal<String>, was: &String| Some(typed.get_untracked()).filter(|now| now != was);
        let changes = ProjectFields {
            name: touched(fields.name, &project.name),
            repo_path: touched(fields.repo_path, &repo_path).map(Some),
            description: touched(fields.description, &description).map(Some),
        };
        let path = format!("/projects/{}", project.slug);
        submission.run(async move { api::patch(&path, &changes).await }, move |saved: Written<Project>| {
            projects.put(saved.value);
            open.set(false);
        });
    };
    view! {
        <Form submission action="Save" on_submit=save on_cancel=move || open.set(false)>{fields.inputs(None)}</Form>
    }
}

fn slug_of(name: &str) -> String {
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").to_ascii_lowercase().chars().take(limits::SLUG).collect()
}
