//! The Overview tab: where the task stands, and what it is about.

use leptos::prelude::*;
use shared::Field;

use super::{
    binding::BoundSession,
    field::{editor, row},
};
use crate::{
    components::{
        button::Button,
        feed::{Feed, Scope},
        question::QuestionForm,
        tag::{Tone, tag},
    },
    state::task::OpenTask,
};

#[component]
pub fn Overview(task: OpenTask) -> impl IntoView {
    let section =
        move |field: Field| view! { <section><h3>{field.spec().label}</h3>{editor(task, field)}</section> };
    let questions = task.select(|task| task.card.attention.questions.clone());
    view! {
        <For each=move || questions.get() key=Clone::clone let:question>
            <section class="item reason" aria-label="Question"><QuestionForm task=task.path("") question writing=RwSignal::new(false) listens=false /></section>
        </For>
        <dl class="fields">
            <dt>{Field::NextStep.spec().label}</dt>
            <dd>{editor(task, Field::NextStep)} <Stale task /></dd>
            {[Field::WaitingOn, Field::BlockedBy, Field::StageNote].map(|field| row(task, field))}
            <dt>"Session"</dt>
            <dd><BoundSession task /></dd>
        </dl>
        {[Field::Description, Field::Progress].map(section)}
        <section class="on-live" aria-label="Actions on live">
            <h3>"Actions on live"</h3>
            <Feed scope=Scope::Task(task.select(|task| task.card.key.clone()).get_untracked()) live=true />
        </section>
    }
}

#[component]
fn Stale(task: OpenTask) -> impl IntoView {
    let stale = task.select(|task| task.card.next_step.clone().filter(|_| task.card.next_step_stale));
    move || {
        stale.get().map(|step| view! {
            <span class="stale-mark" title="Written before the task's last move">{tag(Tone::Plain, "stale")}</span>
            <Button quiet=true on:click=move |_| task.pick(Field::NextStep, &step)>"Still current"</Button>
        })
    }
}
