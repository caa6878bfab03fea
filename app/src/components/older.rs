//! A list, newest first, whose start keeps itself current and whose older items come on request.
//! An item that has been shown stays, however many newer ones arrive.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::Page;

use super::{button::Button, form::Submission};
use crate::api;

pub struct Older<T: Send + Sync + 'static> {
    pub shown: RwSignal<Page<T>>,
    id: fn(&T) -> i64,
    path: StoredValue<String>,
    loading: Submission,
}

impl<T: Send + Sync> Clone for Older<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Older<T> {}

impl<T: Clone + PartialEq + DeserializeOwned + Send + Sync> Older<T> {
    /// `path` ends where a query parameter can follow.
    pub fn new(path: String, id: fn(&T) -> i64) -> Self {
        let shown = RwSignal::new(Page { items: Vec::new(), more: false });
        Self { shown, id, path: StoredValue::new(path), loading: Submission::new() }
    }

    pub fn following(self, newest: Memo<Page<T>>) -> Self {
        self.start_with(newest.get_untracked());
        Effect::new(move || self.start_with(newest.get()));
        self
    }

    pub fn start_with(self, mut newest: Page<T>) {
        let oldest = newest.items.last().map(self.id).filter(|_| newest.more);
        self.shown.update(|shown| {
            // Where the two do not overlap, items are missing between them.
            if shown.items.iter().any(|item| Some((self.id)(item)) == oldest) {
                newest.items.extend(shown.items.drain(..).filter(|item| Some((self.id)(item)) < oldest));
                newest.more = shown.more;
            }
            *shown = newest;
        });
    }

    pub fn items(self) -> Vec<T> {
        self.shown.get().items
    }

    pub fn is_empty(self) -> bool {
        self.shown.read().items.is_empty()
    }

    pub fn button(self) -> impl IntoView {
        view! {
            <Show when=move || self.shown.read().more>
                <Button on:click=move |_| self.load()>"Show older"</Button>
            </Show>
        }
    }

    fn load(self) {
        let path = format!("{}offset={}", self.path.read_value(), self.shown.read_untracked().items.len());
        self.loading.run(async move { api::get(&path).await }, move |older: Page<T>| {
            self.shown.try_update(|shown| {
                let oldest = shown.items.last().map_or(i64::MAX, self.id);
                shown.items.extend(older.items.into_iter().filter(|item| (self.id)(item) < oldest));
                shown.more = older.more;
            });
        });
    }
}
