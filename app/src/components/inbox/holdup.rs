//! A row for an agent that has stopped: what it asks or said, and the answers that can reach it.

use leptos::prelude::*;
use shared::{Allowance, Choice, Holdup, HoldupKind, Holdups, Part, Resolution, StandKind, Touch};

use super::cursor::{Cursor, TIME_TO_SEE};
use crate::{
    api,
    components::{
        ask::Ask,
        button::Button,
        form::{Failure, Submission},
        session::status::status_line,
        tag::{Tone, tag},
        words,
    },
    state::{
        clock::Clock,
        inbox::{Inbox, RowId},
        sessions::Sessions,
    },
};

#[component]
pub fn HoldupRow(holdup: Holdup, selected: RwSignal<Option<RowId>>) -> impl IntoView {
    let Holdup { id, kind, session: session_id, since, tool, folder, parts, touches, choices } = holdup;
    let (inbox, clock) = (expect_context::<Inbox>(), expect_context::<Clock>());
    let session = expect_context::<Sessions>().get(session_id);
    let cursor = Cursor::new(RowId::Holdup(id.clone()), selected);
    let task = Memo::new(move |_| session.read().as_ref()?.tasks.first().cloned());
    let can_be_woken =
        Memo::new(move |_| session.read().as_ref().is_some_and(|it| it.presence.listening || it.queueable));

    let (path, choices) = (StoredValue::new(format!("/holdups/{id}")), StoredValue::new(choices));
    let offers = move |choice| {
        choices.read_value().contains(&choice)
            && (choice != Choice::Reply || !kind.ends_the_turn() || can_be_woken.get())
    };
    let send = move |choice, text| {
        let path = path.get_value();
        async move {
            api::post::<Holdups>(&path, &Resolution { choice, text })
                .await
                .map(|left| inbox.holdups.set(left))
        }
    };
    let (submission, writing, seen) = (Submission::new(), RwSignal::new(false), RwSignal::new(false));
    let choose = move |choice| submission.run(send(choice, None), drop);
    set_timeout(move || _ = seen.try_set(true), TIME_TO_SEE);
    let in_words = if choices.read_value().contains(&Choice::Deny) { Choice::Deny } else { Choice::Reply };
    cursor.key("a", move || offers(Choice::Allow) && cursor.has_rested(), move || choose(Choice::Allow));
    cursor.key("r", move || offers(in_words), move || writing.set(true));
    cursor.key("e", move || offers(Choice::Dismiss), move || choose(Choice::Dismiss));

    let is_a_call = matches!(kind, HoldupKind::Permission | HoldupKind::Guard);
    let (opens, label, action) = match in_words {
        Choice::Deny => ("Deny…", "Why, or what to do instead", "Deny"),
        _ => ("Reply…", "Write to the agent", "Send"),
    };
    view! {
        <article class="item inbox-row" class:selected=cursor.is_here data-holdup=kind.as_str() node_ref=cursor.element on:click=move |_| cursor.come()>
            <div class="byline">
                {move || task.get().map(|task| view! {
                    <span class="key">{task.key.0.clone()}</span>
                    <a class="open" href=format!("/inbox?task={}", task.key)><b>{task.title}</b></a>
                })}
                {tag(if kind == HoldupKind::Failed { Tone::Bad } else { Tone::Wait }, words::holdup(kind))}
                <span class="end row">
                    <a class="open" href=format!("/agents?session={session_id}")>{status_line(session_id, String::new())}</a>
                    <time>{move || clock.age(&since)}</time>
                </span>
            </div>
            <div class="reason" class:has-keys=cursor.is_here>
                {is_a_call.then(|| view! { <p class="dim">{tool} {folder.map(|folder| format!(" in {folder}"))} " " {touches.into_iter().map(stand).collect_view()}</p> })}
                {parts.into_iter().map(|it| part(it, is_a_call)).collect_view()}
                {(offers(Choice::Deny) && !offers(Choice::Allow)).then(|| view! { <p class="notice">"Part of this call cannot be shown, so it cannot be allowed from here."</p> })}
                <div class="row">
                    <Show when=move || offers(Choice::Allow)>
                        <Button primary=true hint="A" attr:disabled=move || !seen.get() on:click=move |_| choose(Choice::Allow)>"Allow once"</Button>
                    </Show>
                    <Show when=move || offers(Choice::AllowForSession)>
                        <Button attr:disabled=move || !seen.get() on:click=move |_| choose(Choice::AllowForSession)>"Allow this command for the session"</Button>
                    </Show>
                    <Show when=move || offers(in_words) fallback=|| view! { <span class="dim">"Answer it in its terminal."</span> }>
                        <Button hint="R" on:click=move |_| writing.set(true)>{opens}</Button>
                    </Show>
                    <span class="grow"></span>
                    <Button quiet=true hint="E" on:click=move |_| choose(Choice::Dismiss)>"Dismiss"</Button>
                </div>
                <Show when=move || writing.get()>
                    <Ask key=format!("holdup.{session_id}") label action send=move |text| send(in_words, Some(text)) on_close=move || writing.set(false) />
                </Show>
                <Failure message=submission.error />
            </div>
        </article>
    }
}

fn stand(Touch { environment, kind, level, .. }: Touch) -> impl IntoView {
    tag(
        if kind == StandKind::Live { Tone::Bad } else { Tone::Plain },
        format!("{kind} stand “{environment}” · level {level}"),
    )
}

/// A call's arguments are never cut off or scrolled out of sight.
pub fn part(Part { name, text }: Part, is_code: bool) -> AnyView {
    let tone = match name.as_str() {
        _ if !is_code => return view! { <p class="last-words" tabindex="0">{text}</p> }.into_any(),
        "old_string" => Some(Tone::Bad),
        "new_string" | "content" => Some(Tone::Ok),
        "command" => None,
        _ if !text.contains('\n') => {
            return view! { <p class="argument"><span class="key">{name}</span> " " {text}</p> }.into_any();
        }
        _ => None,
    };
    view! { <pre class="argument" title=name data-tone=tone.map(Tone::as_str)>{text}</pre> }.into_any()
}

#[component]
pub fn Allowances() -> impl IntoView {
    let (holdups, submission) = (expect_context::<Inbox>().holdups, Submission::new());
    let line = move |Allowance { id, session, command }| {
        let revoke = move |_| {
            let path = format!("/allowances/{id}");
            submission.run(async move { api::delete(&path).await }, move |left| holdups.set(left));
        };
        view! { <li>{status_line(session, String::new())} <code class="grow">{command}</code> <Button quiet=true on:click=revoke>"Revoke"</Button></li> }
    };
    view! {
        <section aria-label="Allowed for a session" hidden=move || holdups.read().allowances.is_empty()>
            <h2 class="group">"Allowed for a session"</h2>
            <ul class="history"><For each=move || holdups.get().allowances key=|it| it.id.clone() children=line /></ul>
            <Failure message=submission.error />
        </section>
    }
}
