//! One run of a handoff's target, from its start to the end of all that it started.

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::Context;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::json;
use shared::{Assignment, Envelope, HandoffId, HandoffStatus, Peer, Role, Spawn, excerpt, limits};
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    finish::{Cut, Ending, finish},
    prompt,
    record::{self, Record},
    run_log::Log,
    scope::Baseline,
};
use crate::{
    agents::{
        output::{self, Event},
        process::{self, Process},
    },
    clock,
    domain::{
        App,
        guard::{Call, Input},
    },
    error::Result,
    home::random_bytes,
};

/// How long a run gets to end its own children once it is told to stop, and its pipes to drain.
const GRACE: Duration = Duration::from_millis(600);
const MOST_DENIALS: usize = 50;
/// The variable by which all that a run has started is known.
const MARK: &str = "RELAYBAY_RUN";

pub async fn run(app: &App, id: &HandoffId, cancelled: &CancellationToken) -> Result<()> {
    let session = uuid::Builder::from_random_bytes(random_bytes()).into_uuid().to_string();
    let Some(envelope) = begin(app, id, session.clone()).await? else { return Ok(()) };
    let ending = match start(app, &envelope, &session) {
        Ok((child, logs)) => follow(app, &envelope, child, logs, cancelled).await,
        Err(error) => {
            Ending::Cut { spawn: None, why: Cut::CannotStart(format!("It could not be started: {error:#}")) }
        }
    };
    finish(app, id, ending).await.map(drop)
}

/// `None` if it is no longer queued.
async fn begin(app: &App, id: &HandoffId, session: String) -> Result<Option<Envelope>> {
    let baseline = Baseline::take(&Record::read(app, &id.0).await?.envelope).await;
    let begun = record::change(app, Role::Agent.into(), &id.0, async move |w, record| {
        if record.envelope.status == HandoffStatus::Queued {
            baseline.store(w, record).await?;
            record.run_session =
                Some(session).filter(|_| record.envelope.assignment.target_agent == Peer::Claude);
            let spawn = Spawn {
                started_at: w.tx.now.clone(),
                session_id: record.run_session.clone(),
                ..Spawn::default()
            };
            (record.envelope.status, record.envelope.spawn) = (HandoffStatus::Spawning, Some(spawn));
            record.audit("spawn_started", json!({ "binary": record.envelope.audit_metadata.cli_detection.resolved_path, "cwd": record.envelope.folder() }));
            w.app.handoffs.tracks.begin(record.id(), None);
        }
        Ok(())
    });
    Ok(Some(begun.await?.value.envelope).filter(|envelope| envelope.status == HandoffStatus::Spawning))
}

fn start(app: &App, envelope: &Envelope, session: &str) -> anyhow::Result<(Child, [Log; 2])> {
    let argv = prompt::with_launch(app, &envelope.assignment, envelope.folder(), |launch| {
        launch.argv_to_spawn(session)
    })?;
    let logs = [Log::create(app, &envelope.id, "stdout.log")?, Log::create(app, &envelope.id, "stderr.log")?];
    let child = Command::new(&argv[0])
        .args(&argv[1..])
        .current_dir(envelope.folder().context("it has no folder")?)
        .env_clear()
        .envs(app.settings.inherited())
        .env(MARK, &envelope.id.0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0)
        .kill_on_drop(true)
        .spawn()?;
    Ok((child, logs))
}

