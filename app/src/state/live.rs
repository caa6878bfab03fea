//! The live connection: one tab reads the server's events and relays them to the others.

use std::{collections::BTreeMap, rc::Rc};

use futures::FutureExt;
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};
use shared::{EventId, LiveEvent, StreamMessage};
use wasm_bindgen::JsCast;
use web_sys::{BroadcastChannel, MessageEvent};

use super::tabs;
use crate::api;

/// Relayed in place of a message when the stream breaks.
const BROKEN: &str = "";
const RETRY_MS: [u32; 4] = [100, 300, 1000, 2000];

#[derive(Clone, Copy, PartialEq)]
pub enum Connection {
    Connecting,
    Connected,
    Lost,
}

type Listener = Rc<dyn Fn(&StreamMessage)>;

#[derive(Clone, Copy)]
pub struct Live {
    pub connection: RwSignal<Connection>,
    /// Goes up whenever events may have been missed, which the first connection counts as.
    /// Whatever is loaded after that stays current through updates alone.
    pub epoch: RwSignal<u32>,
    /// This tab holds the stream, as far as it has heard.
    pub leads: StoredValue<bool>,
    /// The last event that this tab has heard of.
    pub cursor: StoredValue<Option<EventId>>,
    listeners: StoredValue<BTreeMap<u64, Listener>, LocalStorage>,
}

impl Live {
    pub fn connect() -> Self {
        let live = Self {
            connection: RwSignal::new(Connection::Connecting),
            epoch: RwSignal::new(0),
            leads: StoredValue::new(false),
            cursor: StoredValue::new(None),
            listeners: StoredValue::new_local(BTreeMap::new()),
        };
        let relay = BroadcastChannel::new("relaybay.events").expect("the browser has BroadcastChannel");
        let relayed = EventListener::new(&relay, "message", move |event| {
            live.leads.set_value(false);
            live.receive(&event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default());
        });
        let (turns, running) =
            tabs::take_turns(move || live.lead(relay.clone()).boxed_local()).remote_handle();
        spawn_local(turns);
        // Both end when the board signs out.
        StoredValue::new_local((relayed, running));
        live
    }

    /// Calls `listener` with each update, for as long as the calling component lives.
    pub fn on_update(self, listener: impl Fn(&LiveEvent) + 'static) {
        self.on_message(move |message| {
            if let StreamMessage::Update(update) = message {
                listener(update);
            }
        });
    }

    /// The same, with what is in no log as well.
    pub fn on_message(self, listener: impl Fn(&StreamMessage) + 'static) {
        let mut listeners = self.listeners.write_value();
        let id = listeners.last_key_value().map_or(0, |(last, _)| last + 1);
        listeners.insert(id, Rc::new(listener));
        on_cleanup(move || _ = self.listeners.try_update_value(|listeners| listeners.remove(&id)));
    }

    async fn lead(self, relay: BroadcastChannel) {
        let share = |json: &str| {
            _ = relay.post_message(&json.into());
            self.leads.set_value(true);
            self.receive(json);
        };
        let mut failures = 0;
        loop {
            api::stream::read(self.cursor.get_value(), |json| {
                failures = 0;
                share(json);
            })
            .await;
            share(BROKEN);
            TimeoutFuture::new(RETRY_MS[failures]).await;
            failures = (failures + 1).min(RETRY_MS.len() - 1);
        }
    }

    fn receive(self, json: &str) {
        let connection = if json == BROKEN { Connection::Lost } else { Connection::Connected };
        self.connection.maybe_update(|old| std::mem::replace(old, connection) != connection);
        let (Ok(message), Some(cursor)) =
            (serde_json::from_str::<StreamMessage>(json), self.cursor.try_get_value())
        else {
            return;
        };

        // They are in no log, so nothing replays what became of them between two streams.
        if matches!(message, StreamMessage::Ready { .. }) {
            self.tell(&StreamMessage::Holdups);
        }
        // A tab that takes over the stream may start it before or after this tab's cursor.
        let missed_events = match &message {
            StreamMessage::Ready { build, .. } if is_outdated(build) => return drop(location().reload()),
            StreamMessage::Presence { .. } | StreamMessage::Holdups => return self.tell(&message),
            StreamMessage::Resync { .. } => true,
            _ if message.cursor() <= cursor => return,
            StreamMessage::Update(update) => cursor != Some(EventId(update.event.id.0 - 1)),
            _ => true,
        };
        self.cursor.set_value(message.cursor());
        if missed_events {
            self.epoch.update(|epoch| *epoch += 1);
        } else {
            self.tell(&message);
        }
    }

    fn tell(self, message: &StreamMessage) {
        self.listeners.get_value().values().for_each(|listener| listener(message));
    }
}

/// Whether the server holds another board than this page. Under `make dev` the page has no build.
fn is_outdated(build: &str) -> bool {
    document()
        .document_element()
        .and_then(|page| page.get_attribute("data-build"))
        .is_some_and(|ours| ours != build)
}
