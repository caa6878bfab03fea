//! The time, for ages that keep themselves current.

use gloo_timers::callback::Interval;
use js_sys::Date;
use leptos::prelude::*;
use shared::Timestamp;

#[derive(Clone, Copy)]
pub struct Clock(Trigger);

impl Clock {
    pub fn start() -> Self {
        let tick = Trigger::new();
        StoredValue::new_local(Interval::new(10_000, move || tick.notify()));
        Self(tick)
    }

    pub fn now(self) -> Timestamp {
        self.0.track();
        Timestamp(Date::new_0().to_iso_string().into())
    }

    pub fn seconds_since(self, at: &Timestamp) -> u64 {
        self.0.track();
        ((Date::now() - Date::parse(&at.0)) / 1000.0) as u64
    }

    /// How long ago `at` was, such as `40s` or `12m`.
    pub fn age(self, at: &Timestamp) -> String {
        match self.seconds_since(at) {
            seconds @ ..60 => format!("{seconds}s"),
            seconds @ ..3600 => format!("{}m", seconds / 60),
            seconds @ ..86_400 => format!("{}h", seconds / 3600),
            seconds => format!("{}d", seconds / 86_400),
        }
    }
}
