//! Messages about actions that have no form of their own to show them in.

use std::time::Duration;

use leptos::prelude::*;
use shared::Written;

use crate::{api, components::tag::Tone};

const SHOWN_FOR: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Toast {
    pub id: u32,
    pub tone: Tone,
    pub message: String,
}

#[derive(Clone, Copy, Default)]
pub struct Toasts {
    pub shown: RwSignal<Vec<Toast>>,
    count: StoredValue<u32>,
}

impl Toasts {
    pub fn fail(self, message: String) {
        self.show(Tone::Bad, message);
    }

    /// Shows a write's warnings, and returns its value.
    pub fn warn<T>(self, written: Written<T>) -> T {
        written.warnings.into_iter().for_each(|warning| self.show(Tone::Wait, warning));
        written.value
    }

    /// Shows a write's warnings, or why it failed.
    pub fn report<T>(self, result: api::Result<Written<T>>) -> Option<T> {
        result.map(|written| self.warn(written)).map_err(|problem| self.fail(problem.message)).ok()
    }

    pub fn dismiss(self, id: u32) {
        self.shown.try_update(|shown| shown.retain(|toast| toast.id != id));
    }

    fn show(self, tone: Tone, message: String) {
        let Some(id) = self.count.try_update_value(|count| std::mem::replace(count, *count + 1)) else {
            return;
        };
        self.shown.update(|shown| shown.push(Toast { id, tone, message }));
        set_timeout(move || self.dismiss(id), SHOWN_FOR);
    }
}
