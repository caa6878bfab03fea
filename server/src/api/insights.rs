//! Insights, and the digest of what is new.

use shared::{Digest, EventId, Insights};

use super::prelude::*;
use crate::domain::insights;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Period {
    /// 30 by default, at most 366.
    days: Option<u16>,
    /// Where days begin, in minutes east of UTC.
    #[serde(default)]
    utc_offset: i16,
}

/// Read a project's tasks by stage, time in each stage, waits for the owner and handoffs' usage, by day.
#[utoipa::path(get, path = "/projects/{slug}/insights", params(Period), responses((status = OK, body = Insights)))]
pub async fn get_insights(
    State(app): State<App>,
    Path(slug): Path<String>,
    Query(period): Query<Period>,
) -> Result<Json<Insights>> {
    insights::of_project(&app, &slug, period.days.unwrap_or(30), period.utc_offset).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Seen {
    /// The id of the last event that was seen.
    #[serde(default)]
    since: EventId,
}

/// Sum up what agents have done after an event.
#[utoipa::path(get, path = "/digest", params(Seen), responses((status = OK, body = Digest)))]
pub async fn get_digest(State(app): State<App>, Query(seen): Query<Seen>) -> Result<Json<Digest>> {
    insights::since(&app, seen.since).await.map(Json)
}
