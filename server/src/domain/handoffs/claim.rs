//! The target's side: taking a handoff, and reporting on it.

use serde_json::json;
use shared::{Claim, Envelope, HandoffResult, HandoffStatus, Peer, ProblemKind, Written, limits};

use super::{
    Asker,
    finish::{Ending, finish},
    read,
    record::{self, Record},
    scope,
};
use crate::{
    domain::{App, Write, paging::Window, text::Door},
    error::{Error, Result},
};

/// That handoff, or else the newest on offer. `None` if none is.
pub async fn claim(
    app: &App,
    asker: &Asker,
    id: Option<String>,
    target: Option<Peer>,
    working_dir: Option<&str>,
) -> Result<Option<Written<Envelope>>> {
    if let Some(id) = id {
        return take(app, asker, &id).await.map(Some);
    }
    // Whoever loses a race for the newest goes on to the next.
    while let Some(newest) =
        read::open(app, asker, working_dir, target.or(asker.client), Window::first(1)).await?.items.pop()
    {
        match take(app, asker, &newest.id.0).await {
            Err(lost) if lost.kind == ProblemKind::Conflict => {}
            taken => return taken.map(Some),
        }
    }
    Ok(None)
}

async fn take(app: &App, asker: &Asker, id: &str) -> Result<Written<Envelope>> {
    let (hook_id, before) = (asker.hook_id.clone(), Record::read(app, id).await?);
    let begins = before.envelope.status == HandoffStatus::Recorded;
    let baseline = if begins { Some(scope::Baseline::take(&before.envelope).await) } else { None };

    let taken = record::change(app, asker.caller.clone(), id, async move |w, record| {
        match (record.envelope.status, baseline) {
            (HandoffStatus::Recorded, Some(baseline)) => {
                baseline.store(w, record).await?;
                (record.envelope.status, record.envelope.error) = (HandoffStatus::Claimed, None);
                w.app.handoffs.tracks.begin(record.id(), hook_id);
            }
            // Its prompt has a run claim what is its own already.
            (HandoffStatus::Spawning, _)
                if record.envelope.claimed.is_none() && may_be_its_run(record, hook_id.as_deref()) => {}
            (HandoffStatus::Claimed | HandoffStatus::Spawning, _)
                if record.claimer.is_some() && record.claimer == w.actor.session =>
            {
                return Ok(());
            }
            _ => return Err(not_free(record)),
        }
        (record.claimer, record.envelope.claimed) = (w.actor.session.filter(|_| w.linked), Some(w.mark()));
        record.note("claimed", json!({ "by": w.actor.to_string() }));
        Ok(())
    });
    Ok(taken.await?.map(|record| record.envelope))
}

fn may_be_its_run(record: &Record, hook_id: Option<&str>) -> bool {
    record.run_session.as_deref().zip(hook_id).is_none_or(|(run, caller)| run == caller)
}

fn not_free(Record { envelope, .. }: &Record) -> Error {
    let state = match (&envelope.claimed, envelope.status) {
        (_, status) if status.is_final() => format!("is {status} already"),
        (Some(claim), _) => format!("is held by {} since {}", claim.by, claim.at),
        (None, HandoffStatus::Queued) => "waits for its own run".into(),
        (None, _) => "is held by its own run".into(),
    };
    Error::conflict(format!("The handoff {} {state}. Leave it, and do none of its work.", envelope.id))
        .coded("not_claimable")
}

/// A spawned run's word is kept until its process ends, which is what settles it.
pub async fn complete(
    app: &App,
    asker: &Asker,
    id: &str,
    reported: Claim,
    summary: &str,
) -> Result<Written<Envelope>> {
    let before = Record::read(app, id).await?;
    let door = Door::of_project(app, before.project.as_ref().map_or("", |(_, slug)| &slug.0)).await?;
    let summary = door.block("summary", limits::RESULT).required(summary)?;
    let hook_id = asker.hook_id.clone();

    let noted = record::change(app, asker.caller.clone(), id, async move |w, record| {
        if !may_complete(w, record, hook_id.as_deref()) {
            return Err(not_free(record));
        }
        record.envelope.result =
            Some(HandoffResult { reported: Some(reported), summary, ..HandoffResult::default() });
        if record.envelope.status == HandoffStatus::Recorded {
            (record.envelope.status, record.envelope.claimed) = (HandoffStatus::Claimed, Some(w.mark()));
        }
        record.note("result_reported", json!({ "status": reported, "by": w.actor.to_string() }));
        Ok(())
    });
    let noted = noted.await?;
    match noted.value.envelope.status {
        HandoffStatus::Spawning => Ok(noted.map(|record| record.envelope)),
        _ => finish(app, noted.value.id(), Ending::Reported).await,
    }
}

fn may_complete(w: &Write<'_>, record: &Record, hook_id: Option<&str>) -> bool {
    match record.envelope.status {
        HandoffStatus::Recorded => !record.is_history,
        HandoffStatus::Claimed => {
            record.claimer.zip(w.actor.session).is_none_or(|(claimer, caller)| claimer == caller)
        }
        HandoffStatus::Spawning => may_be_its_run(record, hook_id),
        _ => false,
    }
}
