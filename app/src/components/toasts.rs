//! The stack of toasts.

use leptos::prelude::*;

use super::button::Button;
use crate::state::toasts::Toasts;

#[component]
pub fn ToastStack() -> impl IntoView {
    let toasts = expect_context::<Toasts>();
    view! {
        <div class="toasts" role="log" aria-label="Notices">
            <For each=move || toasts.shown.get() key=|toast| toast.id let:toast>
                <div class="toast" data-tone=toast.tone.as_str()>
                    <span>{toast.message}</span>
                    <Button quiet=true on:click=move |_| toasts.dismiss(toast.id)>"Dismiss"</Button>
                </div>
            </For>
        </div>
    }
}
