//! The end of a handoff, however it comes: the scope check, the status, and who is told.

use itertools::Itertools;
use serde_json::json;
use shared::{
    Claim, Envelope, ExecutionMode, Failure, HandoffId, HandoffResult, HandoffStatus, Role, Spawn, Written,
    excerpt, limits,
};

use super::{
    record::{self, Record},
    scope,
};
use crate::{
    domain::{App, reports},
    error::Result,
};

/// Words by which a client says that it cannot sign in.
const SIGN_IN_TROUBLE: [&str; 8] = [
    "/login",
    "codex login",
    "logged in",
    "api key",
    "api_key",
    "unauthorized",
    "authenticat",
    "environment variable",
];

pub enum Ending {
    /// Its claimer has called `complete_handoff`.
    Reported,
    Abandoned,
    /// `failure` is what the client itself gave as the reason.
    Exited {
        spawn: Box<Spawn>,
        failure: Option<String>,
    },
    Cut {
        spawn: Option<Box<Spawn>>,
        why: Cut,
    },
}

pub enum Cut {
    Cancelled,
    TimedOut,
    ServerStopped,
    CannotStart(String),
}

/// A handoff that has ended meanwhile stays as it is.
pub async fn finish(app: &App, id: &HandoffId, ending: Ending) -> Result<Written<Envelope>> {
    let checked = scope::check(app, &Record::read(app, &id.0).await?).await?;
    let ended = record::change(app, Role::Agent.into(), &id.0, async move |w, record| {
        if record.envelope.status.is_final() {
            return Ok(());
        }
        let had_begun = matches!(record.envelope.status, HandoffStatus::Claimed | HandoffStatus::Spawning);
        let reported = record.envelope.result.take().unwrap_or_default();
        record.envelope.result = had_begun.then_some(HandoffResult {
            reported: reported.reported,
            summary: reported.summary,
            ..checked
        });
        let is_cancelled = matches!(ending, Ending::Cut { why: Cut::Cancelled, .. });
        settle(w.app, record, ending, is_cancelled);
        scope::Baseline::forget(w, record).await?;
        (record.untold, record.envelope.approval, record.process) =
            (record.source_session.is_some(), None, None);

        w.actor.name = Some(record.envelope.assignment.target_agent.client().label().into());
        if let Some((task, _)) = record.task.as_ref().filter(|_| had_begun) {
            reports::append(w, *task, report(&record.envelope)).await?;
        }
        if is_cancelled {
            w.actor = Role::Owner.into();
        }
        Ok(())
    });
    Ok(ended.await?.map(|record| record.envelope))
}

fn settle(app: &App, record: &mut Record, ending: Ending, is_cancelled: bool) {
    let was_spawned = record.envelope.status == HandoffStatus::Spawning;
    let envelope = &mut record.envelope;
    let failure = match ending {
        Ending::Reported => own_failure(envelope),
        Ending::Abandoned if envelope.result.as_ref().is_some_and(|it| it.reported.is_some()) => {
            own_failure(envelope)
        }
        Ending::Abandoned => Some(("abandoned", "The session that claimed it ended with no result.".into())),
        Ending::Exited { spawn, failure } => {
            envelope.spawn = Some(*spawn);
            run_failure(envelope, failure).or_else(|| own_failure(envelope))
        }
        Ending::Cut { spawn, why } => {
            envelope.spawn = spawn.map(|spawn| *spawn).or(envelope.spawn.take());
            Some(match why {
                Cut::Cancelled => ("cancelled", "The owner cancelled it.".into()),
                Cut::TimedOut => (
                    "timed_out",
                    format!(
                        "It ran for {} seconds, which is the setting `run_time_limit_seconds`.",
                        app.settings.run_time_limit_seconds
                    ),
                ),
                Cut::ServerStopped => {
                    ("server_stopped", "The server stopped while it ran. Retry it from the board.".into())
                }
                Cut::CannotStart(cause) => ("spawn_error", cause),
            })
        }
    };
    if let Some(result) = envelope.result.as_mut().filter(|result| result.summary.is_empty()) {
        result.summary =
            envelope.spawn.as_ref().and_then(|spawn| spawn.final_message.clone()).unwrap_or_default();
    }
    envelope.status = match failure {
        None => HandoffStatus::Completed,
        Some(_) if is_cancelled => HandoffStatus::Cancelled,
        Some(_) => HandoffStatus::Failed,
    };
    envelope.error = failure.map(|(code, message)| Failure { code: code.into(), message });

    let flagged = envelope.result.iter().flat_map(HandoffResult::flagged).cloned().collect_vec();
    let (status, spawn, error) =
        (envelope.status, envelope.spawn.clone().unwrap_or_default(), envelope.error.clone());
    let mut detail =
        error.map_or(json!({}), |error| json!({ "reason": error.code, "message": error.message }));
    record.needs_owner = !flagged.is_empty();
    if record.needs_owner {
        record.note("scope_violation", json!({ "files": flagged }));
    }
    if was_spawned {
        (detail["exit_code"], detail["duration_ms"]) = (json!(spawn.exit_code), json!(spawn.duration_ms));
        record.audit(
            if status == HandoffStatus::Completed { "spawn_completed" } else { "spawn_failed" },
            detail,
        );
    } else {
        record.note(status.as_str(), detail);
    }
}

