//! Keyboard shortcuts.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

/// Runs `action` on a bare `key`, unless the owner is typing or a dialog is open.
pub fn shortcut(key: &'static str, action: impl Fn() + 'static) {
    let listener = window_event_listener(ev::keydown, move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let typing =
            target.is_some_and(|it| it.matches("input:not([type=checkbox]), textarea").unwrap_or(false));
        let in_dialog = document().query_selector("dialog[open]").is_ok_and(|dialog| dialog.is_some());
        let modified = event.ctrl_key() || event.meta_key() || event.alt_key();
        if event.key().eq_ignore_ascii_case(key) && !(typing || in_dialog || modified) {
            event.prevent_default();
            action();
        }
    });
    on_cleanup(move || listener.remove());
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
