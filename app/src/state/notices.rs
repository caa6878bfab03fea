//! Browser notifications for what enters the Inbox while the board is out of sight.

use std::{collections::HashSet, time::Duration};

use gloo_storage::{LocalStorage, Storage};
use leptos::prelude::*;
use shared::Reason;
use wasm_bindgen::{JsCast, closure::Closure};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Notification, NotificationOptions, NotificationPermission};

use super::{
    inbox::{Inbox, RowId},
    live::Live,
    sessions::Sessions,
};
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

/// Each with its reason, if it is a task.
type Due = HashSet<(RowId, Option<Reason>)>;

#[derive(Clone, Copy)]
struct Notifier {
    inbox: Inbox,
    live: Live,
    sessions: Sessions,
    unannounced: StoredValue<Due>,
    timer_runs: StoredValue<bool>,
}

pub fn watch() {
    let (inbox, live) = (expect_context::<Inbox>(), expect_context::<Live>());
    let notifier = Notifier {
        inbox,
        live,
        sessions: expect_context(),
        unannounced: StoredValue::default(),
        timer_runs: StoredValue::new(false),
    };
    Effect::new(move |before: Option<Option<Due>>| {
        let listed = inbox.listed.get();
        let tasks =
            listed.iter().flat_map(|row| row.due.iter().map(|reason| (RowId::Task(row.task), Some(*reason))));
        let others = inbox.rows.get().into_iter().filter(|(row, _)| !matches!(row, RowId::Task(_)));
        let due: Due = tasks.chain(others.map(|(row, _)| (row, None))).collect();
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
            self.unannounced.write_value().extend(due.difference(before).cloned());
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
        let line = |(row, _): (RowId, bool)| {
            let reason = news.iter().filter(|(id, _)| *id == row).map(|(_, reason)| *reason).min()?;
            Some(match row {
                RowId::Task(task) => {
                    let card = self.inbox.entry(task)?.card;
                    format!("{}: {} {}", words::reason(reason?), card.key, card.title)
                }
                RowId::Proposal(id) => {
                    let proposals = self.inbox.proposals.read();
                    format!("Proposal: {}", proposals.iter().find(|it| it.id == id)?.proposed.target())
                }
                RowId::Holdup(id) => {
                    let holdup = self.inbox.holdup(&id)?;
                    format!(
                        "{}: {}",
                        words::holdup(holdup.kind),
                        self.sessions.get(holdup.session).get()?.name
                    )
                }
            })
        };
        let lines: Vec<_> = untrack(|| self.inbox.rows.get().into_iter().filter_map(line).collect());
        let options = NotificationOptions::new();
        options.set_body(&lines[..lines.len().min(4)].join("\n"));
        let title = words::count(lines.len(), "task needs you", "tasks need you");
        if let Ok(notification) = Notification::new_with_options(&title, &options) {
            notification.set_onclick(Some(Closure::once_into_js(|| _ = window().focus()).unchecked_ref()));
        }
        set_timeout(move || self.announce(), PAUSE);
    }
}