async fn follow(
    app: &App,
    envelope: &Envelope,
    mut child: Child,
    [mut out, mut err]: [Log; 2],
    cancelled: &CancellationToken,
) -> Ending {
    let (started, pid) = (Instant::now(), child.id().unwrap_or_default().cast_signed());
    let process = Process::find(pid).map(|(process, _)| process.to_string());
    _ = record::jot(app, &envelope.id, |record| record.process = process).await;

    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let mut heard = Heard { app, envelope, spawn: envelope.spawn.clone().unwrap_or_default(), failure: None };
    let mut refused = Vec::new();
    let (cut, exit_code) = {
        let feed = async { stdin?.write_all(prompt::of(envelope).as_bytes()).await.ok() };
        let listen = async {
            let mut lines = out.copying(stdout?);
            while let Some(line) = lines.next().await {
                heard.take(&line).await;
            }
            Some(())
        };
        let note_errors = async {
            let mut lines = err.copying(stderr?);
            while let Some(line) = lines.next().await {
                refused.extend(output::denial_in(&line).filter(|_| refused.len() < MOST_DENIALS));
            }
            Some(())
        };
        let mut pipes =
            std::pin::pin!(futures::future::maybe_done(async { tokio::join!(feed, listen, note_errors) }));
        let mut ended = std::pin::pin!(outlast(app, &envelope.id, &mut child, pid, cancelled));
        let ended = tokio::select! {
            ended = &mut ended => ended,
            () = &mut pipes => ended.await,
        };
        // A process that left the group may hold the pipes open.
        _ = timeout(GRACE, pipes).await;
        ended
    };

    heard.spawn.denials.extend(refused);
    let spawn = Box::new(Spawn {
        finished_at: Some(clock::now()),
        exit_code,
        duration_ms: started.elapsed().as_millis().try_into().ok(),
        stdout_tail: out.tail(),
        stderr_tail: err.tail(),
        ..heard.spawn
    });
    app.presence.forget(&envelope.id.0);
    match cut {
        Some(why) => Ending::Cut { spawn: Some(spawn), why },
        None => Ending::Exited { spawn, failure: heard.failure },
    }
}

/// Waits for the run's end, or brings it about. Either way, nothing that it started is left.
async fn outlast(
    app: &App,
    id: &HandoffId,
    child: &mut Child,
    pid: i32,
    cancelled: &CancellationToken,
) -> (Option<Cut>, Option<i32>) {
    let signal = |signal| Pid::from_raw(pid).map(|group| kill_process_group(group, signal));
    let cut = tokio::select! {
        _ = child.wait() => None,
        () = cancelled.cancelled() => Some(Cut::Cancelled),
        () = app.stopping.cancelled() => Some(Cut::ServerStopped),
        () = sleep(Duration::from_secs(app.settings.run_time_limit_seconds.into())) => Some(Cut::TimedOut),
    };
    signal(Signal::TERM);
    _ = timeout(GRACE, child.wait()).await;
    signal(Signal::KILL);
    end_strays(id).await;
    (cut, child.wait().await.ok().and_then(|status| status.code()))
}

/// Claude Code gives each command a process group of its own.
pub async fn end_strays(id: &HandoffId) {
    let mark = format!("{MARK}={id}");
    _ = tokio::task::spawn_blocking(move || process::kill_all_with(&mark)).await;
}

/// What the run's output has said so far.
struct Heard<'a> {
    app: &'a App,
    envelope: &'a Envelope,
    spawn: Spawn,
    failure: Option<String>,
}

impl Heard<'_> {
    async fn take(&mut self, line: &str) {
        let (id, tracks) = (&self.envelope.id, &self.app.handoffs.tracks);
        let events = match serde_json::from_str(line) {
            Ok(json) => output::events(&json, self.envelope.folder()),
            Err(_) => Vec::new(),
        };
        self.app.presence.edit(&id.0, |entry| {
            entry.shown.seen_at = Some(clock::now());
            let latest = events.iter().rev().find_map(Event::line).map(|line| excerpt(&line, limits::TITLE));
            entry.shown.activity = latest.or(entry.shown.activity.take());
        });
        let Assignment { target_agent, execution_mode, .. } = &self.envelope.assignment;
        let cannot_write = *target_agent == Peer::Codex && !execution_mode.writes();
        for event in events {
            match event {
                Event::Started(session) => {
                    tracks.note(id, None);
                    self.spawn.session_id = Some(session.clone());
                    _ = record::jot(self.app, id, |record| record.run_session = Some(session)).await;
                }
                Event::Said(text) => {
                    self.spawn.final_message = Some(text.chars().take(limits::RESULT).collect())
                }
                Event::Uses { call: Some(Call { input: Input::Shell(_), .. }), .. } if cannot_write => {}
                Event::Uses { call, .. } => tracks.note(id, call.as_ref()),
                Event::Used => tracks.note(id, None),
                Event::Denied(call) => {
                    self.spawn.denials.extend((self.spawn.denials.len() < MOST_DENIALS).then_some(call))
                }
                Event::Spent(usage) => self.spawn.usage = Some(usage),
                Event::Failed(why) => self.failure = Some(why),
            }
        }
    }
}
