//! The stack of toasts.

use leptos::prelude::*;

use super::{button::Button, commands::command};
use crate::state::toasts::{Toast, Toasts};

#[component]
pub fn ToastStack() -> impl IntoView {
    let toasts = expect_context::<Toasts>();
    command(
        "Undo",
        "z",
        move || toasts.undoable().is_some(),
        move || toasts.undoable().iter().for_each(|it| toasts.undo(it)),
    );
    let toast = move |toast: Toast| {
        let (id, undoable) = (toast.id, toast.undo.is_some().then(|| toast.clone()));
        view! {
            <div class="toast" data-tone=toast.tone.as_str()>
                <span>{toast.message}</span>
                {undoable.map(|it| view! { <Button hint="Z" on:click=move |_| toasts.undo(&it)>"Undo"</Button> })}
                <Button quiet=true on:click=move |_| toasts.dismiss(id)>"Dismiss"</Button>
            </div>
        }
    };
    view! {
        <div class="toasts" role="log" aria-label="Notices">
            <For each=move || toasts.shown.get() key=|toast| toast.id children=toast />
        </div>
    }
}
