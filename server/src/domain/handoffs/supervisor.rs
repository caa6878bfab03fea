//! The queue of runs: it starts what waits as places come free, and ends what nobody else will.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use shared::{Change, HandoffId, HandoffStatus};
use tokio::sync::Notify;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    finish::{Cut, Ending, finish},
    run,
};
use crate::{
    agents::process::Process,
    domain::{App, Caller},
    error::{Error, Result},
    store,
};

#[derive(Default)]
pub struct Runs {
    /// Each with the token that cancels it.
    running: Mutex<HashMap<HandoffId, CancellationToken>>,
    freed: Notify,
    tasks: TaskTracker,
}

impl Runs {
    pub fn has_room(&self, app: &App) -> bool {
        self.running.lock().len() < app.settings.max_parallel_runs.into()
    }

    /// Whether it was running.
    pub fn cancel(&self, id: &HandoffId) -> bool {
        self.running.lock().get(id).inspect(|token| token.cancel()).is_some()
    }

    pub async fn wind_down(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }
}

pub fn stop_server_if_idle(app: &App, caller: &Caller) -> Result<()> {
    caller.must_be_owner("replace the server")?;
    // Held to the end, so that no run starts in between.
    let running = app.handoffs.runs.running.lock();
    if !running.is_empty() {
        return Err(Error::conflict("A handoff is running. Try again once it has ended."));
    }
    app.stopping.cancel();
    Ok(())
}

/// A run that the last server left behind has nobody to read its output, so it is ended.
pub async fn start(app: &App) -> Result<()> {
    let left = sqlx::query!("SELECT id, process FROM handoff WHERE status = 'spawning'")
        .fetch_all(app.store.pool())
        .await?;
    for row in left {
        row.process.as_deref().and_then(Process::parse).iter().for_each(Process::kill_group);
        run::end_strays(&row.id).await;
        finish(app, &row.id, Ending::Cut { spawn: None, why: Cut::ServerStopped }).await?;
    }
    let (app, mut bus) = (app.clone(), app.store.subscribe());
    tokio::spawn(app.stopping.clone().run_until_cancelled_owned(async move {
        loop {
            if let Err(error) = dispatch(&app).await {
                tracing::warn!(%error, "cannot start the handoffs that wait");
            }
            tokio::select! {
                _ = store::next(&mut bus, Duration::from_hours(24), may_be_work) => {}
                () = app.handoffs.runs.freed.notified() => {}
            }
        }
    }));
    Ok(())
}

fn may_be_work(change: &Change) -> bool {
    use HandoffStatus::{Claimed, Queued};
    matches!(
        change,
        Change::HandoffCreated { status: Queued, .. }
            | Change::HandoffUpdated { status: Queued | Claimed, .. }
    )
}

async fn dispatch(app: &App) -> Result<()> {
    let waiting = sqlx::query!(
        r#"SELECT id, abandoned AS "abandoned: bool" FROM handoff
           WHERE status = 'queued' AND NOT needs_owner OR status = 'claimed' AND abandoned ORDER BY number"#
    );
    let runs = &app.handoffs.runs;
    for row in waiting.fetch_all(app.store.pool()).await? {
        if row.abandoned {
            finish(app, &row.id, Ending::Abandoned).await?;
        } else if runs.has_room(app) && !runs.running.lock().contains_key(&row.id) {
            let (app, cancelled) = (app.clone(), CancellationToken::new());
            runs.running.lock().insert(row.id.clone(), cancelled.clone());
            if app.stopping.is_cancelled() {
                break;
            }
            runs.tasks.spawn(async move {
                let outcome = run::run(&app, &row.id, &cancelled).await;
                app.handoffs.runs.running.lock().remove(&row.id);
                match outcome {
                    Ok(()) => app.handoffs.runs.freed.notify_one(),
                    Err(error) => tracing::warn!(%error, handoff = %row.id, "cannot record a run"),
                }
            });
        }
    }
    Ok(())
}
