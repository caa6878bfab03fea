//! Keyboard shortcuts.

use std::cell::Cell;

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

pub const NEXT_AND_PREVIOUS: [(&str, isize); 4] = [("j", 1), ("ArrowDown", 1), ("k", -1), ("ArrowUp", -1)];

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
        if is_press_of(&event, key) && is_free(&event) && applies() {
            event.prevent_default();
            action();
        }
    });
    on_cleanup(move || listener.remove());
}

/// After `first`, the next key goes to `action`, and to no shortcut that is set up later.
pub fn chord(first: &'static str, action: impl Fn(&str) + 'static) {
    let begun = StoredValue::new(false);
    let second = window_event_listener(ev::keydown, move |event| {
        if std::mem::take(&mut *begun.write_value()) && is_free(&event) {
            event.prevent_default();
            action(&event.key().to_ascii_lowercase());
        }
    });
    on_cleanup(move || second.remove());
    shortcut(first, move || begun.set_value(true));
}

/// Shift counts only with an arrow, as in `Shift+ArrowUp`: layouts differ in which signs need it.
fn is_press_of(event: &KeyboardEvent, key: &str) -> bool {
    match event.key() {
        arrow if arrow.starts_with("Arrow") && event.shift_key() => {
            key.strip_prefix("Shift+") == Some(&arrow)
        }
        pressed => pressed.eq_ignore_ascii_case(key),
    }
}

/// J, K and the arrows go through the links of a page's list.
pub fn walk_links() {
    for (key, by) in NEXT_AND_PREVIOUS {
        shortcut_when(
            key,
            || all(".panel").is_empty(),
            move || {
                let links = all(".sheet a.item, .sheet .item .open");
                let at = links.iter().position(|link| document().active_element().as_ref() == Some(link));
                _ = links.get(at.map_or(0, |at| at.saturating_add_signed(by))).map(HtmlElement::focus);
            },
        );
    }
}

/// The elements that `selector` finds and that are not hidden.
pub fn all(selector: &str) -> Vec<HtmlElement> {
    let found = document().query_selector_all(selector).into_iter().flat_map(|list| list.values()).flatten();
    found.map(HtmlElement::unchecked_from_js).filter(|it| it.offset_height() > 0).collect()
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
        _ = focused.unchecked_ref::<HtmlElement>().blur();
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
