//! The session that works on the open task, and choosing another.

use leptos::{prelude::*, task::spawn_local};
use shared::{BindSession, Card, Session, SessionId, Written};

use crate::{
    api,
    components::{
        button::Button,
        dialog::Dialog,
        form::{Form, Input, Submission},
        session::status::status_line,
    },
    state::{sessions::Sessions, task::OpenTask, toasts::Toasts},
};

#[component]
pub fn BoundSession(task: OpenTask) -> impl IntoView {
    let toasts = expect_context::<Toasts>();
    let session = task.select(|task| task.card.session.clone());
    let binding = RwSignal::new(false);
    let unbind = move |_| {
        let path = task.path("/session");
        spawn_local(async move { _ = toasts.report::<Card>(api::delete(&path).await) });
    };
    view! {
        {move || match session.get() {
            Some(session) => view! {
                <a class="plain-value" href=format!("/agents?session={}", session.id) title=session.desktop_id>
                    {status_line(session.id, session.name)}
                </a>
                <Button quiet=true on:click=move |_| binding.set(true)>"Rebind…"</Button>
                <Button quiet=true on:click=unbind>"Unbind"</Button>
            }.into_any(),
            None => view! {
                <button type="button" class="value unset" on:click=move |_| binding.set(true)>"Bind…"</button>
            }.into_any(),
        }}
        <Dialog open=binding title="Bind a session"><BindForm task open=binding /></Dialog>
    }
}

#[component]
fn BindForm(task: OpenTask, open: RwSignal<bool>) -> impl IntoView {
    let (name, submission) = (RwSignal::new(String::new()), Submission::new());
    let close = move |_: Written<Card>| _ = open.try_set(false);
    let bind_by_name = move || {
        let (path, target) =
            (task.path("/session"), BindSession { session: name.get_untracked(), session_title: None });
        submission.run(async move { api::put(&path, &target).await }, close);
    };
    let choice = move |id: SessionId| {
        let bind = move |_| {
            let path = format!("/sessions/{id}{}", task.path(""));
            submission.run(async move { api::put(&path, &()).await }, close);
        };
        view! { <button type="button" on:click=bind>{status_line(id, String::new())}</button> }
    };
    let sessions = expect_context::<Sessions>();
    view! {
        <Form submission action="Bind" on_submit=bind_by_name on_cancel=move || open.set(false)>
            <div class="choices"><For each=move || sessions.ids(Session::is_live) key=|id| *id children=choice /></div>
            <Input label="Another session's name, or its desktop id" value=name />
        </Form>
    }
}
