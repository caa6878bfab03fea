//! The form for a new task.

use leptos::{prelude::*, task::spawn_local};
use shared::{Card, RulesView, Size, Slug, Stage, TaskFields, Written};

use super::{
    board::Desk,
    form::{Form, Input, Select, Submission},
    words,
};
use crate::{api, state::draft::draft};

#[component]
pub fn NewTask(project: Slug, desk: Desk, open: RwSignal<bool>) -> impl IntoView {
    let title = draft::<String>(format!("new-task.{project}.title"));
    let description = draft::<String>(format!("new-task.{project}.description"));
    let (stage, size) = (RwSignal::new(Stage::Plan.to_string()), RwSignal::new(String::new()));
    spawn_local(offer_template(project.clone(), description));

    let submission = Submission::new();
    let discard = move || {
        title.set(String::new());
        description.set(String::new());
        open.try_set(false);
    };
    let create = move || {
        let path = format!("/projects/{project}/tasks");
        let fields = TaskFields {
            title: Some(title.get_untracked()),
            description: Some(Some(description.get_untracked())),
            stage: Stage::parse(&stage.read_untracked()),
            size: Some(Size::parse(&size.read_untracked())),
            ..TaskFields::default()
        };
        submission.run(async move { api::post(&path, &fields).await }, move |created: Written<Card>| {
            // The card can take the focus only once the dialog has closed.
            discard();
            desk.welcome(created.value);
        });
    };

    view! {
        <Form submission action="Create task" on_submit=create on_cancel=discard>
            <Input label="Title" value=title />
            <Input label="Description" value=description multiline=true placeholder="What to do and why, in markdown" />
            <div class="row">
                <Select label="Stage" choices=words::stage_choices() value=stage on_pick=move |it| stage.set(it) />
                <Select label="Size" choices=words::size_choices("No size") value=size on_pick=move |it| size.set(it) />
            </div>
        </Form>
    }
}

/// Starts an empty description from the rules' template.
async fn offer_template(project: Slug, description: RwSignal<String>) {
    if let Ok(RulesView { description_template: Some(template), .. }) =
        api::get(&format!("/rules?project={project}")).await
        && description.try_with_untracked(String::is_empty) == Some(true)
    {
        description.set(template);
    }
}
