//! Times, as ages, with the local date and time on hover.

use js_sys::Date;
use leptos::prelude::*;
use shared::Timestamp;
use wasm_bindgen::JsValue;

use crate::state::clock::Clock;

pub fn ago(at: Timestamp) -> impl IntoView {
    let clock = expect_context::<Clock>();
    let local =
        String::from(Date::new(&at.0.as_str().into()).to_locale_string("default", &JsValue::UNDEFINED));
    let stamp = at.0.clone();
    let words = move || match clock.age(&at) {
        seconds if seconds.ends_with('s') => "just now".into(),
        age => format!("{age} ago"),
    };
    view! { <time datetime=stamp title=local>{words}</time> }
}
