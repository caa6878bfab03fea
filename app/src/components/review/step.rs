//! One step of the checklist, which unfolds when it is selected.

use leptos::{html, prelude::*};
use shared::{ReviewStatus, Verdict};

use super::{shots::Shots, walk::Walk};
use crate::components::{
    ask::Ask,
    button::Button,
    keys::scroll_to,
    prose::prose,
    tag::{Tone, tag},
    time::ago,
};

#[component]
pub fn Step(walk: Walk, number: u32) -> impl IntoView {
    let (step, element) = (Memo::new(move |_| walk.step(number)), NodeRef::<html::Article>::new());
    let is_selected = Memo::new(move |_| walk.selected.get() == Some(number));
    Effect::new(move || element.get().filter(|_| is_selected.get()).iter().for_each(|it| scroll_to(it)));
    let status = move || {
        step.read().as_ref().map(|step| match step.status {
            ReviewStatus::Open => tag(Tone::Plain, "Open"),
            ReviewStatus::Accepted => tag(Tone::Ok, "Accepted"),
            ReviewStatus::Rejected => tag(Tone::Bad, "Rejected"),
        })
    };
    view! {
        <article class="item step" class:selected=is_selected data-step=number node_ref=element>
            <button type="button" class="row" aria-expanded=move || is_selected.get().to_string() on:click=move |_| walk.select(Some(number))>
                <b class="grow">{number} ". " {move || step.get().map(|step| step.title)}</b>
                {status}
            </button>
            <Show when=move || is_selected.get()>
                {move || step.get().and_then(|step| step.details).map(prose)}
                <Shots review=walk.review step=Some(number) />
                <Decide walk number />
            </Show>
        </article>
    }
}

#[component]
fn Decide(walk: Walk, number: u32) -> impl IntoView {
    let comments = Memo::new(move |_| {
        walk.review.read().comments.iter().filter(|it| it.step == Some(number)).cloned().collect::<Vec<_>>()
    });
    // Words about one step stay as its draft if another step takes its number.
    let title = Memo::new(move |_| walk.step(number).map(|step| step.title).unwrap_or_default());
    Effect::watch(move || title.get(), move |_, _, _| walk.asking.set(None), false);
    let ask = move |verdict: Verdict| {
        let (label, action) = if verdict == Verdict::Reject {
            ("What is wrong?", "Reject")
        } else {
            ("Your comment on this step", "Comment")
        };
        let (key, send) = (format!("{}/{}", walk.path.read_value(), title.read_untracked()), move |text| {
            walk.decide(&[number], verdict, Some(text))
        });
        view! { <Ask key label action send on_close=move || walk.asking.set(None) /> }
    };
    view! {
        <For each=move || comments.get() key=|comment| comment.id let:comment>
            <div class="byline"><span>{comment.body.text}</span> {ago(comment.created_at)}</div>
        </For>
        <Show when=move || walk.has_changed(number)>
            <p class="notice" role="status">
                "The agent has just changed this step. "
                <Button quiet=true on:click=move |_| walk.see(number)>"I have looked at it"</Button>
            </p>
        </Show>
        {move || match walk.asking.get() {
            Some(verdict) => ask(verdict).into_any(),
            None => view! {
                <div class="row">
                    <Button primary=true hint="A" on:click=move |_| walk.accept()>"Accept"</Button>
                    <Button hint="R" on:click=move |_| walk.ask(Verdict::Reject)>"Reject…"</Button>
                    <Button hint="M" on:click=move |_| walk.ask(Verdict::Comment)>"Comment"</Button>
                </div>
            }.into_any(),
        }}
    }
}
