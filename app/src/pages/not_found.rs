//! A URL that names no view.

use leptos::prelude::*;

use crate::components::page::{Empty, Header};

#[component]
pub fn NotFound() -> impl IntoView {
    view! {
        <Header title="Not found" />
        <Empty title="There is nothing at this address">"Go to your " <a href="/projects">"projects"</a> "."</Empty>
    }
}
