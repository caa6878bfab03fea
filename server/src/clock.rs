//! Times as the database holds them. They are for display; event ids give the order.

use std::{
    sync::atomic::{AtomicI64, Ordering::Relaxed},
    time::Duration,
};

use jiff::SignedDuration;
use shared::Timestamp;

static MINUTES_BEHIND: AtomicI64 = AtomicI64::new(0);

pub fn now() -> Timestamp {
    stamp(jiff::Timestamp::now() - SignedDuration::from_mins(MINUTES_BEHIND.load(Relaxed)))
}

/// Only for the demo, which plays weeks of work through the use cases as it starts.
pub fn set_back(minutes: i64) {
    MINUTES_BEHIND.store(minutes, Relaxed);
}

pub fn days_ago(days: u16) -> Timestamp {
    stamp(jiff::Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days)))
}

pub fn after(wait: Duration) -> Timestamp {
    stamp(jiff::Timestamp::now() + wait)
}

/// Zero if `at` has passed.
pub fn until(at: &Timestamp) -> Duration {
    let left = at.0.parse().map(|at| jiff::Timestamp::now().duration_until(at));
    left.unwrap_or_default().try_into().unwrap_or_default()
}

pub fn stamp(time: jiff::Timestamp) -> Timestamp {
    Timestamp(format!("{time:.3}"))
}
