//! A text field of the open task, edited in place.

use leptos::{html, prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use shared::{Field, FieldKind};
use web_sys::KeyboardEvent;

use crate::{
    components::{button::Button, form::Failure, keys, prose::prose},
    state::{
        draft::draft,
        task::{NotSaved, OpenTask},
    },
};

/// What the owner has typed, and the value that they started from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Typed {
    text: String,
    base: Option<String>,
}

#[derive(Clone, Copy)]
struct Editing {
    task: OpenTask,
    field: Field,
    value: Memo<Option<String>>,
    /// Kept until the server has the text, so that nothing is lost if it refuses.
    typed: RwSignal<Option<Typed>>,
    saving: RwSignal<bool>,
    error: RwSignal<Option<String>>,
    /// The owner just acted here, so the focus should follow to whatever is shown next.
    has_focus: StoredValue<bool>,
}

impl Editing {
    fn open(self) {
        let base = self.value.get_untracked();
        self.has_focus.set_value(true);
        self.typed.set(Some(Typed { text: base.clone().unwrap_or_default(), base }));
    }

    fn discard(self) {
        self.has_focus.set_value(true);
        self.typed.set(None);
        self.error.set(None);
    }

    fn is_outdated(self) -> bool {
        self.typed.read().as_ref().is_some_and(|typed| typed.base != *self.value.read())
    }

    fn overwrite(self) {
        self.typed.update(|typed| typed.iter_mut().for_each(|typed| typed.base = self.value.get_untracked()));
        self.save();
    }

    fn save(self) {
        let Some(Typed { text, base }) = self.typed.get_untracked() else { return };
        if text.trim() == base.as_deref().unwrap_or_default() {
            return self.discard();
        }
        if untrack(|| self.is_outdated()) {
            return;
        }
        self.has_focus.set_value(true);
        self.saving.set(true);
        spawn_local(async move {
            let saved = self.task.save(self.field, text, base).await;
            self.error.try_set(match saved {
                Ok(()) => {
                    self.typed.try_set(None);
                    None
                }
                Err(NotSaved::ChangedMeanwhile) => None,
                Err(NotSaved::Refused(message)) => Some(message),
            });
            self.saving.try_set(false);
        });
    }

    /// A reference that takes the focus when its element appears, if the owner just acted here.
    fn focus_on<E: html::ElementType + 'static>(self) -> NodeRef<E>
    where
        E::Output: wasm_bindgen::JsCast + Clone + AsRef<web_sys::HtmlElement> + 'static,
    {
        let element = NodeRef::<E>::new();
        Effect::new(move || {
            let element: Option<E::Output> = element.get();
            if let Some(element) = element.filter(|_| std::mem::take(&mut *self.has_focus.write_value())) {
                _ = web_sys::HtmlElement::focus(element.as_ref());
            }
        });
        element
    }

    fn is_markdown(self) -> bool {
        matches!(self.field.spec().kind, FieldKind::Markdown(_))
    }
}

#[component]
pub fn Editable(task: OpenTask, field: Field) -> impl IntoView {
    let editing = Editing {
        task,
        field,
        value: task.select(move |task| task.value(field)),
        typed: draft(task.path(&format!("/{field}"))),
        saving: RwSignal::new(false),
        error: RwSignal::new(None),
        has_focus: StoredValue::new(false),
    };
    view! {
        <div class="editable" data-field=field.as_str()>
            <Show
                when=move || editing.typed.read().is_some() && !editing.saving.get()
                fallback=move || view! { <Shown editing /> }
            >
                <Editor editing />
            </Show>
        </div>
    }
}

#[component]
fn Shown(editing: Editing) -> impl IntoView {
    let Editing { task, field, value, .. } = editing;
    let edit = format!("Edit {}", field.spec().label.to_lowercase());
    let markdown = task.select(move |task| task.text(field).map(|text| text.body.clone()));
    let has_prose = move || markdown.read().is_some();
    let text =
        move || if has_prose() { "Edit".into() } else { value.get().unwrap_or_else(|| "Add…".into()) };
    view! {
        {move || markdown.get().map(prose)}
        <button
            type="button"
            class="value"
            class:unset=move || value.read().is_none()
            class:beside-prose=has_prose
            title=edit
            node_ref=editing.focus_on()
            on:click=move |_| editing.open()
        >
            {text}
        </button>
    }
}

#[component]
fn Editor(editing: Editing) -> impl IntoView {
    let on_key = move |event: KeyboardEvent| {
        if keys::is_submit(&event, !editing.is_markdown()) {
            event.prevent_default();
            editing.save();
        } else if event.key() == "Escape" && !keys::is_composing(&event) {
            editing.discard();
        }
    };
    let on_input = move |event| {
        editing
            .typed
            .update(|typed| typed.iter_mut().for_each(|typed| typed.text = event_target_value(&event)));
    };
    let save_hint = if editing.is_markdown() { "Ctrl ↵" } else { "↵" };

    view! {
        <textarea
            class:tall=editing.is_markdown()
            rows="1"
            aria-label=editing.field.spec().label
            node_ref=editing.focus_on()
            prop:value=editing.typed.get_untracked().map(|typed| typed.text).unwrap_or_default()
            on:input=on_input
            on:keydown=on_key
        ></textarea>
        <Failure message=editing.error />
        <Show
            when=move || editing.is_outdated()
            fallback=move || view! {
                <div class="actions">
                    <Button hint="Esc" on:click=move |_| editing.discard()>"Cancel"</Button>
                    <Button primary=true hint=save_hint on:click=move |_| editing.save()>"Save"</Button>
                </div>
            }
        >
            <Conflict editing />
        </Show>
    }
}

#[component]
fn Conflict(editing: Editing) -> impl IntoView {
    let or_empty = |value: Option<String>| value.unwrap_or_else(|| "(empty)".into());
    view! {
        <div class="conflict" role="alert">
            <b>"This changed while you were editing. Your text is not saved yet."</b>
            <dl>
                <dt>"It was"</dt>
                <dd>{move || or_empty(editing.typed.get().and_then(|typed| typed.base))}</dd>
                <dt>"It is now"</dt>
                <dd>{move || or_empty(editing.value.get())}</dd>
            </dl>
            <div class="actions">
                <Button on:click=move |_| editing.discard()>"Keep theirs"</Button>
                <Button primary=true on:click=move |_| editing.overwrite()>"Save mine"</Button>
            </div>
        </div>
    }
}
