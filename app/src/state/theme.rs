//! Light or dark: the system's choice, unless the owner made one.

use gloo_storage::{LocalStorage, Storage};
use leptos::prelude::*;

const KEY: &str = "relaybay.theme";

#[derive(Clone, Copy)]
pub struct Theme(pub RwSignal<String>);

impl Theme {
    pub const CHOICES: [(&str, &str); 3] = [("system", "System theme"), ("light", "Light"), ("dark", "Dark")];

    pub fn restore() -> Self {
        let choice = RwSignal::new(LocalStorage::get(KEY).unwrap_or_else(|_| "system".to_owned()));
        Effect::new(move || {
            _ = LocalStorage::set(KEY, choice.get());
            _ = document().document_element().map(|page| page.set_attribute("data-theme", &choice.get()));
        });
        Self(choice)
    }
}
