//! Everything that needs the owner, across projects.

use leptos::{prelude::*, task::spawn_local};
use leptos_router::hooks::use_query_map;
use shared::{Card, TaskId};

use crate::{
    api,
    components::{
        button::Button,
        handoff::{HandoffRow, panel::handoff_panel},
        inbox::Row,
        keys::{let_go, shortcut_when},
        loaded::Loaded,
        page::{Empty, Header},
        panel::has_panel,
        proposal::Proposals,
        session::row::SessionRow,
        task::task_panel,
        words,
    },
    state::{
        inbox::{Inbox, Listed},
        toasts::Toasts,
    },
};

#[component]
pub fn InboxPage() -> impl IntoView {
    let (inbox, query) = (expect_context::<Inbox>(), use_query_map());
    let open_task = Memo::new(move |_| query.read().get("task").map(|key| key.to_ascii_lowercase()));
    let (selected, writing) = (RwSignal::new(None::<TaskId>), RwSignal::new(None::<TaskId>));
    // A row in which the owner is writing stays where it is, even if it was settled meanwhile.
    let due = Memo::new(move |before: Option<&Vec<TaskId>>| {
        let mut due = inbox.due();
        if let Some((place, task)) =
            before.into_iter().flatten().enumerate().find(|(_, task)| Some(**task) == writing.get())
        {
            due.retain(|other| other != task);
            due.insert(place.min(due.len()), *task);
        }
        due
    });

    // The selection stays with its task as rows come and go, and passes to the next when that leaves.
    Effect::new(move |place: Option<usize>| {
        let (due, now) = (due.get(), selected.get());
        let place = due
            .iter()
            .position(|task| Some(*task) == now)
            .or(place)
            .unwrap_or(0)
            .min(due.len().saturating_sub(1));
        if now != due.get(place).copied() {
            selected.set(due.get(place).copied());
        }
        place
    });
    for (key, by) in [("j", 1), ("ArrowDown", 1), ("k", -1), ("ArrowUp", -1)] {
        shortcut_when(
            key,
            move || !has_panel(&query.read_untracked()),
            move || {
                let due = due.read_untracked();
                let place = due.iter().position(|task| Some(*task) == selected.get_untracked());
                if let Some(next) = place.and_then(|place| due.get(place.checked_add_signed(by)?)) {
                    let_go();
                    selected.set(Some(*next));
                }
            },
        );
    }
    // One list, so that a row keeps what was typed in it when it changes its group.
    let row = move |task: TaskId| {
        let heading = Memo::new(move |_| heading_above(&inbox.listed.read(), task));
        let first = untrack(|| inbox.entry(task))?;
        Some(
            view! { {move || heading.get().map(|title| view! { <h2 class="group">{title}</h2> })} <Row first selected writing /> },
        )
    };

    let handoff_row =
        move |id| inbox.handoffs.follow(id).map(|handoff| view! { <HandoffRow handoff page="/inbox" /> });

    view! {
        <Header title="Inbox"><span class="dim one-line aside">"One row a task. Agents that are held up come first."</span></Header>
        <div class="sheet inbox">
            <Loaded remote=inbox.remote>
                <For each=move || due.get() key=|task| *task children=row />
                <h2 class="group" hidden=move || inbox.sessions.read().is_empty()>"Replies from sessions"</h2>
                <For each=move || inbox.sessions.get() key=|id| *id let:id><SessionRow id /></For>
                <h2 class="group" hidden=move || inbox.handoffs.ids().is_empty()>"Handoffs"</h2>
                <For each=move || inbox.handoffs.ids() key=Clone::clone children=handoff_row />
                <Proposals concerns=|_: &_| true />
                <Show when=move || inbox.count() == 0 && due.read().is_empty()>
                    <Empty title="Nothing needs you">
                        "Plans, reviews, replies and proposals will show up here. "
                        <a href="/settings/browser">"Notifications"</a> " can tell you of them while this tab is hidden."
                    </Empty>
                </Show>
                <Snoozed />
            </Loaded>
        </div>
        {move || open_task.get().map(|key| task_panel("/inbox".into(), format!("[data-row='{key}'] .open"), key))}
        {handoff_panel("/inbox")}
    }
}

fn heading_above(listed: &[Listed], task: TaskId) -> Option<&'static str> {
    let mut due = listed.iter().filter(|row| !row.due.is_empty());
    let held_up = due.clone().find(|row| row.task == task)?.held_up;
    let is_first = due.find(|row| row.held_up == held_up)?.task == task;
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