fn own_failure(envelope: &Envelope) -> Option<(&'static str, String)> {
    (envelope.result.as_ref()?.reported == Some(Claim::Failed))
        .then(|| ("reported_failure", "The target reported that it failed.".into()))
}

/// An exit code of 0 does not mean that the work was done.
fn run_failure(envelope: &Envelope, said: Option<String>) -> Option<(&'static str, String)> {
    let (spawn, result) = (envelope.spawn.as_ref()?, envelope.result.as_ref()?);
    if said.is_some() || spawn.exit_code != Some(0) {
        let exit =
            spawn.exit_code.map_or("A signal ended it.".into(), |code| format!("It exited with {code}."));
        let cause = said.as_deref().or(spawn.stderr_tail.lines().last()).unwrap_or_default();
        let message = format!("{exit} {}", excerpt(cause, limits::NOTE));
        return Some(match SIGN_IN_TROUBLE.iter().any(|words| cause.to_lowercase().contains(words)) {
            true => (
                "cannot_sign_in",
                format!(
                    "{message} It could not sign in. A run gets few variables: add those that it needs to the setting `pass_env`."
                ),
            ),
            false => (if said.is_some() { "run_error" } else { "nonzero_exit" }, message),
        });
    }
    let changed_nothing = envelope.assignment.execution_mode == ExecutionMode::Patch
        && result.scope_unchecked.is_none()
        && result.changed_files.iter().all(|file| file.by == shared::Author::Meanwhile);
    let denied = spawn.denials.first().filter(|_| result.reported.is_none() || changed_nothing)?;
    Some((
        "work_denied",
        format!("Its client denied {} of its calls, the first being: {denied}", spawn.denials.len()),
    ))
}

fn report(envelope: &Envelope) -> String {
    let result = envelope.result.clone().unwrap_or_default();
    let file = |file: &shared::ChangedFile| match file.violation.filter(|_| file.flagged) {
        Some(violation) => format!("- `{}`: **{}**", file.path, violation.label()),
        None if file.by == shared::Author::Meanwhile => format!("- `{}`: {}", file.path, file.by),
        None => format!("- `{}`", file.path),
    };
    let parts = [
        Some(format!("Handoff {}: {}", envelope.status, envelope.assignment.task_title)),
        envelope.error.as_ref().map(|error| error.message.clone()),
        Some(result.summary).filter(|summary| !summary.is_empty()),
        (!result.changed_files.is_empty()).then(|| {
            format!("Changed files:\n{}", result.changed_files.iter().take(50).map(file).join("\n"))
        }),
        Some(format!("Handoff {}.", envelope.id)),
    ];
    parts.iter().flatten().join("\n\n")
}
