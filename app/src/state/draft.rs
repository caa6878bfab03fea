//! Typed text that outlives its form: a closed panel, a reload or an upgrade loses none of it.

use gloo_storage::{SessionStorage, Storage};
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

/// A signal that this tab remembers under `key` while it differs from its default.
pub fn draft<T>(key: String) -> RwSignal<T>
where
    T: Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let key = format!("relaybay.draft.{key}");
    let draft = RwSignal::new(SessionStorage::get::<T>(&key).unwrap_or_default());
    // Immediate, because a form may be gone right after it clears its draft.
    let keep = ImmediateEffect::new(move || match &*draft.read() {
        empty if *empty == T::default() => SessionStorage::delete(&key),
        value => _ = SessionStorage::set(&key, value),
    });
    StoredValue::new(keep);
    draft
}
