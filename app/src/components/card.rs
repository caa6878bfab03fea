//! A task's card on the board.

use leptos::prelude::*;
use shared::{Card, Stage, excerpt};

use super::{
    session::status::status_line,
    tag::{Tone, tag},
    time::ago,
    words,
};

/// A card shows the start of a note; the panel has all of it.
const NOTE: usize = 120;

/// The element and its link last as long as the card, so an update disturbs no focus and no drag.
#[component]
pub fn TaskCard(card: ArcRwSignal<Card>, selected: Signal<bool>) -> impl IntoView {
    let card = RwSignal::from(card);
    let (key, href) =
        card.with_untracked(|card| (card.key.0.clone(), format!("/p/{}?task={}", card.project, card.key)));
    view! {
        <article
            class="card"
            class:needs-owner=move || card.read().needs_owner
            class:selected=selected
            data-task=key.clone()
            draggable="true"
        >
            <span class="key">{key.clone()}</span>
            <a class="title" href=href draggable="false">{move || card.read().title.clone()}</a>
            {move || details(&card.read())}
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
    let waiting = note(&card.waiting_on).filter(|_| open && !card.needs_owner);
    let has_tags =
        card.needs_owner || card.not_logged || card.tracker_ref.is_some() || card.unread_replies > 0;

    view! {
        {card.size.map(|size| view! { <span class="size">{tag(Tone::Plain, size.as_str())}</span> })}
        {note(&card.stage_note).map(|note| view! { <p class="stage-note">{note}</p> })}
        {next_step}
        {waiting.map(|who| view! { <p>"Waiting on " {who}</p> })}
        {has_tags.then(|| view! { <div class="tags">{marks(card)}</div> })}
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

/// What stands out about a task: that it waits for the owner, replies, its issue, and a missing work log.
pub fn marks(card: &Card) -> impl IntoView + use<> {
    let issue = card.issue().map(|issue| {
        let badge = tag(Tone::Plain, if card.tracker_logged { format!("{issue} ✓") } else { issue });
        match card.tracker_url.clone() {
            Some(href) => {
                view! { <a href=href target="_blank" rel="noopener noreferrer">{badge}</a> }.into_any()
            }
            None => badge.into_any(),
        }
    });
    (
        card.needs_owner.then(|| tag(Tone::Wait, "Waiting on you")),
        words::replies(card.unread_replies).map(|replies| tag(Tone::New, replies)),
        issue,
        card.not_logged.then(|| tag(Tone::Wait, "not logged")),
    )
}
