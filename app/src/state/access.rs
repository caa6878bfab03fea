//! Whether this browser is signed in. The owner's token is kept in `localStorage`: a cookie would
//! be sent to every other port on this machine too.

use gloo_storage::{LocalStorage, Storage};
use leptos::{ev, prelude::*, task::spawn_local};
use shared::{SignInCode, SignedIn};
use wasm_bindgen::JsValue;

use crate::api;

const KEY: &str = "relaybay.token";

#[derive(Clone, PartialEq)]
pub enum Access {
    Checking,
    /// With the reason, if the browser tried to sign in or was signed in before.
    SignedOut(Option<String>),
    SignedIn(String),
}

thread_local! {
    static ACCESS: ArcRwSignal<Access> = ArcRwSignal::new(Access::Checking);
}

pub fn token() -> Option<String> {
    LocalStorage::get(KEY).ok()
}

/// Follows sign-in links, and signing in or out in another tab.
pub fn watch() -> Memo<Access> {
    spawn_local(use_link());
    window_event_listener(ev::hashchange, |_| spawn_local(use_link()));
    window_event_listener(ev::storage, |event| {
        if event.key().is_none_or(|key| key == KEY) {
            settle(None);
        }
    });
    let access = ACCESS.with(Clone::clone);
    Memo::new(move |_| access.get())
}

pub fn sign_out() {
    LocalStorage::delete(KEY);
    settle(None);
}

/// The server refused `refused`, which may have been replaced meanwhile.
pub fn revoked(refused: Option<String>) {
    if refused == token() {
        LocalStorage::delete(KEY);
        settle(Some("This browser's sign-in is no longer valid.".into()));
    }
}

async fn use_link() {
    let fragment = location().hash().unwrap_or_default();
    let Some(code) = fragment.strip_prefix("#code=") else { return settle(None) };
    let here = location().href().unwrap_or_default().replace(&fragment, "");
    _ = window()
        .history()
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&here)));

    let signed_in = api::post::<SignedIn>("/sign-in", &SignInCode { code: code.into() }).await;
    let stored = signed_in.map_err(|problem| problem.message).and_then(|SignedIn { token }| {
        LocalStorage::set(KEY, token).map_err(|_| "Allow this site to store data, then sign in again.".into())
    });
    settle(stored.err());
}

fn settle(reason: Option<String>) {
    ACCESS.with(|access| access.set(token().map_or(Access::SignedOut(reason), Access::SignedIn)));
}
