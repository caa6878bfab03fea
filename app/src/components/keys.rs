//! Keyboard shortcuts.

use std::cell::Cell;

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

/// A pause shorter than this does not end a run of typing.
const TYPING_PAUSE_MS: f64 = 1500.0;

thread_local! {
    static LAST_TYPED: Cell<f64> = const { Cell::new(f64::MIN) };
}

/// An update can take away the box that the owner is typing in. The rest of their words must not
/// turn into commands, so letters count as typing until they pause, press another key or click.
pub fn watch_typing() {
    window_event_listener(ev::keydown, |event| {
        let is_text =
            event.key().chars().count() == 1 || ["Shift", "Backspace"].contains(&event.key().as_str());
        let is_typing = is_text
            && (is_still_typing(&event) || is_aimed_at(&event, "input:not([type=checkbox]), textarea"));
        LAST_TYPED.set(if is_typing { event.time_stamp() } else { f64::MIN });
    });
    window_event_listener(ev::pointerdown, |_| LAST_TYPED.set(f64::MIN));
}

fn is_still_typing(event: &KeyboardEvent) -> bool {
    event.time_stamp() - LAST_TYPED.get() < TYPING_PAUSE_MS
}

fn is_aimed_at(event: &KeyboardEvent, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|it| it.matches(selector).unwrap_or(false))
}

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
    let in_use = is_aimed_at(event, users) || is_still_typing(event);
    let in_dialog = document().query_selector("dialog[open]").is_ok_and(|dialog| dialog.is_some());
    // A key that is held down must not decide one thing after another.
    let is_held = event.repeat() && !event.key().starts_with("Arrow");
    let modified = event.ctrl_key() || event.meta_key() || event.alt_key();
    !(in_use || in_dialog || is_held || modified || event.default_prevented())
}

/// Takes the focus from a button of the item that the selection leaves, or Enter would still press it.
pub fn let_go() {
    if let Some(focused) = document().active_element().filter(|it| it.matches("button, a").unwrap_or(false)) {
        _ = focused.unchecked_ref::<web_sys::HtmlElement>().blur();
    }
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
