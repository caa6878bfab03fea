//! What the owner does with a handoff on the board.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use shared::{Envelope, Handoff, HandoffStatus, NewHandoff, Role, Written};

use super::{
    admission::{Admission, Standing},
    create::create,
    finish::{Cut, Ending, finish},
    read,
    record::{self, Record},
    worktree,
};
use crate::{
    agents::launch,
    domain::{App, Caller, atlas},
    error::{Error, Result},
};

#[derive(Clone, Copy, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Start its run, or allow one that waits for the owner.
    Run,
    Cancel,
    /// Run a new handoff with the same assignment. The answer is that one.
    Retry,
    /// Take its flagged files out of the Inbox.
    Acknowledge,
    /// Only once it is clean and merged.
    RemoveWorktree,
}

pub async fn act(app: &App, caller: Caller, id: &str, action: Action) -> Result<Written<Handoff>> {
    caller.must_be_owner("run, cancel, retry or acknowledge a handoff")?;
    let record = Record::read(app, id).await?;
    let written = match action {
        Action::Run => run(app, caller, &record).await?,
        Action::Cancel => cancel(app, record).await?,
        Action::Retry => retry(app, caller, record.envelope).await?,
        Action::Acknowledge => {
            let seen = record::change(app, caller, id, async |_, record| {
                if record.envelope.approval.is_none() && std::mem::take(&mut record.needs_owner) {
                    record.note("acknowledged", json!({}));
                }
                Ok(())
            });
            seen.await?.map(|record| record.envelope)
        }
        Action::RemoveWorktree => {
            worktree::remove(&record.envelope).await?;
            let noted = record::change(app, caller, id, async |_, record| {
                record.envelope.checkout.iter_mut().for_each(|checkout| checkout.removed = true);
                record.note("worktree_removed", json!({}));
                Ok(())
            });
            noted.await?.map(|record| record.envelope)
        }
    };
    read::get(app, &written.value.id.0).await.map(|handoff| written.map(|_| handoff))
}

async fn run(app: &App, caller: Caller, record: &Record) -> Result<Written<Envelope>> {
    let mut envelope = record.envelope.clone();
    envelope.audit_metadata.cli_detection = launch::detect(envelope.assignment.target_agent);
    let policy =
        atlas::current(app).await?.policy_in(record.project.as_ref().map_or("", |(_, slug)| &slug.0)).spawn();
    match Admission::of(app, &envelope, Role::Owner, &Standing::default(), None, policy) {
        Admission::Barred(_, why) => return Err(Error::conflict(why)),
        Admission::Fails(_, why) => return Err(Error::conflict(why)),
        Admission::Now | Admission::Asks(_) => {}
    }
    let queued = record::change(app, caller, &record.id().0, async move |_, record| {
        if record.envelope.status != HandoffStatus::Recorded && record.envelope.approval.is_none() {
            return Err(Error::conflict(format!(
                "It is {} already. Retry it once it has ended.",
                record.envelope.status
            )));
        }
        let stored = &mut record.envelope;
        (stored.status, stored.approval, stored.error, record.needs_owner) =
            (HandoffStatus::Queued, None, None, false);
        stored.audit_metadata.cli_detection = envelope.audit_metadata.cli_detection;
        record.note("run_by_owner", json!({}));
        Ok(())
    });
    Ok(queued.await?.map(|record| record.envelope))
}

async fn cancel(app: &App, record: Record) -> Result<Written<Envelope>> {
    if record.envelope.status.is_final() {
        return Err(Error::conflict(format!("It is {} already.", record.envelope.status)));
    }
    if app.handoffs.runs.cancel(record.id()) {
        read::wait_for(app, &record.id().0, Duration::from_secs(10)).await?;
    }
    let ended = finish(app, record.id(), Ending::Cut { spawn: None, why: Cut::Cancelled }).await;
    // Its run may have started while the end was being stored.
    app.handoffs.runs.cancel(record.id());
    ended
}

async fn retry(
    app: &App,
    caller: Caller,
    Envelope { id, status, mut assignment, audit_metadata, .. }: Envelope,
) -> Result<Written<Envelope>> {
    if !status.is_final() {
        return Err(Error::conflict(format!("It is still {status}. Cancel it first.")));
    }
    assignment.placing.auto_spawn = true;
    let provenance = shared::Provenance { parent_handoff_id: Some(id.0), ..audit_metadata.provenance };
    create(app, &caller.into(), NewHandoff { assignment, audit_metadata: provenance }, None).await
}
