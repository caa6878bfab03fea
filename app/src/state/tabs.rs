//! Choosing the one tab that holds the event stream. Browsers allow six connections to a host, so
//! a stream in every tab would stall them all.

use std::pin::pin;

use futures::{
    FutureExt, StreamExt,
    channel::mpsc,
    future::{Either, LocalBoxFuture, select},
};
use gloo_events::EventListener;
use js_sys::{Object, Promise, Reflect};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

// web-sys has the Web Locks API only behind its unstable flag.
#[wasm_bindgen]
extern "C" {
    type LockManager;

    #[wasm_bindgen(method)]
    fn request(this: &LockManager, name: &str, options: &Object, holder: &JsValue) -> Promise;
}

/// Runs `lead` whenever it is this tab's turn. A tab takes its turn as it comes into view, because
/// browsers suspend hidden ones; the others queue up for when it closes.
pub async fn take_turns(lead: impl Fn() -> LocalBoxFuture<'static, ()>) {
    let locks = Reflect::get(&window().navigator(), &"locks".into()).unwrap_or_default();
    // Over plain HTTP to another machine there are no locks, and each tab has its own stream.
    if locks.is_undefined() {
        return lead().await;
    }
    let (shown, mut came_into_view) = mpsc::unbounded();
    let _listener = EventListener::new(&document(), "visibilitychange", move |_| {
        if !document().hidden() {
            _ = shown.unbounded_send(());
        }
    });
    let mut steal = !document().hidden();
    loop {
        let turn = pin!(hold(locks.unchecked_ref(), steal, lead()));
        steal = matches!(select(turn, came_into_view.next()).await, Either::Right(_));
    }
}

/// Waits for the lock and runs `work` until another tab takes it, or this future is dropped.
async fn hold(locks: &LockManager, steal: bool, work: LocalBoxFuture<'static, ()>) {
    let (work, _cancel_on_drop) = work.remote_handle();
    let holder = Closure::once_into_js(move || future_to_promise(work.map(|()| Ok(JsValue::NULL))));
    let options = Object::new();
    _ = Reflect::set(&options, &"steal".into(), &steal.into());
    _ = JsFuture::from(locks.request("relaybay.events", &options, &holder)).await;
}
