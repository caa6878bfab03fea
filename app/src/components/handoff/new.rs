//! The form that hands a task to an agent.

use leptos::prelude::*;
use leptos_router::hooks::use_navigate;
use shared::{Envelope, FromTemplate, Overrides, Placing, Slug, TaskKey, Template, Written};

use crate::{
    api,
    components::{
        form::{Checkbox, Form, Input, Select, Submission},
        loaded::Loaded,
    },
    state::{draft::draft, remote::Remote},
};

/// `brief` is what the form starts with.
#[component]
pub fn NewHandoff(project: Slug, task: TaskKey, brief: String, open: RwSignal<bool>) -> impl IntoView {
    let (templates, chosen) =
        (RwSignal::new(Vec::<Template>::new()), RwSignal::new("codex-patch".to_owned()));
    let remote = Remote::new(format!("/projects/{project}/templates"), move |all| templates.set(all), |_| {});
    let (text, allowed) = (draft::<String>(format!("/tasks/{task}/handoff")), RwSignal::new(String::new()));
    if text.read_untracked().is_empty() {
        text.set(brief);
    }
    let (worktree, runs, submission) = (RwSignal::new(false), RwSignal::new(true), Submission::new());

    let navigate = use_navigate();
    let send = Callback::new(move |()| {
        let globs: Vec<_> = allowed
            .read_untracked()
            .split_whitespace()
            .map(|glob| glob.trim_end_matches(',').into())
            .collect();
        let new = FromTemplate {
            template: chosen.get_untracked(),
            task: text.get_untracked(),
            overrides: Overrides {
                allowed_files: Some(globs).filter(|globs| !globs.is_empty()),
                ..Overrides::default()
            },
            placing: Placing {
                board_task: Some(task.0.clone()),
                auto_spawn: runs.get_untracked(),
                worktree: worktree.get_untracked(),
                working_dir: None,
            },
            ..FromTemplate::default()
        };
        let navigate = navigate.clone();
        submission.run(async move { api::post("/handoffs", &new).await }, move |made: Written<Envelope>| {
            text.set(String::new());
            navigate(&format!("/handoffs?handoff={}", made.value.id), Default::default());
        });
    });
    let cancel = move || {
        text.set(String::new());
        open.set(false);
    };
    let about = move || {
        let template = templates.get().into_iter().find(|it| it.name == *chosen.read())?;
        Some(format!("{} {}, {} effort.", template.description, template.model, template.effort))
    };
    view! {
        <Loaded remote>
            <Form submission action="Hand off" on_submit=send on_cancel=cancel>
                <div class="row wrap">
                    <Select
                        label="Template"
                        choices=templates.get_untracked().into_iter().map(|it| (it.name.clone(), it.name)).collect()
                        value=chosen
                        on_pick=move |name| chosen.set(name)
                    />
                    <span class="dim">{about}</span>
                </div>
                <Input label="What to do" value=text multiline=true />
                <Input label="Allowed files, if not the template's" value=allowed placeholder="src/** tests/**" />
                <Checkbox label="Run it now" value=runs />
                <Checkbox label="On a branch of its own, in a git worktree" value=worktree />
            </Form>
        </Loaded>
    }
}
