//! One session in full: its name, its tasks, and the owner's thread with it.

use leptos::{prelude::*, task::spawn_local};
use shared::{Card, LiveEvent, Page, RenameSession, Session, SessionId, Status, Written};

use super::{row::settled, status::status_line};
use crate::{
    api,
    components::{
        button::Button,
        conversation::Conversation,
        copy::command,
        dialog::Dialog,
        editable::{Editable, Save, Typed},
        loaded::Loaded,
        page::Empty,
        panel::CloseButton,
    },
    state::{remote::Remote, sessions::Sessions, toasts::Toasts},
};

#[component]
pub fn SessionView(id: SessionId) -> impl IntoView {
    let (sessions, session) = (expect_context::<Sessions>(), settled(id));
    let path = format!("/sessions/{id}");
    let name = Memo::new(move |_| session.get().map(|session| session.name));
    let rename = Save::with(move |Typed { text, .. }| async move {
        let renamed: Written<Session> =
            api::patch(&format!("/sessions/{id}"), &RenameSession { name: text }).await?;
        sessions.put(renamed.value);
        Ok(())
    });
    let concerns = move |update: &LiveEvent| {
        update.event.task.is_none() && update.event.change.sessions().any(|it| it == id)
    };
    let binding = RwSignal::new(false);

    view! {
        <div class="task">
            <div class="top">
                <span class="grow dim">{status_line(id, String::new())}</span>
                <CloseButton />
            </div>
            <h2><Editable path=path.clone() name="name" label="Name" value=name save=rename /></h2>
            <div class="tab">{move || session.get().map(|session| view! { <Facts session binding /> })}</div>
            <Conversation path concerns recipient=sessions.get(id) />
            <Dialog open=binding title="Bind a task">
                {session.get_untracked().map(|session| view! { <TaskPicker session open=binding /> })}
            </Dialog>
        </div>
    }
}

#[component]
fn Facts(session: Session, binding: RwSignal<bool>) -> impl IntoView {
    let (id, toasts) = (session.id, expect_context::<Toasts>());
    let facts = [
        ("Client", session.client.map(|client| client.label().to_owned())),
        ("Project", session.project.map(|slug| slug.0)),
        ("Repository", session.repo),
        ("Branch", session.branch),
        ("tmux pane", session.tmux_pane),
    ];
    let fact = |(label, value): (&'static str, Option<String>)| {
        value.map(|value| view! { <dt>{label}</dt><dd><span class="plain-value">{value}</span></dd> })
    };
    let tasks = session.tasks.into_iter().map(|task| {
        let path = format!("/tasks/{}/session", task.key);
        let unbind = move |_| {
            let path = path.clone();
            spawn_local(async move { _ = toasts.report::<Card>(api::delete(&path).await) });
        };
        view! {
            <li>
                <a class="grow" href=format!("/t/{}", task.key)><span class="key">{task.key.0.clone()}</span>" "<b>{task.title}</b></a>
                <Button quiet=true on:click=unbind>"Unbind"</Button>
            </li>
        }
    });
    let end = move |_| {
        spawn_local(async move {
            _ = toasts.report::<Session>(api::post(&format!("/sessions/{id}/end"), &()).await)
        })
    };
    // The end of a watched one is noticed without help.
    let may_be_gone = session.hook_id.is_some() && !session.watched && session.status != Some(Status::Ended);

    view! {
        <dl class="fields">{facts.map(fact)}</dl>
        {session.resume_command.map(|text| view! { <h3>"Resume it"</h3> {command(text)} })}
        <h3>"Tasks"</h3>
        <ul class="history">{tasks.collect_view()}</ul>
        <div class="row">
            <Button on:click=move |_| binding.set(true)>"Bind a task…"</Button>
            {may_be_gone.then(|| view! { <Button quiet=true on:click=end>"Mark as ended"</Button> })}
        </div>
    }
}

#[component]
fn TaskPicker(session: Session, open: RwSignal<bool>) -> impl IntoView {
    let (id, toasts) = (session.id, expect_context::<Toasts>());
    let (cards, filter) = (RwSignal::new(Vec::<Card>::new()), RwSignal::new(String::new()));
    let of_project = session.project.map(|slug| format!("&project={slug}")).unwrap_or_default();
    let remote = Remote::new(
        format!("/tasks?limit=500{of_project}"),
        move |page: Page<Card>| cards.set(page.items),
        |_| {},
    );

    let matching = move || {
        let filter = filter.read().to_lowercase();
        let fits = |card: &&Card| card.key.0.contains(&filter) || card.title.to_lowercase().contains(&filter);
        cards
            .read()
            .iter()
            .filter(|card| card.session.as_ref().is_none_or(|it| it.id != id))
            .filter(fits)
            .cloned()
            .collect::<Vec<_>>()
    };
    let choice = move |card: Card| {
        let path = format!("/sessions/{id}/tasks/{}", card.key);
        let bind = move |_| {
            let path = path.clone();
            open.set(false);
            spawn_local(async move { _ = toasts.report::<Card>(api::put(&path, &()).await) });
        };
        view! {
            <button type="button" on:click=bind>
                <span class="key">{card.key.0}</span>
                <span class="grow one-line">{card.title}</span>
                {card.session.map(|other| view! { <span class="dim">"now " {other.name}</span> })}
            </button>
        }
    };
    view! {
        <div class="form">
            <input aria-label="Filter" placeholder="Filter by key or title" bind:value=filter />
            <Loaded remote>
                <div class="choices"><For each=matching key=|card| card.id children=choice /></div>
                <Show when=move || matching().is_empty()>
                    <Empty title="No task to bind">"Create one on the project's board, or change the filter."</Empty>
                </Show>
            </Loaded>
        </div>
    }
}
