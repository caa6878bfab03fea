//! The form that adds a stand or edits one.

use leptos::prelude::*;
use shared::{Stand, StandChange, StandKind};

use super::Stands;
use crate::components::{
    button::Button,
    form::{Checkbox, Form, Input, Select, Submission},
    words,
};
use crate::state::draft::draft;

#[component]
pub fn StandForm(stands: Stands, stand: Option<Stand>, open: RwSignal<bool>) -> impl IntoView {
    let old_name = StoredValue::new(stand.as_ref().map(|stand| stand.name.clone()));
    let old = StoredValue::new(stand.unwrap_or(Stand { sign_in_allowed: true, ..Stand::default() }));
    let Stand { name, kind, base_url, notes, sign_in_allowed, login_state_path, .. } = old.get_value();
    let texts = [Some(name), base_url, login_state_path, notes].map(Option::unwrap_or_default);
    let typed = draft::<Option<[String; 4]>>(format!(
        "stand.{}.{}",
        location().pathname().unwrap_or_default(),
        texts[0]
    ));
    let fields @ [name, base_url, login_state_path, notes] =
        typed.get_untracked().unwrap_or_else(|| texts.clone()).map(RwSignal::new);
    let saved = texts.clone();
    Effect::new(move || typed.set(Some(fields.map(|field| field.get())).filter(|now| *now != saved)));
    let (kind, sign_in, submission) =
        (RwSignal::new(kind), RwSignal::new(sign_in_allowed), Submission::new());
    let close = move |()| {
        typed.set(None);
        open.try_set(false);
    };

    // Only what was edited is sent, so that a proposal accepted meanwhile is not undone.
    let save = move || {
        let [name, base_url, login_state_path, notes] =
            std::array::from_fn(|at| Some(fields[at].get_untracked()).filter(|text| *text != texts[at]));
        let change = StandChange {
            name,
            kind: Some(kind.get_untracked())
                .filter(|kind| old_name.read_value().is_none() || *kind != old.read_value().kind),
            base_url,
            login_state_path,
            notes,
            sign_in_allowed: Some(sign_in.get_untracked()).filter(|it| *it != sign_in_allowed),
            ..StandChange::default()
        };
        submission.run(stands.save(old_name.get_value(), change), close);
    };
    let deleting = RwSignal::new(false);
    let delete = move |_| match old_name.get_value() {
        Some(name) if deleting.get_untracked() => submission.run(stands.delete(name), close),
        _ => deleting.set(true),
    };

    view! {
        <Form submission action="Save stand" on_submit=save on_cancel=move || close(())>
            <Input label="Name" value=name placeholder="live" />
            <label class="labelled">
                <span>"Kind"</span>
                <Select
                    label="Kind"
                    choices=words::choices(StandKind::ALL)
                    value=Signal::derive(move || kind.get().to_string())
                    on_pick=move |choice: String| kind.set(StandKind::parse(&choice).unwrap_or_default())
                />
            </label>
            <Input label="Base URL" value=base_url placeholder="https://shop.example.com" />
            <Show when=move || kind.get() != StandKind::Live>
                <Checkbox label="Agents may sign in" value=sign_in />
                <Input label="Path of a saved login state" value=login_state_path placeholder="~/.auth/shop.json" />
            </Show>
            <Input label="Notes for agents" value=notes multiline=true />
            <Show when=move || old_name.read_value().is_some()>
                <div><Button on:click=delete>{move || if deleting.get() { "Delete it, with its access entries" } else { "Delete stand…" }}</Button></div>
            </Show>
        </Form>
    }
}
