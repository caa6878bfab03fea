//! What pages have in common: a header, and an empty state.

use leptos::prelude::*;
use leptos_router::{NavigateOptions, components::Redirect};

use crate::state::inbox::Inbox;

/// Also names the browser's tab, with the Inbox's count.
#[component]
pub fn Header(
    #[prop(into)] title: Signal<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let inbox = expect_context::<Inbox>();
    Effect::new(move || {
        let count = Some(inbox.count()).filter(|count| *count > 0).map(|count| format!("({count}) "));
        document().set_title(&format!("{}{} · relaybay", count.unwrap_or_default(), title.read()));
    });
    view! {
        <header class="page-header">
            <h1>{title}</h1>
            {children.map(|children| children())}
        </header>
    }
}

/// Says why there is nothing here, and what to do next.
#[component]
pub fn Empty(title: &'static str, children: Children) -> impl IntoView {
    view! {
        <div class="empty">
            <h2>{title}</h2>
            <div>{children()}</div>
        </div>
    }
}

/// Goes to `path`, and leaves no step in the browser's history.
pub fn redirect(path: String) -> impl IntoView {
    view! { <Redirect path options=NavigateOptions { replace: true, ..NavigateOptions::default() } /> }
}
