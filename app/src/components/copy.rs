//! A command to paste into a terminal.

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;

use super::button::Button;
use crate::state::toasts::Toasts;

#[component]
pub fn CopyButton(text: String, label: &'static str) -> impl IntoView {
    let (toasts, copied) = (expect_context::<Toasts>(), RwSignal::new(false));
    let copy = move |_| {
        // Browsers have no clipboard for a page on plain HTTP from another machine.
        let written =
            window().is_secure_context().then(|| window().navigator().clipboard().write_text(&text));
        let text = text.clone();
        spawn_local(async move {
            match written {
                Some(written) if JsFuture::from(written.clone()).await.is_ok() => _ = copied.try_set(true),
                _ => toasts.fail(format!("The browser refused to copy it: {text}")),
            }
        });
    };
    view! {
        <Button on:click=copy on:blur=move |_| _ = copied.try_set(false)>{move || if copied.get() { "Copied" } else { label }}</Button>
    }
}

pub fn command(text: impl Into<String>) -> impl IntoView {
    let text = text.into();
    view! { <div class="command"><code>{text.clone()}</code><CopyButton text label="Copy" /></div> }
}
