//! Reading the event log.

use shared::{Event, EventId};

use super::prelude::*;
use crate::domain::events;

/// Read what happened on the board, oldest first. The answer ends with the since_id for the next call.
#[derive(Deserialize, JsonSchema)]
pub struct EventsSince {
    #[serde(default)]
    #[schemars(range(min = 0))]
    since_id: i64,
    project: Option<String>,
    /// 50 by default, at most 500
    #[schemars(range(min = 1))]
    limit: Option<u32>,
}

impl Tool for EventsSince {
    const NAME: &str = "events_since";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let since = EventId(self.since_id);
        let page =
            events::since(&call.app, since, given(self.project).as_deref(), self.limit.unwrap_or(50)).await?;
        let (lines, shown) = answer::fit(&page, "", line);
        Ok(match page.items[..shown].last() {
            None => format!("No new events. Next: since_id={since}"),
            Some(last) if page.more || shown < page.items.len() => {
                format!("{lines}\n\nThere are more. Next: since_id={}", last.id)
            }
            Some(last) => format!("{lines}\n\nNext: since_id={}", last.id),
        })
    }
}

fn line(event: &Event) -> String {
    let change = serde_json::json!(event.change);
    let subject =
        event.task.as_ref().map(|task| &task.0).or(event.project.as_ref().map(|project| &project.0));
    format!(
        "- #{} {} {}{} by {}: {}",
        event.id,
        answer::time(&event.at),
        change["type"].as_str().unwrap_or_default(),
        subject.map(|subject| format!(" {subject}")).unwrap_or_default(),
        event.actor,
        change["payload"],
    )
}
