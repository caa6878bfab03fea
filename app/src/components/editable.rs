//! A text value that is edited in place, and that loses nobody's text when two edits meet.

use std::rc::Rc;

use futures::{FutureExt, future::LocalBoxFuture};
use leptos::{html, prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use shared::{Markdown, Problem};
use web_sys::KeyboardEvent;

use super::{button::Button, form::Failure, keys, prose::prose};
use crate::state::{draft::draft, toasts::Toasts};

pub enum NotSaved {
    /// Someone else changed the value first, and it now shows theirs.
    ChangedMeanwhile,
    Refused(String),
}

impl From<Problem> for NotSaved {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem.message)
    }
}

/// What the owner has typed, and the value that they started from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Typed {
    pub text: String,
    pub base: Option<String>,
}

/// Stores what was typed.
#[derive(Clone)]
pub struct Save(Rc<dyn Fn(Typed) -> LocalBoxFuture<'static, Result<(), NotSaved>>>);

impl Save {
    pub fn with<F: Future<Output = Result<(), NotSaved>> + 'static>(
        save: impl Fn(Typed) -> F + 'static,
    ) -> Self {
        Self(Rc::new(move |typed| save(typed).boxed_local()))
    }
}

#[derive(Clone, Copy)]
struct Editing {
    label: &'static str,
    value: Memo<Option<String>>,
    rendered: Option<Memo<Option<Markdown>>>,
    save: StoredValue<Save, LocalStorage>,
    /// Kept until the server has the text, so that nothing is lost if it refuses.
    typed: RwSignal<Option<Typed>>,
    saving: RwSignal<bool>,
    error: RwSignal<Option<String>>,
    /// The owner just acted here, so the focus should follow to whatever is shown next.
    has_focus: StoredValue<bool>,
    toasts: Toasts,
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
        let Some(typed) = self.typed.get_untracked() else { return };
        if typed.text.trim() == typed.base.as_deref().unwrap_or_default() {
            return self.discard();
        }
        if untrack(|| self.is_outdated()) {
            return;
        }
        self.has_focus.set_value(true);
        self.saving.set(true);
        self.error.set(None);
        let saving = (self.save.read_value().0)(typed);
        spawn_local(async move {
            let saved = saving.await;
            let has_closed = self.saving.try_set(false).is_some();
            match saved {
                Ok(()) => self.typed.set(None),
                Err(NotSaved::Refused(why)) if has_closed => {
                    self.toasts.fail(format!("{} was not saved. {why}", self.label))
                }
                Err(NotSaved::Refused(why)) => self.error.set(Some(why)),
                Err(NotSaved::ChangedMeanwhile) if has_closed => {
                    self.toasts.fail(format!(
                        "{} was changed meanwhile. Your text is kept in its editor.",
                        self.label
                    ));
                }
                Err(NotSaved::ChangedMeanwhile) => {}
            }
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
}

#[component]
pub fn Editable(
    /// The API path of what the value belongs to, which with `name` names its draft.
    path: String,
    name: &'static str,
    label: &'static str,
    value: Memo<Option<String>>,
    /// For a value that is markdown.
    #[prop(optional_no_strip)]
    rendered: Option<Memo<Option<Markdown>>>,
    save: Save,
) -> impl IntoView {
    let editing = Editing {
        label,
        value,
        rendered,
        save: StoredValue::new_local(save),
        typed: draft(format!("{path}/{name}")),
        saving: RwSignal::new(false),
        error: RwSignal::new(None),
        has_focus: StoredValue::new(false),
        toasts: expect_context(),
    };
    view! {
        <div class="editable" data-field=name>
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
    let Editing { label, value, rendered, .. } = editing;
    let markdown = move || rendered.and_then(|rendered| rendered.get());
    let has_prose = move || markdown().is_some();
    let text =
        move || if has_prose() { "Edit".into() } else { value.get().unwrap_or_else(|| "Add…".into()) };
    view! {
        {move || markdown().map(prose)}
        <button
            type="button"
            class="value"
            class:unset=move || value.read().is_none()
            class:beside-prose=has_prose
            title=format!("Edit {}", label.to_lowercase())
            node_ref=editing.focus_on()
            on:click=move |_| editing.open()
        >
            {text}
        </button>
    }
}

#[component]
fn Editor(editing: Editing) -> impl IntoView {
    let is_markdown = editing.rendered.is_some();
    let on_key = move |event: KeyboardEvent| {
        if keys::is_submit(&event, !is_markdown) {
            event.prevent_default();
            editing.save();
        } else if event.key() == "Escape" && !keys::is_composing(&event) {
            // Or a dialog around it would close as well.
            event.prevent_default();
            editing.discard();
        }
    };
    let on_input = move |event| {
        editing
            .typed
            .update(|typed| typed.iter_mut().for_each(|typed| typed.text = event_target_value(&event)));
    };
    let save_hint = if is_markdown { "Ctrl ↵" } else { "↵" };

    view! {
        <textarea
            class:tall=is_markdown
            rows="1"
            aria-label=editing.label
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
