//! Everything that needs the owner, across projects.

use leptos::{prelude::*, task::spawn_local};
use leptos_router::hooks::use_query_map;
use shared::{Card, TaskId};

use crate::{
    api,
    components::{
        button::Button,
        digest::SinceYouLooked,
        handoff::{HandoffRow, panel::handoff_panel},
        inbox::{Allowances, HoldupRow, Row},
        keys::{NEXT_AND_PREVIOUS, let_go, shortcut_when},
        loaded::Loaded,
        page::{Empty, Header},
        panel::has_panel,
        proposal::ProposalCard,
        reveal::Reveal,
        session::row::SessionRow,
        task::task_panel,
        words,
    },
    state::{
        inbox::{Inbox, Listed, RowId},
        toasts::Toasts,
    },
};

#[component]
pub fn InboxPage() -> impl IntoView {
    let (inbox, query) = (expect_context::<Inbox>(), use_query_map());
    let open_task = Memo::new(move |_| query.read().get("task").map(|key| key.to_ascii_lowercase()));
    let (selected, writing) = (RwSignal::new(None::<RowId>), RwSignal::new(None::<TaskId>));
    // A row in which the owner is writing stays where it is, even if it was settled meanwhile.
    let due = Memo::new(move |before: Option<&Vec<RowId>>| {
        let mut due: Vec<_> = inbox.rows.get().into_iter().map(|(row, _)| row).collect();
        if let Some((place, task)) = before
            .into_iter()
            .flatten()
            .enumerate()
            .find(|(_, task)| Some(*task) == writing.get().map(RowId::Task).as_ref())
        {
            due.retain(|other| other != task);
            due.insert(place.min(due.len()), task.clone());
        }
        due
    });

    // The selection stays with its task as rows come and go, and passes to the next when that leaves.
    Effect::new(move |place: Option<usize>| {
        // Rows that load before the tasks must not take it from those above them.
        let (due, now) = (if inbox.remote.is_done() { due.get() } else { Vec::new() }, selected.get());
        let place = due
            .iter()
            .position(|task| Some(task) == now.as_ref())
            .or(place)
            .unwrap_or(0)
            .min(due.len().saturating_sub(1));
        if now != due.get(place).cloned() {
            selected.set(due.get(place).cloned());
        }
        place
    });
    for (key, by) in NEXT_AND_PREVIOUS {
        shortcut_when(
            key,
            move || !has_panel(&query.read_untracked()),
            move || {
                let due = due.read_untracked();
                let place = due.iter().position(|task| Some(task) == selected.get_untracked().as_ref());
                if let Some(next) = place.and_then(|place| due.get(place.checked_add_signed(by)?)) {
                    let_go();
                    selected.set(Some(next.clone()));
                }
            },
        );
    }
    // One list, so that a row keeps what was typed in it when it changes its group.
    let row = move |id: RowId| {
        let row = untrack(|| match &id {
            RowId::Task(task) => {
                inbox.entry(*task).map(|first| view! { <Row first selected writing /> }.into_any())
            }
            RowId::Holdup(id) => {
                inbox.holdup(id).map(|holdup| view! { <HoldupRow holdup selected /> }.into_any())
            }
            &RowId::Proposal(id) => Some(view! { <ProposalCard id selected /> }.into_any()),
        });
        let heading = Memo::new(move |_| heading_above(&inbox.rows.read(), &id));
        view! { {move || heading.get().map(|title| view! { <h2 class="group">{title}</h2> })} {row} }
    };

    let reveal = Reveal::new();
    let handoff_row =
        move |id| inbox.handoffs.follow(id).map(|handoff| view! { <HandoffRow handoff page="/inbox" /> });

    view! {
        <Header title="Inbox"><span class="dim one-line aside">"Agents that are held up come first."</span></Header>
        <div class="sheet inbox" on:scroll=move |event| reveal.scrolled(&event, due.read().len())>
            <SinceYouLooked />
            <Loaded remote=inbox.remote>
                <For each=move || reveal.of(&due.read()).to_vec() key=Clone::clone children=row />
                {reveal.button(move || due.read().len())}
                <h2 class="group" hidden=move || inbox.sessions.read().is_empty()>"Replies from sessions"</h2>
                <For each=move || inbox.sessions.get() key=|id| *id let:id><SessionRow id /></For>
                <h2 class="group" hidden=move || inbox.handoffs.ids().is_empty()>"Handoffs"</h2>
                <For each=move || inbox.handoffs.ids() key=Clone::clone children=handoff_row />
                <Show when=move || inbox.count() == 0 && due.read().is_empty()>
                    <Empty title="Nothing needs you">
                        "Permissions, questions, plans, reviews and replies will show up here. "
                        <a href="/settings/browser">"Notifications"</a> " can tell you of them while this tab is hidden."
                    </Empty>
                </Show>
                <Snoozed />
                <Allowances />
            </Loaded>
        </div>
        {move || open_task.get().map(|key| task_panel("/inbox".into(), format!("[data-row='{key}'] .open"), key))}
        {handoff_panel("/inbox")}
    }
}

fn heading_above(rows: &[(RowId, bool)], id: &RowId) -> Option<&'static str> {
    let held_up = rows.iter().find(|(row, _)| row == id)?.1;
    let is_first = rows.iter().find(|(_, other)| *other == held_up)?.0 == *id;
    is_first.then_some(if held_up { "An agent is held up" } else { "Ready for you" })
}

#[component]
fn Snoozed() -> impl IntoView {
    let (inbox, toasts) = (expect_context::<Inbox>(), expect_context::<Toasts>());
    let snoozed = Memo::new(move |_| {
        let of_row = |row: &Listed| {
            let card = inbox.entry(row.task)?.card;
            let reasons = card.reasons().map(|(reason, _)| reason).filter(|reason| !row.due.contains(reason));
            Some(reasons.map(|reason| (card.key.clone(), card.title.clone(), reason)).collect::<Vec<_>>())
        };
        inbox.listed.read().iter().filter_map(of_row).flatten().collect::<Vec<_>>()
    });
    let line = move |(key, title, reason): (shared::TaskKey, String, shared::Reason)| {
        let path = format!("/tasks/{key}/muted/{reason}");
        let restore = move |_| {
            let path = path.clone();
            spawn_local(async move { _ = toasts.report::<Card>(api::delete(&path).await) });
        };
        view! {
            <li>
                <span class="key">{key.0}</span>
                <b>{title}</b>
                <span class="grow">{words::reason(reason)}</span>
                <Button quiet=true on:click=restore>"Bring back"</Button>
            </li>
        }
    };
    view! {
        <section aria-label="Snoozed" hidden=move || snoozed.read().is_empty()>
            <h2 class="group">"Snoozed"</h2>
            <ul class="history">{move || snoozed.get().into_iter().map(line).collect_view()}</ul>
        </section>
    }
}
