//! The tabs of Docs & rules.

mod blocks;
mod decisions;
mod document;
mod documents;
mod editor;
mod history;
mod hits;
mod list;
mod notes;
mod rules;

use leptos::prelude::*;
use shared::Slug;

pub use self::{
    blocks::Blocks, decisions::Decisions, document::DocumentView, documents::DocumentList, hits::Hits,
    notes::Notes, rules::Rules,
};

/// The project whose page this is.
#[derive(Clone, Copy)]
pub struct Shelf(StoredValue<Slug>);

impl Shelf {
    pub fn of(slug: Slug) -> Self {
        Self(StoredValue::new(slug))
    }

    fn slug(self) -> Slug {
        self.0.get_value()
    }

    pub fn url(self, query: &str) -> String {
        format!("/p/{}/docs?{query}", self.slug())
    }

    fn api(self, rest: &str) -> String {
        format!("/projects/{}/{rest}", self.slug())
    }
}
