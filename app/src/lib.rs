//! The board. `api` talks to the server, `state` keeps what it said current, and `pages` are put
//! together from `components`.

mod api;
mod app;
mod components;
mod pages;
mod state;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
pub fn start() {
    console_error_panic_hook::set_once();
    state::draft::init();
    leptos::mount::mount_to_body(app::App);
}
