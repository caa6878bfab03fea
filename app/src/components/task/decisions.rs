//! The Decisions tab.

use leptos::prelude::*;
use shared::{Decision, NewDecision, Written};

use crate::{
    api,
    components::{
        button::Button,
        dialog::Dialog,
        form::{Form, Input, Submission},
        older::Older,
        page::Empty,
        time::ago,
        words,
    },
    state::{draft::draft, task::OpenTask},
};

#[component]
pub fn Decisions(task: OpenTask) -> impl IntoView {
    let (project, key) =
        task.select(|task| (task.card.project.clone(), task.card.key.clone())).get_untracked();
    let path = format!("/projects/{project}/decisions");
    let decisions = Older::new(format!("{path}?task={key}&"), |it: &Decision| it.id.0)
        .following(task.select(|task| task.decisions.clone()));
    let adding = RwSignal::new(false);
    view! {
        <div class="actions"><Button on:click=move |_| adding.set(true)>"Record a decision"</Button></div>
        <For each=move || decisions.items() key=|decision| decision.id children=item />
        <Show when=move || decisions.is_empty()>
            <Empty title="No decisions yet">"Record one, and every agent that reads this task will see it."</Empty>
        </Show>
        {decisions.button()}
        <Dialog open=adding title="Record a decision">
            <DecisionForm path=path.clone() task=key.to_string() open=adding />
        </Dialog>
    }
}

fn item(decision: Decision) -> impl IntoView {
    view! {
        <article class="item">
            <div class="byline">
                <b>{words::actor(&decision.author)}</b>
                {decision.decided_by.map(|who| view! { <span>"decided by " {who}</span> })}
                {decision.source.map(|source| view! { <span>"source: " {source}</span> })}
                <span class="key">"#" {decision.id.0}</span>
                {ago(decision.created_at)}
            </div>
            <p class="prose typed">{decision.text}</p>
        </article>
    }
}

#[component]
fn DecisionForm(path: String, task: String, open: RwSignal<bool>) -> impl IntoView {
    let (text, submission) = (draft::<String>(format!("decision.{task}")), Submission::new());
    let discard = move || {
        text.set(String::new());
        open.try_set(false);
    };
    let record = move || {
        let new =
            NewDecision { text: text.get_untracked(), task: Some(task.clone()), ..NewDecision::default() };
        let path = path.clone();
        submission.run(async move { api::post(&path, &new).await }, move |_: Written<Decision>| discard());
    };
    view! {
        <Form submission action="Record" on_submit=record on_cancel=discard>
            <Input label="What was decided" value=text multiline=true />
        </Form>
    }
}
