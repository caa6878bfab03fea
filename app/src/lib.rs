//! The board. `api` talks to the server, `state` keeps what it said current, and `pages` are put
//! together from `components`.

mod api;
mod app;
mod components;
mod pages;
mod state;

use leptos::prelude::document;
use wasm_bindgen::{JsCast, prelude::wasm_bindgen};
use web_sys::HtmlDialogElement;

#[wasm_bindgen(start)]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        // Nothing in the wasm can be relied on after a panic, so the page itself holds this.
        if let Some(notice) = document().get_element_by_id("crashed") {
            _ = notice.unchecked_into::<HtmlDialogElement>().show_modal();
        }
    }));
    state::draft::init();
    leptos::mount::mount_to_body(app::App);
}
