//! The Inbox's selection, as one row sees it.

use std::time::Duration;

use leptos::{html, prelude::*};
use leptos_router::hooks::use_query_map;

use crate::{
    components::{
        keys::{scroll_to, shortcut_when},
        panel::has_panel,
    },
    state::inbox::RowId,
};

/// A key or a click that was meant for the row before must not allow something unseen.
pub const TIME_TO_SEE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub struct Cursor {
    pub is_here: Memo<bool>,
    /// For the row's own element, which is scrolled into view.
    pub element: NodeRef<html::Article>,
    came_at: Memo<Option<f64>>,
    row: StoredValue<RowId>,
    selected: RwSignal<Option<RowId>>,
}

impl Cursor {
    pub fn new(row: RowId, selected: RwSignal<Option<RowId>>) -> Self {
        let (row, element) = (StoredValue::new(row), NodeRef::<html::Article>::new());
        let is_here = Memo::new(move |_| selected.read().as_ref() == Some(&*row.read_value()));
        let came_at = Memo::new(move |_| is_here.get().then(js_sys::Date::now));
        Effect::new(move || came_at.get().and(element.get()).iter().for_each(|it| scroll_to(it)));
        Self { is_here, element, came_at, row, selected }
    }

    pub fn come(self) {
        self.selected.set(Some(self.row.get_value()));
    }

    pub fn has_rested(self) -> bool {
        self.came_at.get().is_some_and(|at| js_sys::Date::now() - at > TIME_TO_SEE.as_secs_f64() * 1e3)
    }

    /// A key that acts on the row while it is selected and no panel is open.
    pub fn key(self, key: &'static str, applies: impl Fn() -> bool + 'static, action: impl Fn() + 'static) {
        let query = use_query_map();
        shortcut_when(
            key,
            move || untrack(|| self.is_here.get() && !has_panel(&query.read()) && applies()),
            action,
        );
    }
}
