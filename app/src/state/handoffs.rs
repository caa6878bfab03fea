//! A list of handoffs, newest first, kept current from the summaries in updates.

use leptos::prelude::*;
use shared::{HandoffId, HandoffSummary, LiveEvent, Page};

use super::remote::Remote;

#[derive(Clone, Copy)]
pub struct Handoffs {
    pub page: RwSignal<Page<HandoffSummary>>,
    pub remote: Remote,
}

impl Handoffs {
    /// `belongs` must pick the same ones as `query` does.
    pub fn load(query: &str, belongs: impl Fn(&HandoffSummary) -> bool + 'static) -> Self {
        let page = RwSignal::new(Page::<HandoffSummary> { items: Vec::new(), more: false });
        let updated = move |update: &LiveEvent| {
            let Some(handoff) = &update.handoff else { return };
            page.update(|page| {
                page.items.retain(|other| other.id != handoff.id);
                let place = page.items.partition_point(|other| other.created_at > handoff.created_at);
                // One that is older than all those loaded comes with the next page.
                if belongs(handoff) && (place < page.items.len() || !page.more) {
                    page.items.insert(place, handoff.clone());
                }
            });
        };
        Self {
            page,
            remote: Remote::new(format!("/handoffs?{query}"), move |loaded| page.set(loaded), updated),
        }
    }

    pub fn ids(self) -> Vec<HandoffId> {
        self.page.read().items.iter().map(|handoff| handoff.id.clone()).collect()
    }

    /// One that leaves the list keeps what it showed last.
    pub fn follow(self, id: HandoffId) -> Option<Memo<HandoffSummary>> {
        let find = move || self.page.read().items.iter().find(|handoff| handoff.id == id).cloned();
        let first = untrack(&find)?;
        Some(Memo::new(move |last: Option<&HandoffSummary>| {
            find().unwrap_or_else(|| last.unwrap_or(&first).clone())
        }))
    }
}
