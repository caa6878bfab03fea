//! Requests that must reach the server in the order in which the owner made them, as a change and its undo must.

use std::cell::Cell;

use futures::channel::oneshot::{Receiver, channel};
use leptos::task::spawn_local;

thread_local! {
    /// Closes once the newest has ended.
    static LAST: Cell<Option<Receiver<()>>> = const { Cell::new(None) };
}

pub fn in_turn(request: impl Future<Output = ()> + 'static) {
    let (running, ended) = channel();
    let earlier = LAST.replace(Some(ended));
    spawn_local(async move {
        if let Some(earlier) = earlier {
            _ = earlier.await;
        }
        request.await;
        drop(running);
    });
}
