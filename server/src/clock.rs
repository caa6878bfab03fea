//! Times as the database holds them. They are for display; event ids give the order.

use std::time::Duration;

use jiff::SignedDuration;
use shared::Timestamp;

pub fn now() -> Timestamp {
    stamp(jiff::Timestamp::now())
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

fn stamp(time: jiff::Timestamp) -> Timestamp {
    Timestamp(format!("{time:.3}"))
}
