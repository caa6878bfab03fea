//! The Overview tab: every field, and the session that works on the task.

use leptos::{prelude::*, task::spawn_local};
use shared::{BindSession, Card, Field, Written};

use super::editor::Editable;
use crate::{
    api,
    components::{
        button::Button,
        dialog::Dialog,
        form::{Form, Input, Submission},
        tag::{Tone, tag},
    },
    state::{task::OpenTask, toasts::Toasts},
};

#[component]
pub fn Overview(task: OpenTask) -> impl IntoView {
    let row = move |field: Field| {
        view! {
            <dt>{field.spec().label}</dt>
            <dd>
                <Editable task field />
                {(field == Field::NextStep).then(|| view! { <Stale task /> })}
            </dd>
        }
    };
    let section =
        move |field: Field| view! { <section><h3>{field.spec().label}</h3><Editable task field /></section> };
    let logged = task.select(|task| task.card.tracker_logged);

    view! {
        <dl class="fields">
            {[Field::NextStep, Field::WaitingOn, Field::StageNote].map(row)}
            <dt>"Session"</dt>
            <dd><Session task /></dd>
        </dl>
        {[Field::Description, Field::Progress].map(section)}
        <h3>"Details"</h3>
        <dl class="fields">
            {[Field::Branch, Field::DocPath, Field::Priority, Field::TrackerName, Field::TrackerRef, Field::TrackerUrl].map(row)}
            <dt><label for="work-logged">{Field::TrackerLogged.spec().label}</label></dt>
            <dd>
                <input
                    id="work-logged"
                    type="checkbox"
                    prop:checked=logged
                    on:change=move |event| task.pick(Field::TrackerLogged, event_target_checked(&event).to_string())
                />
            </dd>
        </dl>
    }
}

#[component]
fn Stale(task: OpenTask) -> impl IntoView {
    let stale = task.select(|task| task.card.next_step.clone().filter(|_| task.card.next_step_stale));
    move || {
        stale.get().map(|step| view! {
            <span class="stale-mark" title="Written before the task's last move">{tag(Tone::Plain, "stale")}</span>
            <Button quiet=true on:click=move |_| task.pick(Field::NextStep, step.clone())>"Still current"</Button>
        })
    }
}

#[component]
fn Session(task: OpenTask) -> impl IntoView {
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
                <span class="plain-value" title=session.desktop_id>{session.name}</span>
                <Button quiet=true on:click=unbind>"Unbind"</Button>
            }.into_any(),
            None => view! { <button type="button" class="value unset" on:click=move |_| binding.set(true)>"Bind…"</button> }.into_any(),
        }}
        <Dialog open=binding title="Bind a session"><BindForm task open=binding /></Dialog>
    }
}

#[component]
fn BindForm(task: OpenTask, open: RwSignal<bool>) -> impl IntoView {
    let (name, submission) = (RwSignal::new(String::new()), Submission::default());
    let bind = move || {
        let (path, target) =
            (task.path("/session"), BindSession { session: name.get_untracked(), session_title: None });
        submission
            .run(async move { api::put(&path, &target).await }, move |_: Written<Card>| open.set(false));
    };
    view! {
        <Form submission action="Bind" on_submit=bind on_cancel=move || open.set(false)>
            <Input label="The session's name, or its desktop id" value=name />
        </Form>
    }
}
