//! Markdown that the server has rendered and sanitised.

use leptos::prelude::*;
use shared::Markdown;

/// Text that the server has not rendered yet shows as it was typed.
pub fn prose(markdown: Markdown) -> AnyView {
    if markdown.html.is_empty() {
        view! { <div class="prose typed">{markdown.text}</div> }.into_any()
    } else {
        view! { <div class="prose" inner_html=markdown.html></div> }.into_any()
    }
}
