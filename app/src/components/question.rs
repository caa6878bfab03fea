//! An agent's question, and its answers.

use leptos::prelude::*;
use shared::{Card, Question, Reply, Written};

use super::{
    ask::Ask,
    button::Button,
    form::{Checkbox, Failure, Submission},
    keys::shortcut_when,
};
use crate::api;

const KEYS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

/// `task` is the task's API path. While `listens`, a digit picks an option.
#[component]
pub fn QuestionForm(
    task: String,
    question: Question,
    writing: RwSignal<bool>,
    #[prop(into)] listens: Signal<bool>,
) -> impl IntoView {
    let (path, asked) =
        (StoredValue::new(format!("{task}/answers")), StoredValue::new(question.text.clone()));
    let (keep, submission) = (RwSignal::new(false), Submission::new());
    let send = move |answer| {
        let (path, reply) = (
            path.get_value(),
            Reply { question: asked.get_value(), answer, keep_as_decision: keep.get_untracked() },
        );
        async move { api::post::<Written<Card>>(&path, &reply).await }
    };
    let option = move |(text, key): (String, &'static str)| {
        let answer = StoredValue::new(text.clone());
        let pick = move || submission.run(send(answer.get_value()), drop);
        shortcut_when(key, move || listens.get_untracked(), pick);
        view! { <Button hint=key on:click=move |_| pick()>{text}</Button> }
    };
    view! {
        <p class="about lines">{question.text}</p>
        <div class="row wrap options">
            {question.options.into_iter().zip(KEYS).map(option).collect_view()}
            <Button hint="R" on:click=move |_| writing.set(true)>"Write an answer…"</Button>
            <Checkbox label="Keep as a decision" value=keep />
        </div>
        <Show when=move || writing.get()>
            <Ask key=path.get_value() label="Your answer" action="Answer" send on_close=move || writing.set(false) />
        </Show>
        <Failure message=submission.error />
    }
}
