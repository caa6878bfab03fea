//! A panel beside a list, for the item that is open.

use leptos::{html, prelude::*};
use leptos_router::{hooks::use_navigate, params::ParamsMap};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{button::Button, keys::shortcut};

#[derive(Clone, Copy)]
struct Close(Callback<()>);

/// Takes the focus when it opens, and gives it back when it closes.
#[component]
pub fn Panel(
    label: &'static str,
    /// The list's own URL.
    #[prop(into)]
    list: Signal<String>,
    /// A selector for the link that opens this item.
    opener: String,
    children: Children,
) -> impl IntoView {
    let (navigate, panel) = (use_navigate(), NodeRef::<html::Aside>::new());
    let close = Callback::new(move |()| {
        navigate(&list.get_untracked(), Default::default());
        focus(&opener);
    });
    provide_context(Close(close));
    shortcut("Escape", move || close.run(()));
    Effect::new(move || _ = panel.get().map(|panel| panel.focus()));
    view! { <aside class="panel" aria-label=label tabindex="-1" node_ref=panel>{children()}</aside> }
}

/// For use inside a `Panel`.
#[component]
pub fn CloseButton() -> impl IntoView {
    let Close(close) = expect_context();
    view! { <Button hint="Esc" on:click=move |_| close.run(())>"Close"</Button> }
}

pub fn has_panel(query: &ParamsMap) -> bool {
    ["task", "handoff"].iter().any(|name| query.get_str(name).is_some())
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_ref::<HtmlElement>().focus();
    }
}
