//! A handoff in a list, and what the owner can do with it there.

mod log;
pub mod new;
mod outcome;
pub mod panel;

use leptos::prelude::*;
use leptos_router::hooks::use_navigate;
use shared::{Handoff, HandoffId, HandoffStatus, HandoffSummary, Usage, Written};

use super::{
    button::Button,
    form::{Failure, Submission},
    tag::{Tone, tag},
    time::ago,
};
use crate::api;

pub fn status_tag(handoff: &HandoffSummary) -> impl IntoView + use<> {
    let (tone, word) = match handoff.status {
        HandoffStatus::Recorded => (Tone::Plain, "Offered"),
        HandoffStatus::Claimed => (Tone::New, "Claimed"),
        HandoffStatus::Queued if handoff.approval.is_some() => (Tone::Wait, "Asks to run"),
        HandoffStatus::Queued => (Tone::Plain, "Queued"),
        HandoffStatus::Spawning => (Tone::New, "Running"),
        HandoffStatus::Completed => (Tone::Ok, "Completed"),
        HandoffStatus::Failed => (Tone::Bad, "Failed"),
        HandoffStatus::Cancelled => (Tone::Plain, "Cancelled"),
    };
    (tag(tone, word), (!handoff.flagged.is_empty()).then(|| tag(Tone::Bad, "Out of scope")))
}

/// For a task's card.
pub fn badge(handoff: &HandoffSummary) -> impl IntoView + use<> {
    let what = format!("{} {}", handoff.target_agent.client().label(), handoff.execution_mode);
    view! { <a class="handoff-badge" href=format!("/handoffs?handoff={}", handoff.id) draggable="false">{tag(Tone::Plain, what)} {status_tag(handoff)}</a> }
}

fn route(handoff: &HandoffSummary) -> String {
    let [from, to] = [handoff.source_agent, handoff.target_agent].map(|peer| peer.client().label());
    format!("{from} → {to} · {}", handoff.execution_mode.as_str().replace('_', "-"))
}

fn spent(usage: Usage) -> String {
    let cost = usage.cost_usd.map(|dollars| format!(" · ${dollars:.2}")).unwrap_or_default();
    format!("{} tokens in, {} out{cost}", usage.input_tokens, usage.output_tokens)
}

/// `page` is where its panel opens.
#[component]
pub fn HandoffRow(handoff: Memo<HandoffSummary>, page: &'static str) -> impl IntoView {
    let HandoffSummary { id, task_title, created_at, task, project, .. } = handoff.get_untracked();
    let place =
        task.map(|key| (format!("/t/{key}"), key.0)).or(project.map(|slug| (format!("/p/{slug}"), slug.0)));
    let why = move || {
        let handoff = handoff.get();
        let flagged = (!handoff.flagged.is_empty())
            .then(|| format!("It should not have changed {}.", handoff.flagged.join(", ")));
        handoff.approval.or(flagged).map(|why| view! { <p>{why}</p> })
    };
    view! {
        <article class="item handoff-row" data-handoff=id.0.clone()>
            <div class="byline">
                <a class="open" href=format!("{page}?handoff={id}")><b>{task_title}</b></a>
                <span class="tags">{move || status_tag(&handoff.read())}</span>
                {ago(created_at)}
            </div>
            <div class="byline">
                {place.map(|(href, name)| view! { <a class="key" href=href>{name}</a> })}
                {move || route(&handoff.read())}
                <span class="end">{move || handoff.read().usage.map(spent)}</span>
            </div>
            {why}
            <Show when=move || handoff.read().needs_owner><Actions handoff /></Show>
        </article>
    }
}

#[component]
fn Actions(handoff: Memo<HandoffSummary>, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let (submission, navigate) = (Submission::new(), StoredValue::new(use_navigate()));
    let act = move |action: &'static str| {
        let id = handoff.get_untracked().id;
        submission.run(send(id.clone(), action), move |Written { value, .. }| {
            if value.summary.id != id {
                navigate.try_with_value(|go| {
                    go(&format!("/handoffs?handoff={}", value.summary.id), Default::default())
                });
            }
        });
    };
    let choices = Memo::new(move |_| match (handoff.read().status, handoff.read().needs_owner) {
        (HandoffStatus::Queued, true) => vec![("run", "Allow the run"), ("cancel", "Cancel it")],
        (HandoffStatus::Recorded, _) => vec![("run", "Run now"), ("cancel", "Cancel it")],
        (status, true) if status.is_final() => vec![("acknowledge", "Mark as seen"), ("retry", "Retry")],
        (status, _) if status.is_final() => vec![("retry", "Retry")],
        _ => vec![("cancel", "Cancel it")],
    });
    view! {
        <div class="row wrap">
            <For each=move || choices.get() key=|(action, _)| *action let:choice>
                <Button on:click=move |_| act(choice.0)>{choice.1}</Button>
            </For>
            {children.map(|children| children())}
        </div>
        <Failure message=submission.error />
    }
}

async fn send(id: HandoffId, action: &str) -> api::Result<Written<Handoff>> {
    api::post(&format!("/handoffs/{id}/{action}"), &()).await
}
