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
    view! {
        <button type=if submit { "submit" } else { "button" } class="btn" class:primary=primary class:quiet=quiet>
            {children()}
            {hint.map(|key| view! { <kbd aria-hidden="true">{key}</kbd> })}
        </button>
    }
}
