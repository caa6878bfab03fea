//! Keyboard shortcuts.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

/// Runs `action` on a bare `key`, unless the owner is typing or a dialog is open.
pub fn shortcut(key: &'static str, action: impl Fn() + 'static) {
    shortcut_when(key, || true, action);
}

/// A key does one thing: the first shortcut that takes it leaves it to no other.
pub fn shortcut_when(key: &'static str, applies: impl Fn() -> bool + 'static, action: impl Fn() + 'static) {
    let listener = window_event_listener(ev::keydown, move |event| {
        if event.key().eq_ignore_ascii_case(key) && is_free(&event) && applies() {
            event.prevent_default();
            action();
        }
    });
    on_cleanup(move || listener.remove());
}

fn is_free(event: &KeyboardEvent) -> bool {
    let users = match event.key().as_str() {
        "Escape" => "input:not([type=checkbox]), textarea",
        "Enter" => "input, textarea, select, button, a",
        _ => "input:not([type=checkbox]), textarea, select",
    };
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let in_use = target.is_some_and(|it| it.matches(users).unwrap_or(false));
    let in_dialog = document().query_selector("dialog[open]").is_ok_and(|dialog| dialog.is_some());
    // A key that is held down must not decide one thing after another.
    let is_held = event.repeat() && !event.key().starts_with("Arrow");
    let modified = event.ctrl_key() || event.meta_key() || event.alt_key();
    !(in_use || in_dialog || is_held || modified || event.default_prevented())
}

/// Brings what a key has selected into view.
pub fn scroll_to(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Whether the key belongs to an input method, as the Enter that picks a Japanese word does.
/// Safari ends the composition before that key's event, and marks it only with this code.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

/// Ctrl or Cmd with Enter, or else, where `plain` allows it, Enter without Shift.
pub fn is_submit(event: &KeyboardEvent, plain: bool) -> bool {
    let modified = event.ctrl_key() || event.meta_key();
    event.key() == "Enter" && !is_composing(event) && (modified || plain && !event.shift_key())
}
