//! How each client is connected.

use leptos::{ev, prelude::*};
use shared::{Change, Event, Integration};

use super::remote::Remote;

pub fn load() -> (RwSignal<Vec<Integration>>, Remote) {
    let clients = RwSignal::new(Vec::new());
    let is_news = |event: &Event| matches!(event.change, Change::StatusChanged { .. });
    let remote = Remote::reloading("/integrations".into(), move |all| clients.set(all), is_news);
    // The owner comes back from the terminal in which they ran setup.
    let returned = window_event_listener(ev::focus, move |_| remote.reload());
    on_cleanup(move || returned.remove());
    (clients, remote)
}
