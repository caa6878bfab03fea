//! Buttons.

use leptos::prelude::*;

/// Attach `on:click` where it is used.
#[component]
pub fn Button(
    /// The action that a view leads to.
    #[prop(optional)]
    primary: bool,
    /// No border, for an action that should not draw the eye.
    #[prop(optional)]
    quiet: bool,
    #[prop(optional)] submit: bool,
    /// The key that does the same.
    #[prop(optional)]
    hint: Option<&'static str>,
    children: Children,
) -> impl IntoView {
    // The first click may have settled something, and put the next thing's button in this place.
    let ignore_second_click = move |event: web_sys::MouseEvent| {
        if event.detail() > 1 && (primary || quiet) {
            event.prevent_default();
            event.stop_immediate_propagation();
        }
    };
    view! {
        <button
            type=if submit { "submit" } else { "button" }
            class="btn"
            class:primary=primary
            class:quiet=quiet
            on:click:capture=ignore_second_click
        >
            {children()}
            {hint.map(|key| view! { <kbd aria-hidden="true">{key}</kbd> })}
        </button>
    }
}
