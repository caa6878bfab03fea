//! A row of the Inbox: one task, with every reason on it.

mod cursor;
mod holdup;
mod reason;

use leptos::prelude::*;
use shared::{Reason, TaskId};

use self::reason::ReasonLine;
pub use self::{
    cursor::Cursor,
    holdup::{Allowances, HoldupRow},
};
use super::{
    card::review_tag,
    session::status::status_line,
    tag::{Tone, tag},
    words,
};
use crate::state::{
    clock::Clock,
    inbox::{Entry, Inbox, RowId},
};

#[component]
pub fn Row(
    first: Entry,
    selected: RwSignal<Option<RowId>>,
    writing: RwSignal<Option<TaskId>>,
) -> impl IntoView {
    let (inbox, clock) = (expect_context::<Inbox>(), expect_context::<Clock>());
    let (id, key) = (first.card.id, first.card.key.clone());
    // A row that is leaving keeps what it showed last.
    let entry = Memo::new(move |last: Option<&Entry>| {
        inbox.entry(id).unwrap_or_else(|| last.unwrap_or(&first).clone())
    });
    // A new reason goes last, so that it does not take over the keys from the one being read.
    let due = Memo::new(move |before: Option<&Vec<Reason>>| {
        let (now, mut due) = (entry.read().card.due(&clock.now()), before.cloned().unwrap_or_default());
        due.retain(|reason| now.contains(reason) || writing.get() == Some(id));
        due.extend(now.into_iter().filter(|reason| before.is_none_or(|before| !before.contains(reason))));
        due
    });
    let session = Memo::new(move |_| entry.read().card.session.clone());
    let cursor = Cursor::new(RowId::Task(id), selected);

    let last_words = Memo::new(move |_| {
        let (session, holdups) = (session.get()?.id, inbox.holdups.read());
        holdups
            .open
            .iter()
            .find(|it| it.session == session && it.kind.ends_the_turn())?
            .parts
            .first()
            .cloned()
    });
    let label = move |reason: Reason| match reason {
        Reason::Review => review_tag(&entry.read().card).into_any(),
        Reason::Reply => {
            words::replies(entry.read().card.unread_replies).map(|it| tag(Tone::New, it)).into_any()
        }
        reason => tag(Tone::Wait, words::reason(reason)).into_any(),
    };
    view! {
        <article
            class="item inbox-row"
            class:selected=cursor.is_here
            data-row=key.0.clone()
            node_ref=cursor.element
            on:focusin=move |_| cursor.come()
            on:click=move |_| cursor.come()
        >
            <div class="byline">
                <span class="key">{key.0.clone()}</span>
                <a class="open" href=format!("/inbox?task={key}")><b>{move || entry.read().card.title.clone()}</b></a>
                <span class="tags">{move || due.get().into_iter().map(label).collect_view()}</span>
                <span class="end row">
                    {move || session.get().map(|session| status_line(session.id, session.name))}
                    <time>{move || entry.read().card.attention.since.as_ref().map(|since| clock.age(since))}</time>
                </span>
            </div>
            <For each=move || due.get() key=|reason| *reason let:reason>
                <ReasonLine entry reason writing has_keys=Memo::new(move |_| cursor.is_here.get() && due.read().first() == Some(&reason)) />
            </For>
            {move || last_words.get().map(|words| view! { <div class="last-said">{holdup::part(words, false)}</div> })}
        </article>
    }
}
