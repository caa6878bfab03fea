//! Times as the database holds them. They are for display; event ids give the order.

use jiff::SignedDuration;
use shared::Timestamp;

pub fn now() -> Timestamp {
    stamp(jiff::Timestamp::now())
}

pub fn days_ago(days: u16) -> Timestamp {
    stamp(jiff::Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days)))
}

fn stamp(time: jiff::Timestamp) -> Timestamp {
    Timestamp(format!("{time:.3}"))
}
