//! Forms and their controls.

use leptos::{prelude::*, task::spawn_local};

use super::{button::Button, keys};
use crate::{api, state::toasts::Toasts};

/// One form's request: whether it is on its way, and why the last one failed.
#[derive(Clone, Copy)]
pub struct Submission {
    busy: RwSignal<bool>,
    pub error: RwSignal<Option<String>>,
    toasts: Toasts,
}

impl Submission {
    pub fn new() -> Self {
        Self { busy: RwSignal::new(false), error: RwSignal::new(None), toasts: expect_context() }
    }

    /// Does nothing while an earlier request is on its way. `done` runs even if the form has been
    /// closed meanwhile, and a failure then becomes a toast.
    pub fn run<T>(
        self,
        request: impl Future<Output = api::Result<T>> + 'static,
        done: impl FnOnce(T) + 'static,
    ) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        spawn_local(async move {
            let failure = request.await.map(done).err().map(|problem| problem.message);
            self.busy.try_set(false);
            if let Some(Some(unshown)) = self.error.try_set(failure) {
                self.toasts.fail(unshown);
            }
        });
    }
}

#[component]
pub fn Form(
    submission: Submission,
    /// What the submit button says.
    action: &'static str,
    #[prop(into)] on_submit: Callback<()>,
    #[prop(into)] on_cancel: Callback<()>,
    children: Children,
) -> impl IntoView {
    view! {
        <form
            class="form"
            on:submit=move |event| {
                event.prevent_default();
                on_submit.run(());
            }
            on:keydown=move |event| {
                if keys::is_submit(&event, false) {
                    event.prevent_default();
                    on_submit.run(());
                }
            }
        >
            {children()}
            <Failure message=submission.error />
            <div class="actions">
                <Button on:click=move |_| on_cancel.run(())>"Cancel"</Button>
                <Button submit=true primary=true hint="Ctrl ↵" attr:aria-busy=move || submission.busy.get().to_string()>
                    {action}
                </Button>
            </div>
        </form>
    }
}

#[component]
pub fn Failure(#[prop(into)] message: Signal<Option<String>>) -> impl IntoView {
    move || message.get().map(|message| view! { <p class="failure" role="alert">{message}</p> })
}

#[component]
pub fn Input(
    label: &'static str,
    value: RwSignal<String>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(optional)] multiline: bool,
) -> impl IntoView {
    let control = if multiline {
        view! { <textarea class="tall" placeholder=placeholder bind:value=value></textarea> }.into_any()
    } else {
        view! { <input placeholder=placeholder autocomplete="off" bind:value=value /> }.into_any()
    };
    view! { <label class="labelled"><span>{label}</span>{control}</label> }
}

#[component]
pub fn Checkbox(label: &'static str, value: RwSignal<bool>) -> impl IntoView {
    view! { <label class="row"><input type="checkbox" bind:checked=value /> {label}</label> }
}

/// A native menu of `(value, label)` choices that always shows `value`.
#[component]
pub fn Select(
    #[prop(into)] label: Oco<'static, str>,
    choices: Vec<(String, String)>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_pick: Callback<(String,)>,
) -> impl IntoView {
    let option = move |(choice, text): (String, String)| {
        let selected = {
            let choice = choice.clone();
            move || *value.read() == choice
        };
        view! { <option value=choice prop:selected=selected>{text}</option> }
    };
    view! {
        <select aria-label=label on:keydown=open_on_arrow on:change=move |event| on_pick.run((event_target_value(&event),))>
            {choices.into_iter().map(option).collect_view()}
        </select>
    }
}

/// On a closed menu, an arrow key would pick each choice that it passes.
fn open_on_arrow(event: web_sys::KeyboardEvent) {
    // web-sys binds `showPicker` for inputs only, and the call is the same for a menu.
    let menu = event_target::<web_sys::HtmlInputElement>(&event);
    if event.key().starts_with("Arrow") && menu.matches(":open") == Ok(false) && menu.show_picker().is_ok() {
        event.prevent_default();
    }
}
