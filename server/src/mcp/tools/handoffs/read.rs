//! Reading and listing handoffs.

use std::time::Duration;

use shared::{Handoff, HandoffStatus};

use super::prelude::*;
use crate::domain::{handoffs::Filter, paging::Window};

/// Read a handoff with its result and audit trail.
#[derive(Deserialize, JsonSchema)]
pub struct ReadHandoff {
    handoff_id: String,
    /// Wait this long for it to end, 45 at most
    wait_seconds: Option<u32>,
    /// The character of task_description and result.summary to go on from, after a cut
    offset: Option<u32>,
}

impl Tool for ReadHandoff {
    const NAME: &str = "read_handoff";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let patience = Duration::from_secs(self.wait_seconds.unwrap_or(0).into());
        let mut handoff = handoffs::wait_for(&call.app, &self.handoff_id, patience).await?;
        let (assignment, result) = (&mut handoff.envelope.assignment, &mut handoff.envelope.result);
        for text in
            result.iter_mut().map(|result| &mut result.summary).chain([&mut assignment.task_description])
        {
            *text = text.chars().skip(self.offset.unwrap_or(0) as usize).collect();
        }
        Ok(whole(&call, Some(handoff)))
    }
}

fn whole(call: &Call, handoff: Option<Handoff>) -> String {
    let (envelope, events) = handoff.map(|it| (it.envelope, it.events)).unzip();
    json_answer::object(
        json!({ "envelope": envelope, "events": events.unwrap_or_default() }),
        call.warnings(Vec::new()),
    )
}

/// Read the newest handoff that waits in your project; `envelope` is null if none does. To work on it, call claim_handoff.
#[derive(Deserialize, JsonSchema)]
pub struct ReadLatestHandoff {
    assigned_to: Option<Peer>,
    /// Your folder, if you connect over HTTP
    working_dir: Option<String>,
}

impl Tool for ReadLatestHandoff {
    const NAME: &str = "read_latest_handoff";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let folder = given(self.working_dir);
        let mut open =
            handoffs::open(&call.app, &call.asker(), folder.as_deref(), self.assigned_to, Window::first(1))
                .await?;
        match open.items.pop() {
            Some(newest) => Ok(whole(&call, Some(handoffs::get(&call.app, &newest.id.0).await?))),
            None => Ok(whole(&call, None)),
        }
    }
}

/// List the handoffs that wait in your project, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListOpenHandoffs {
    assigned_to: Option<Peer>,
    /// Your folder, if you connect over HTTP
    working_dir: Option<String>,
    #[serde(flatten)]
    paged: Paged,
}

impl Tool for ListOpenHandoffs {
    const NAME: &str = "list_open_handoffs";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let (folder, window) = (given(self.working_dir), self.paged.window(20));
        let page =
            handoffs::open(&call.app, &call.asker(), folder.as_deref(), self.assigned_to, window).await?;
        Ok(json_answer::list(Self::NAME, &page, window.offset, |it| {
            let path = handoffs::envelope_path(&call.app, &it.id);
            json!({ "id": it.id, "title": it.task_title, "assigned_to": it.target_agent, "status": it.status, "created_at": it.created_at, "tags": it.tags, "path": path })
        }))
    }
}

/// List the handoffs of all projects, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListHandoffs {
    source_agent: Option<Peer>,
    target_agent: Option<Peer>,
    status: Option<HandoffStatus>,
    #[serde(flatten)]
    paged: Paged,
}

impl Tool for ListHandoffs {
    const NAME: &str = "list_handoffs";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let filter = Filter {
            source: self.source_agent,
            target: self.target_agent,
            status: self.status,
            needs_owner: false,
        };
        let window = self.paged.window(20);
        Ok(json_answer::list(
            Self::NAME,
            &handoffs::list(&call.app, filter, window).await?,
            window.offset,
            |it| {
                json!({
                    "id": it.id,
                    "created_at": it.created_at,
                    "source_agent": it.source_agent,
                    "target_agent": it.target_agent,
                    "status": it.status,
                    "task_title": it.task_title,
                    "execution_mode": it.execution_mode,
                    "auto_spawn": it.auto_spawn,
                })
            },
        ))
    }
}
