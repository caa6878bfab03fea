//! Giving the open task to an idle session, or to a new one.

use leptos::prelude::*;
use shared::{Assign as To, Card, Link, Session, SessionId, StartCommand, Status, Written};

use crate::{
    api,
    components::{
        button::Button,
        copy::command,
        dialog::Dialog,
        form::{Failure, Submission},
        session::status::status_line,
    },
    state::{sessions::Sessions, task::OpenTask},
};

#[component]
pub fn Assign(task: OpenTask) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <Button on:click=move |_| open.set(true)>"Assign"</Button>
        <Dialog open title="Assign"><Choices task open /></Dialog>
    }
}

#[component]
fn Choices(task: OpenTask, open: RwSignal<bool>) -> impl IntoView {
    let (sessions, submission) = (expect_context::<Sessions>(), Submission::new());
    let project = task.select(|task| task.card.project.clone());
    let is_free = move |it: &Session| {
        let is_idle = it.status == Some(Status::Idle) || it.is_live() && it.presence.listening;
        is_idle
            && it.link != Some(Link::Guessed)
            && it.project.as_ref().is_none_or(|own| *own == project.get_untracked())
    };
    let choice = move |session: SessionId| {
        let assign = move |_| {
            let path = task.path("/assign");
            submission
                .run(async move { api::post(&path, &To { session }).await }, move |_: Written<Card>| {
                    _ = open.try_set(false)
                });
        };
        let busy_with = move || {
            sessions.get(session).read().as_ref()?.tasks.first().map(|task| format!("has {}", task.key))
        };
        view! { <button type="button" on:click=assign>{status_line(session, String::new())} <span class="key">{busy_with}</span></button> }
    };
    let (commands, _) = task.load_part::<Vec<StartCommand>>("/start-commands");
    view! {
        <div class="stack">
            <p class="dim">"An idle session is bound to the task, and woken with its brief."</p>
            <div class="choices"><For each=move || sessions.ids(is_free) key=|id| *id children=choice /></div>
            <p hidden=move || !sessions.ids(is_free).is_empty()>"No session of this project is idle."</p>
            <Failure message=submission.error />
            <p class="dim">"Or start a new one in a terminal:"</p>
            {move || commands.get().into_iter().map(|it| command(it.command)).collect_view()}
        </div>
        <div class="actions"><Button on:click=move |_| open.set(false)>"Close"</Button></div>
    }
}
