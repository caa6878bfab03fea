//! A project's decisions.

use leptos::prelude::*;
use shared::{Change, Decision, NewDecision};

use super::{Shelf, list::List};
use crate::components::{
    button::Button,
    decision::{DecisionForm, decision},
    dialog::Dialog,
};

#[component]
pub fn Decisions(shelf: Shelf) -> impl IntoView {
    let (open, new) = (RwSignal::new(false), StoredValue::new(NewDecision::default()));
    let record = move |about: NewDecision| {
        new.set_value(about);
        open.set(true);
    };
    let current = move |it: Decision| {
        let about = NewDecision {
            task: it.task.clone().map(|key| key.0),
            supersedes: Some(it.id),
            ..NewDecision::default()
        };
        let action =
            view! { <div><Button on:click=move |_| record(about.clone())>"Supersede"</Button></div> };
        decision(it, true, action).into_any()
    };
    let superseded = |it: Decision| it.superseded_by.map(|_| decision(it, true, ())).into_any();
    let list = |query: &str, row, none| List {
        path: shelf.api(&format!("decisions?{query}&")),
        is_news: |change| matches!(change, Change::DecisionAdded { .. }),
        row,
        none,
    };
    view! {
        <div class="actions"><Button on:click=move |_| record(NewDecision::default())>"Record a decision"</Button></div>
        {list("limit=50", current.into(), "No decisions yet. The newest are in every agent's snapshot of the project.").view()}
        {list("limit=500&include_superseded=true", superseded.into(), "").folded("Superseded")}
        <Dialog open title="Record a decision"><DecisionForm path=shelf.api("decisions") about=new.get_value() open /></Dialog>
    }
}
