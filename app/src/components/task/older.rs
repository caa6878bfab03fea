//! A list whose newest items come with the task, and whose older ones come on request.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::Page;

use crate::{
    api,
    components::{button::Button, form::Submission},
};

const STEP: usize = 20;

pub struct Older<T: Send + Sync + 'static> {
    newest: Memo<Page<T>>,
    /// The list from its start, once more than the newest was asked for.
    longer: RwSignal<Option<Page<T>>>,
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
    pub fn new(newest: Memo<Page<T>>, path: String) -> Self {
        let older = Self {
            newest,
            longer: RwSignal::new(None),
            path: StoredValue::new(path),
            loading: Submission::default(),
        };
        Effect::new(move || {
            newest.track();
            if let Some(shown) = older.longer.with_untracked(|page| Some(page.as_ref()?.items.len())) {
                older.load(shown + 1);
            }
        });
        older
    }

    fn with<R>(self, read: impl FnOnce(&Page<T>) -> R) -> R {
        read(self.longer.read().as_ref().unwrap_or(&self.newest.read()))
    }

    pub fn items(self) -> Vec<T> {
        self.with(|page| page.items.clone())
    }

    pub fn is_empty(self) -> bool {
        self.with(|page| page.items.is_empty())
    }

    pub fn button(self) -> impl IntoView {
        view! {
            <Show when=move || self.with(|page| page.more)>
                <Button on:click=move |_| self.load(self.with(|page| page.items.len()) + STEP)>"Show older"</Button>
            </Show>
        }
    }

    fn load(self, limit: usize) {
        let path = format!("{}limit={limit}", self.path.read_value());
        self.loading.run(async move { api::get(&path).await }, move |page| self.longer.set(Some(page)));
    }
}
