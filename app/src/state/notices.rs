//! Browser notifications for what enters the Inbox while the board is out of sight.

use std::{collections::HashSet, time::Duration};

use gloo_storage::{LocalStorage, Storage};
use leptos::prelude::*;
use shared::{Reason, TaskId};
use wasm_bindgen::{JsCast, closure::Closure};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Notification, NotificationOptions, NotificationPermission};

use super::{inbox::Inbox, live::Live};
use crate::components::words;

const KEY: &str = "relaybay.notify";
/// What comes within this time of the first goes in the same notification.
const BURST: Duration = Duration::from_secs(2);
/// And what comes within this time after one waits, and goes in the next.
const PAUSE: Duration = Duration::from_secs(30);

pub fn are_on() -> bool {
    LocalStorage::get(KEY).unwrap_or(false)
        && is_supported()
        && Notification::permission() == NotificationPermission::Granted
}

fn is_supported() -> bool {
    js_sys::Reflect::has(&window(), &"Notification".into()) == Ok(true)
}

/// Returns whether they are on: the browser may refuse.
pub async fn turn(on: bool) -> bool {
    if let Some(Ok(asking)) = (on && is_supported()).then(Notification::request_permission) {
        _ = JsFuture::from(asking).await;
    }
    _ = LocalStorage::set(KEY, on);
    are_on()
}

type Due = HashSet<(TaskId, Reason)>;

#[derive(Clone, Copy)]
struct Notifier {
    inbox: Inbox,
    live: Live,
    unannounced: StoredValue<Due>,
    timer_runs: StoredValue<bool>,
}

pub fn watch() {
    let (inbox, live) = (expect_context::<Inbox>(), expect_context::<Live>());
    let notifier =
        Notifier { inbox, live, unannounced: StoredValue::default(), timer_runs: StoredValue::new(false) };
    Effect::new(move |before: Option<Option<Due>>| {
        let listed = inbox.listed.get();
        let due: Due =
            listed.iter().flat_map(|row| row.due.iter().map(|reason| (row.task, *reason))).collect();
        if let Some(Some(before)) = before {
            notifier.note(&due, &before);
        }
        inbox.remote.is_done().then_some(due)
    });
}

impl Notifier {
    /// The tab that was last in view leads, so if that one is hidden, all are.
    fn is_needed(self) -> bool {
        document().hidden() && self.live.leads.get_value() && are_on()
    }

    fn note(self, due: &Due, before: &Due) {
        self.unannounced.write_value().retain(|it| due.contains(it));
        if self.is_needed() && !due.is_subset(before) {
            self.unannounced.write_value().extend(due.difference(before));
            if !std::mem::replace(&mut *self.timer_runs.write_value(), true) {
                set_timeout(move || self.announce(), BURST);
            }
        }
    }

    fn announce(self) {
        let Some(news) = self.unannounced.try_update_value(std::mem::take) else { return };
        if news.is_empty() || !self.is_needed() {
            return self.timer_runs.set_value(false);
        }
        let line = |task: TaskId| {
            let (_, reason) = news.iter().filter(|(id, _)| *id == task).min()?;
            let card = self.inbox.entry(task)?.card;
            Some(format!("{}: {} {}", words::reason(*reason), card.key, card.title))
        };
        let lines: Vec<_> = untrack(|| self.inbox.due().into_iter().filter_map(line).collect());
        let options = NotificationOptions::new();
        options.set_body(&lines[..lines.len().min(4)].join("\n"));
        let title = words::count(lines.len(), "task needs you", "tasks need you");
        if let Ok(notification) = Notification::new_with_options(&title, &options) {
            notification.set_onclick(Some(Closure::once_into_js(|| _ = window().focus()).unchecked_ref()));
        }
        set_timeout(move || self.announce(), PAUSE);
    }
}
