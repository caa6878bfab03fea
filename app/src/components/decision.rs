//! A decision, and the form that records one.

use leptos::prelude::*;
use shared::{Decision, NewDecision, Written};

use super::{
    form::{Form, Input, Submission},
    tag::{Tone, tag},
    time::ago,
    words,
};
use crate::{api, state::draft::draft};

pub fn decision(decision: Decision, names_task: bool, actions: impl IntoView) -> impl IntoView {
    let task = decision.task.filter(|_| names_task);
    view! {
        <article class="item">
            <div class="byline">
                <b>{words::actor(&decision.author)}</b>
                {task.map(|key| view! { <a class="key link" href=format!("/t/{key}")>{key.to_string()}</a> })}
                {decision.decided_by.map(|who| view! { <span>"decided by " {who}</span> })}
                {decision.source.map(|source| view! { <span>"source: " {source}</span> })}
                <span class="key">"#" {decision.id.0}</span>
                {decision.superseded_by.map(|newer| tag(Tone::Plain, format!("Superseded by #{newer}")))}
                {ago(decision.created_at)}
            </div>
            <p class="prose typed">{decision.text}</p>
            {actions}
        </article>
    }
}

/// `about` holds its task, and the decision that it supersedes.
#[component]
pub fn DecisionForm(path: String, about: NewDecision, open: RwSignal<bool>) -> impl IntoView {
    let key = format!("{path}.{:?}.{:?}", about.task, about.supersedes);
    let (text, submission, supersedes) = (draft::<String>(key), Submission::new(), about.supersedes);
    let discard = move || {
        text.set(String::new());
        open.try_set(false);
    };
    let record = move || {
        let (new, path) = (NewDecision { text: text.get_untracked(), ..about.clone() }, path.clone());
        submission.run(async move { api::post(&path, &new).await }, move |_: Written<Decision>| discard());
    };
    view! {
        <Form submission action="Record" on_submit=record on_cancel=discard>
            {supersedes.map(|old| view! { <p class="dim">{format!("It replaces decision #{old}, which stays in the history.")}</p> })}
            <Input label="What was decided" value=text multiline=true />
        </Form>
    }
}
