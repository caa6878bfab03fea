//! Drawing a long list as it is scrolled, so that its length costs no time.

use leptos::prelude::*;
use web_sys::{Element, Event};

use super::button::Button;

/// No item is less high, in pixels.
const LOWEST: f64 = 64.0;
const STEP: usize = 8;

/// How many items are drawn.
#[derive(Clone, Copy)]
pub struct Reveal(RwSignal<usize>);

impl Reveal {
    pub fn new() -> Self {
        let height = window().inner_height().ok().and_then(|it| it.as_f64()).unwrap_or_default();
        Self(RwSignal::new((height / LOWEST) as usize + 1))
    }

    pub fn of<T>(self, all: &[T]) -> &[T] {
        &all[..all.len().min(self.0.get())]
    }

    /// For the `scroll` events of what holds the list.
    pub fn scrolled(self, event: &Event, total: usize) {
        let list = event_target::<Element>(event);
        if list.scroll_top() + 2 * list.client_height() > list.scroll_height()
            && self.0.get_untracked() < total
        {
            *self.0.write() += STEP;
        }
    }

    /// Ends the list, in case the window grows so tall that it does not scroll.
    pub fn button(self, total: impl Fn() -> usize + Send + Sync + 'static) -> impl IntoView {
        let has_more = move || self.0.get() < total();
        view! { <Show when=has_more><Button on:click=move |_| *self.0.write() += STEP>"Show more"</Button></Show> }
    }
}
