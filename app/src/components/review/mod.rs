//! The Review tab: the checklist, worked by keyboard, and its screenshots.

mod shots;
mod step;
mod walk;

use leptos::{ev, prelude::*, task::spawn_local};
use shared::{Attachment, Field, Review, ReviewSummary, Stage, Verdict};

use self::{shots::Shots, step::Step, walk::Walk};
use super::{button::Button, keys::shortcut, loaded::Loaded, page::Empty, words};
use crate::{
    api,
    state::{task::OpenTask, toasts::Toasts},
};

#[component]
pub fn ReviewTab(task: OpenTask) -> impl IntoView {
    let (review, remote) = task.load_part::<Review>("/review");
    view! { <Loaded remote><Checklist task review /></Loaded> }
}

#[component]
fn Checklist(task: OpenTask, review: Memo<Review>) -> impl IntoView {
    let walk = Walk::start(task, review);
    let summary = Memo::new(move |_| ReviewSummary::of(&review.read().steps));
    for (key, by) in [("j", 1), ("ArrowDown", 1), ("k", -1), ("ArrowUp", -1)] {
        shortcut(key, move || walk.step_by(by));
    }
    shortcut("a", move || walk.accept());
    shortcut("r", move || walk.ask(Verdict::Reject));
    shortcut("m", move || walk.ask(Verdict::Comment));
    take_pasted_images(task, walk);

    view! {
        <For each=move || 1..=review.read().steps.len() as u32 key=|number| *number let:number>
            <Step walk number />
        </For>
        {move || match summary.get() {
            None => view! {
                <Empty title="No checklist yet">
                    "The agent writes what you should check with " <code>"review_steps_set"</code> "."
                </Empty>
            }.into_any(),
            Some(summary) if summary.is_passed() => view! { <NextStage task /> }.into_any(),
            Some(summary) => view! {
                <div class="row">
                    <span class="dim grow">"Paste an image to add it to the open step."</span>
                    {(summary.open > 1).then(|| view! { <Button on:click=move |_| walk.accept_all()>"Accept all"</Button> })}
                </div>
            }.into_any(),
        }}
        <Show when=move || review.read().attachments.iter().any(|it| it.step.is_none())>
            <h3>"Other screenshots"</h3>
            <Shots review step=None />
        </Show>
    }
}

#[component]
fn NextStage(task: OpenTask) -> impl IntoView {
    let stage = task.select(|task| task.card.stage);
    let next = move || Stage::ALL.iter().copied().find(|next| *next > stage.get().max(Stage::Review));
    let go = move |stage: Stage| task.pick(Field::Stage, stage.as_str());
    shortcut("n", move || untrack(next).into_iter().for_each(go));
    let offer = move |next: Stage| {
        view! {
            <Button primary=true hint="N" on:click=move |_| go(next)>"Move to " {words::stage(next)}</Button>
            {(next != Stage::Done).then(|| view! { <Button on:click=move |_| go(Stage::Done)>"Move to Done"</Button> })}
        }
    };
    view! { <div class="row"><span class="grow">"Every step is accepted."</span> {move || next().map(offer)}</div> }
}

fn take_pasted_images(task: OpenTask, walk: Walk) {
    let toasts = expect_context::<Toasts>();
    let listener = window_event_listener(ev::paste, move |event| {
        let Some(image) = event.clipboard_data().and_then(|data| data.files()?.get(0)) else { return };
        event.prevent_default();
        let step = walk.selected.get_untracked().map(|step| format!("?step={step}")).unwrap_or_default();
        let path = task.path(&format!("/attachments{step}"));
        spawn_local(async move { _ = toasts.report::<Attachment>(api::upload(&path, &image).await) });
    });
    on_cleanup(move || listener.remove());
}
