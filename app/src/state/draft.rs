//! Typed text that outlives its form: a closed panel, a reload or an upgrade loses none of it.

use std::{any::Any, cell::RefCell, collections::HashMap};

use gloo_storage::{SessionStorage, Storage};
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

thread_local! {
    /// Drafts belong to no component, so that an answer which comes after its form has closed can
    /// still clear one.
    static DRAFTS: RefCell<HashMap<String, Box<dyn Any>>> = RefCell::default();
    static OWNER: Owner = Owner::default();
}

/// A signal that this tab remembers under `key` while it differs from its default.
pub fn draft<T>(key: String) -> RwSignal<T>
where
    T: Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let stored = format!("relaybay.draft.{key}");
    let restore = || {
        let draft = RwSignal::new(SessionStorage::get::<T>(&stored).unwrap_or_default());
        Effect::new(move || match &*draft.read() {
            empty if *empty == T::default() => SessionStorage::delete(&stored),
            value => _ = SessionStorage::set(&stored, value),
        });
        Box::new(draft) as Box<dyn Any>
    };
    DRAFTS.with_borrow_mut(|drafts| {
        let draft = drafts.entry(key).or_insert_with(|| OWNER.with(|owner| owner.with(restore)));
        *draft.downcast_ref().expect("a key always holds the same type")
    })
}

/// Must be called where no component's owner is current, or the drafts would end with that one.
pub fn init() {
    OWNER.with(|_| ());
}
