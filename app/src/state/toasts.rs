//! Messages about actions that have no form of their own to show them in.

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;
use shared::Written;

use crate::{api, components::tag::Tone};

const SHOWN_FOR: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Toast {
    pub id: u32,
    pub tone: Tone,
    pub message: String,
    pub undo: Option<Undo>,
}

type Undo = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone, Copy, Default)]
pub struct Toasts {
    pub shown: RwSignal<Vec<Toast>>,
    count: StoredValue<u32>,
}

impl Toasts {
    pub fn fail(self, message: String) {
        self.show(Tone::Bad, message, None);
    }

    pub fn tell(self, message: String) {
        self.show(Tone::Plain, message, None);
    }

    /// Shows a write's warnings, and returns its value.
    pub fn warn<T>(self, written: Written<T>) -> T {
        written.warnings.into_iter().for_each(|warning| self.show(Tone::Wait, warning, None));
        written.value
    }

    /// Shows a write's warnings, or why it failed.
    pub fn report<T>(self, result: api::Result<Written<T>>) -> Option<T> {
        result.map(|written| self.warn(written)).map_err(|problem| self.fail(problem.message)).ok()
    }

    /// It takes the place of any earlier one, so that there is no doubt what Z undoes.
    pub fn offer_undo(self, message: String, undo: impl Fn() + Send + Sync + 'static) {
        self.show(Tone::Plain, message, Some(Arc::new(undo)));
    }

    pub fn undoable(self) -> Option<Toast> {
        self.shown.read_untracked().iter().rfind(|toast| toast.undo.is_some()).cloned()
    }

    /// What it would undo has failed.
    pub fn withdraw_undo(self) {
        self.shown.try_update(|shown| shown.retain(|toast| toast.undo.is_none()));
    }

    pub fn undo(self, toast: &Toast) {
        self.dismiss(toast.id);
        toast.undo.iter().for_each(|undo| undo());
    }

    pub fn dismiss(self, id: u32) {
        self.shown.try_update(|shown| shown.retain(|toast| toast.id != id));
    }

    fn show(self, tone: Tone, message: String, undo: Option<Undo>) {
        let Some(id) = self.count.try_update_value(|count| std::mem::replace(count, *count + 1)) else {
            return;
        };
        self.shown.update(|shown| {
            shown.retain(|old| old.message != message && (old.undo.is_none() || undo.is_none()));
            shown.push(Toast { id, tone, message, undo });
        });
        set_timeout(move || self.dismiss(id), SHOWN_FOR);
    }
}
