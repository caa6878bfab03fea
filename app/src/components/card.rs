//! A task's card on the board.

use leptos::prelude::*;
use shared::{Card, PlanSummary, Reason, SessionId, Stage, excerpt, now_doing};

use super::{
    handoff, plan,
    session::status::status_line,
    tag::{Tone, tag},
    time::ago,
    words,
};
use crate::state::sessions::Sessions;

/// A card shows the start of a note; the panel has all of it.
const NOTE: usize = 120;

/// The element and its link last as long as the card, so an update disturbs no focus and no drag.
#[component]
pub fn TaskCard(card: ArcRwSignal<Card>, href: Signal<String>, children: Children) -> impl IntoView {
    let card = RwSignal::from(card);
    let key = card.read_untracked().key.0.clone();
    view! {
        <article
            class="card"
            class:needs-owner=move || [Reason::Plan, Reason::Review, Reason::Waiting].iter().any(|it| card.read().has(*it))
            data-task=key.clone()
            draggable="true"
        >
            <span class="key">{key.clone()}</span>
            <a class="title" href=href draggable="false">{move || card.read().title.clone()}</a>
            {move || details(&card.read())}
            {children()}
        </article>
    }
}

fn details(card: &Card) -> impl IntoView + use<> {
    let note = |text: &Option<String>| text.as_deref().map(|text| excerpt(text, NOTE));
    let open = card.stage != Stage::Done;
    let stale = card.next_step_stale;
    let next_step = note(&card.next_step).filter(|_| open).map(|step| {
        view! { <p class:stale=stale>"Next: " {step} " " {stale.then(|| tag(Tone::Plain, "stale"))}</p> }
    });
    let waiting = note(&card.waiting_on).filter(|_| open && !card.needs_owner && !card.attention.answered);
    let marks = marks(card);
    let now = card.plan.as_ref().filter(|plan| plan.accepted && open).and_then(|plan| note(&plan.current));

    view! {
        {card.size.map(|size| view! { <span class="size">{tag(Tone::Plain, size.as_str())}</span> })}
        {card.plan.as_ref().filter(|_| open).map(plan::bar)}
        {now.map(|step| view! { <p>"Now: " {step}</p> })}
        {card.session.as_ref().filter(|_| card.stage == Stage::Dev).map(|session| doing(session.id))}
        {note(&card.stage_note).map(|note| view! { <p class="stage-note">{note}</p> })}
        {next_step}
        {waiting.map(|who| view! { <p>"Waiting on " {who}</p> })}
        {(!marks.is_empty()).then(|| view! { <div class="tags">{marks}</div> })}
        {card.session.clone().filter(|_| open).map(|session| view! {
            <div class="session">
                {status_line(session.id, session.name)}
                {session.desktop_link.map(|href| view! {
                    <a href=href rel="external" title="Open in desktop" aria-label="Open in desktop">"↗"</a>
                })}
            </div>
        })}
        {card.closed_at.clone().map(|at| view! { <p>"Closed " {ago(at)}</p> })}
    }
}

/// The item in progress on the agent's own todo list.
fn doing(session: SessionId) -> impl IntoView {
    let session = expect_context::<Sessions>().get(session);
    let item = Memo::new(move |_| {
        now_doing(&session.read().as_ref().filter(|it| it.is_live())?.todo).map(str::to_owned)
    });
    move || item.get().map(|item| view! { <p>"Now doing: " {item}</p> })
}

pub fn review_tag(card: &Card) -> Option<impl IntoView + use<>> {
    let review = card.review.filter(|_| card.stage != Stage::Done)?;
    let progress = format!("Review {}", review.progress());
    Some(match review.rejected {
        0 if review.is_passed() => tag(Tone::Ok, progress),
        0 => tag(if card.has(Reason::Review) { Tone::Wait } else { Tone::Plain }, progress),
        rejected => tag(Tone::Bad, format!("Review: {rejected} rejected")),
    })
}

/// What stands out about a task, as tags.
pub fn marks(card: &Card) -> Vec<AnyView> {
    let issue = card.issue().map(|issue| {
        let badge = tag(Tone::Plain, if card.tracker_logged { format!("{issue} ✓") } else { issue });
        match card.tracker_url.clone() {
            Some(href) => {
                view! { <a href=href target="_blank" rel="noopener noreferrer">{badge}</a> }.into_any()
            }
            None => badge.into_any(),
        }
    });
    let deviations = card.plan.as_ref().map(PlanSummary::deviations).filter(|count| *count > 0);
    let asks_more_plainly = card.has(Reason::Plan) || card.has(Reason::Review);
    let wait = |text: String| tag(Tone::Wait, text).into_any();
    let blocked = card.open_blockers().filter(|_| card.stage != Stage::Done);
    let is_ready = card.stage == Stage::Plan && card.session.is_none() && blocked.is_none();
    let marks = [
        blocked.map(|keys| tag(Tone::Bad, format!("Blocked by {keys}")).into_any()),
        is_ready.then(|| tag(Tone::Ok, "Ready").into_any()),
        card.has(Reason::Question).then(|| wait("Question".into())),
        card.has(Reason::Plan).then(|| wait("Accept the plan".into())),
        review_tag(card).map(IntoAny::into_any),
        (card.needs_owner && !asks_more_plainly).then(|| wait("Waiting on you".into())),
        words::replies(card.unread_replies).map(|replies| tag(Tone::New, replies).into_any()),
        card.handoff.as_ref().filter(|_| card.stage != Stage::Done).map(|it| handoff::badge(it).into_any()),
        issue,
        deviations.map(|count| wait(words::count(count, "deviation", "deviations"))),
        card.not_logged.then(|| wait("not logged".into())),
    ];
    marks.into_iter().flatten().collect()
}
