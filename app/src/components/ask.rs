//! A box for the few words that go with a decision.

use leptos::{html, prelude::*};

use super::form::{Form, Submission};
use crate::{api, state::draft::draft};

/// Escape closes it and keeps the words as a draft.
#[component]
pub fn Ask<T: 'static, F: Future<Output = api::Result<T>> + 'static>(
    /// Names the draft.
    key: String,
    label: &'static str,
    action: &'static str,
    send: impl Fn(String) -> F + Send + Sync + 'static,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let (text, submission, input) =
        (draft::<String>(key), Submission::new(), NodeRef::<html::Textarea>::new());
    Effect::new(move || _ = input.get().map(|input| input.focus()));
    let discard = move || {
        text.set(String::new());
        on_close.try_run(());
    };
    let submit = move || match text.get_untracked() {
        blank if blank.trim().is_empty() => submission.error.set(Some("Write a few words first.".into())),
        words => submission.run(send(words), move |_| discard()),
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" && !super::keys::is_composing(&event) {
            on_close.run(());
        }
    };
    view! {
        <Form submission action on_submit=submit on_cancel=discard>
            <textarea rows="2" aria-label=label placeholder=label node_ref=input bind:value=text on:keydown=on_key></textarea>
        </Form>
    }
}
