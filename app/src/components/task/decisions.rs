//! The Decisions tab.

use leptos::prelude::*;
use shared::{Decision, NewDecision};

use crate::{
    components::{
        button::Button,
        decision::{DecisionForm, decision},
        dialog::Dialog,
        older::Older,
        page::Empty,
    },
    state::task::OpenTask,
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
        <For each=move || decisions.items() key=|decision| decision.id children=|it| decision(it, false, ()) />
        <Show when=move || decisions.is_empty()>
            <Empty title="No decisions yet">"Record one, and every agent that reads this task will see it."</Empty>
        </Show>
        {decisions.button()}
        <Dialog open=adding title="Record a decision">
            <DecisionForm path=path.clone() about=NewDecision { task: Some(key.to_string()), ..NewDecision::default() } open=adding />
        </Dialog>
    }
}
