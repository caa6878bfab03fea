//! The actions that the palette offers besides a page's buttons.

use std::rc::{Rc, Weak};

use leptos::prelude::*;

use super::keys::shortcut_when;

pub struct Command {
    pub label: String,
    /// Empty if it has none.
    pub key: &'static str,
    applies: Rc<dyn Fn() -> bool>,
    pub run: Rc<dyn Fn()>,
}

#[derive(Clone, Copy)]
pub struct Commands(StoredValue<Vec<Weak<Command>>, LocalStorage>);

impl Commands {
    pub fn new() -> Self {
        Self(StoredValue::new_local(Vec::new()))
    }

    pub fn available(self) -> Vec<Rc<Command>> {
        self.0
            .get_value()
            .iter()
            .filter_map(Weak::upgrade)
            .filter(|command| untrack(|| (command.applies)()))
            .collect()
    }
}

/// Offers an action by name and by `key`, for as long as the calling component lives.
pub fn command(
    label: impl Into<String>,
    key: &'static str,
    applies: impl Fn() -> bool + Copy + 'static,
    run: impl Fn() + Clone + 'static,
) {
    let Commands(all) = expect_context();
    let command =
        Rc::new(Command { label: label.into(), key, applies: Rc::new(applies), run: Rc::new(run.clone()) });
    all.write_value().retain(|gone| gone.strong_count() > 0);
    all.write_value().push(Rc::downgrade(&command));
    StoredValue::new_local(command);
    if !key.is_empty() {
        shortcut_when(key, move || untrack(applies), move || untrack(&run));
    }
}
