//! A task on a page of its own.

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use crate::components::{page::Header, task::TaskView};

#[component]
pub fn TaskPage() -> impl IntoView {
    let params = use_params_map();
    let key = Memo::new(move |_| params.read().get("key").unwrap_or_default().to_ascii_lowercase());
    let page = move || {
        let key = key.get();
        let board = key.rsplit_once('-').map(|(project, _)| format!("/p/{project}?task={key}"));
        view! {
            <TaskView key>{board.map(|href| view! { <a class="btn" href=href>"Show on the board"</a> })}</TaskView>
        }
    };
    view! {
        <Header title=key />
        <div class="sheet">{page}</div>
    }
}
