//! The form for one access entry.

use leptos::prelude::*;
use shared::{Access, AccessKind, AccessValue, StandChange, StandView};

use super::Stands;
use crate::components::{
    button::Button,
    form::{Checkbox, Form, Select, Submission},
    words,
};

#[derive(Clone, Copy)]
struct Field {
    name: RwSignal<String>,
    text: RwSignal<String>,
    is_secret: RwSignal<bool>,
}

impl Field {
    fn new(name: &str, value: Option<&AccessValue>) -> Self {
        Self {
            name: RwSignal::new(name.into()),
            text: RwSignal::new(value.and_then(AccessValue::text).unwrap_or_default().into()),
            is_secret: RwSignal::new(value.is_some_and(|value| value.text().is_none())),
        }
    }

    /// A test secret that is left empty keeps its value.
    fn read(self) -> Option<(String, AccessValue)> {
        let (name, text) = (self.name.get_untracked(), self.text.get_untracked());
        match self.is_secret.get_untracked() {
            true => Some((
                name,
                AccessValue::TestSecret { value: Some(text).filter(|it| !it.is_empty()), test: true },
            )),
            false => (!text.is_empty()).then_some((name, AccessValue::Text(text))),
        }
    }
}

fn example(kind: AccessKind, field: &str) -> &'static str {
    match (kind, field) {
        (_, "alias" | "context") => "acme-live",
        (_, "host") => "db.example.com",
        (_, "key_path_ref") => "~/.ssh/acme_live",
        (_, "password_ref") => "$DB_PASSWORD or vault://kv/acme/db",
        (_, "repo") => "github.com/acme/gitops",
        (_, "url") => "https://logs.example.com",
        (AccessKind::Other, _) => "value",
        _ => "",
    }
}

#[component]
pub fn AccessForm(
    stands: Stands,
    stand: StandView,
    entry: Option<Access>,
    open: RwSignal<bool>,
) -> impl IntoView {
    let (id, kind) = (
        entry.as_ref().and_then(|it| it.id),
        RwSignal::new(entry.as_ref().map_or(AccessKind::Ssh, |it| it.kind)),
    );
    let (held, owner) =
        (entry.map(|entry| entry.fields).unwrap_or_default(), Owner::current().unwrap_or_default());
    let field = StoredValue::new(move |name: &str, value: Option<&AccessValue>| {
        owner.with(|| Field::new(name, value))
    });
    let fields_of = move |kind: AccessKind| -> Vec<Field> {
        let field = field.read_value();
        match kind.fields() {
            [] => {
                held.iter().map(|(name, value)| field(name, Some(value))).chain([field("", None)]).collect()
            }
            names => names.iter().map(|name| field(name, held.get(*name))).collect(),
        }
    };
    let (fields, submission) = (RwSignal::new(fields_of(kind.get_untracked())), Submission::new());
    let pick = move |choice: String| {
        kind.set(AccessKind::parse(&choice).unwrap_or(AccessKind::Other));
        fields.set(fields_of(kind.get_untracked()));
    };

    let (name, takes_secrets) = (StoredValue::new(stand.stand.name), stand.takes_test_secrets);
    let send = move |change| {
        submission.run(stands.save(Some(name.get_value()), change), move |()| _ = open.try_set(false))
    };
    let save = move || {
        let fields = fields.get_untracked().into_iter().filter_map(Field::read).collect();
        send(StandChange {
            access: vec![Access { id, kind: kind.get_untracked(), fields }],
            ..StandChange::default()
        });
    };
    let row = move |Field { name, text, is_secret }| {
        let (label, is_free) = (name.get_untracked(), kind.get_untracked() == AccessKind::Other);
        let example = example(kind.get_untracked(), &label);
        view! {
            <div class="access-field">
                {if is_free {
                    view! { <input aria-label="Field name" placeholder="app, project, profile…" bind:value=name /> }.into_any()
                } else {
                    view! { <span class="dim">{label}</span> }.into_any()
                }}
                <input
                    aria-label=move || Some(name.get()).filter(|name| !name.is_empty()).unwrap_or("Value".into())
                    type=move || if is_secret.get() { "password" } else { "text" }
                    placeholder=move || if is_secret.get() { "Empty keeps what is stored" } else { example }
                    autocomplete="off"
                    bind:value=text
                />
                {(takes_secrets || is_secret.get_untracked()).then(|| view! { <Checkbox label="Test secret" value=is_secret /> })}
            </div>
        }
    };

    view! {
        <Form submission action="Save access" on_submit=save on_cancel=move || open.set(false)>
            <div><Select label="Kind of access" choices=words::choices(AccessKind::ALL) value=Signal::derive(move || kind.get().to_string()) on_pick=pick /></div>
            <For each=move || fields.get() key=|field| field.name children=row />
            <p class="dim">"Write references, never secrets: a key file's path, a variable's name or a vault path."</p>
            <div class="row">
                <Show when=move || kind.get() == AccessKind::Other>
                    <Button on:click=move |_| fields.write().push(field.read_value()("", None))>"Add a field"</Button>
                </Show>
                {id.map(|id| view! {
                    <Button on:click=move |_| send(StandChange { remove_access: vec![id], ..StandChange::default() })>"Remove this entry"</Button>
                })}
            </div>
        </Form>
    }
}
