//! Waking an idle session when the owner writes. Claude Code's wake-up hook waits here; Codex is
//! given a prompt, and its hook for that prompt then carries the comments.

use std::time::Duration;

use shared::{Change, Role, SessionId, Status};
use tokio::sync::broadcast::{Receiver, error::RecvError};
use tokio_util::sync::CancellationToken;

use super::{Letter, deliver};
use crate::{
    agents::codex,
    domain::{App, sessions::Tracked},
    error::{Error, Result},
};

/// Outlasts any working day.
pub const LONGEST_WAIT: Duration = Duration::from_secs(23 * 60 * 60);

pub enum Woken {
    With(Vec<Letter>),
    /// The session went back to work or ended, a newer wait took over, or the time is up.
    Not,
}

fn can_be_woken(session: &Tracked) -> bool {
    session.has_mail && session.status == Some(Status::Idle) && !session.is_guessed()
}

/// Waits until the session is idle and has comments. The wait may begin before the Stop event that
/// makes it idle is recorded, since the client runs both hooks at once.
pub async fn wait(app: &App, hook_id: &str) -> Result<Woken> {
    let bus = app.store.subscribe();
    let listening = Listening::start(app, hook_id);
    tokio::select! {
        woken = listen(app, hook_id, bus) => woken,
        () = listening.replaced.cancelled() => Ok(Woken::Not),
        () = tokio::time::sleep(LONGEST_WAIT) => Ok(Woken::Not),
        () = app.stopping.cancelled() => Err(Error::unavailable("relaybay is stopping. Wait again once it is back.")),
    }
}

async fn listen(app: &App, hook_id: &str, mut bus: Receiver<Change>) -> Result<Woken> {
    loop {
        let session = Tracked::by_hook(&mut *app.store.pool().acquire().await?, hook_id).await?;
        let Some(session) = session.filter(|it| it.has_current(hook_id) && !it.has_ended()) else {
            return Ok(Woken::Not);
        };
        if can_be_woken(&session) {
            let letters = hand_over(app, session.id).await?;
            if !letters.is_empty() {
                return Ok(Woken::With(letters));
            }
        }
        loop {
            match bus.recv().await {
                Ok(change) if change.sessions().all(|id| id != session.id) => {}
                Ok(Change::StatusChanged { status: Status::Working, .. }) => return Ok(Woken::Not),
                Ok(_) | Err(RecvError::Lagged(_)) => break,
                Err(RecvError::Closed) => return Ok(Woken::Not),
            }
        }
    }
}

async fn hand_over(app: &App, id: SessionId) -> Result<Vec<Letter>> {
    let handed = app.write(Role::Agent.into(), async move |w| {
        let session = Tracked::get(&mut w.tx.db, id).await?;
        w.act_as(session.to_ref(&w.app.settings));
        if can_be_woken(&session) { deliver(w, id).await } else { Ok(Vec::new()) }
    });
    Ok(handed.await?.value)
}

/// Shows on the board that the session can be woken, for as long as its hook stays connected.
struct Listening<'a> {
    app: &'a App,
    hook_id: &'a str,
    replaced: CancellationToken,
}

impl<'a> Listening<'a> {
    fn start(app: &'a App, hook_id: &'a str) -> Self {
        let replaced = CancellationToken::new();
        app.presence.edit(hook_id, |entry| {
            entry.shown.listening = true;
            entry.waiter.replace(replaced.clone()).inspect(CancellationToken::cancel);
        });
        Self { app, hook_id, replaced }
    }
}

impl Drop for Listening<'_> {
    fn drop(&mut self) {
        self.app.presence.edit(self.hook_id, |entry| entry.shown.listening &= self.replaced.is_cancelled());
    }
}

/// Runs until the server stops.
pub async fn wake_codex_sessions(app: App) {
    let mut bus = app.store.subscribe();
    let nudge_on_news = async {
        loop {
            _ = nudge_idle(&app).await;
            while bus.recv().await.is_ok_and(|change| !may_call_for_a_nudge(&change)) {}
        }
    };
    app.stopping.run_until_cancelled(nudge_on_news).await;
}

fn may_call_for_a_nudge(change: &Change) -> bool {
    matches!(
        change,
        Change::CommentAdded { .. }
            | Change::SessionBound { .. }
            | Change::StatusChanged { status: Status::Idle, .. }
    )
}

async fn nudge_idle(app: &App) -> Result<()> {
    let idle = sqlx::query_as_unchecked!(
        Tracked,
        "SELECT * FROM tracked WHERE id IN (SELECT recipient FROM mail JOIN terminal ON session_id = recipient WHERE queueable)"
    );
    for session in idle.fetch_all(app.store.pool()).await?.into_iter().filter(can_be_woken) {
        let Some(hook_id) = session.hook_id else { continue };
        if app.presence.edit(&hook_id, |entry| std::mem::replace(&mut entry.nudged, true)) {
            continue;
        }
        let app = app.clone();
        tokio::spawn(async move {
            let error = codex::queue_wake_up(&hook_id).await.err().map(|error| format!("{error:#}"));
            // After a failure, the next comment tries again.
            app.presence.edit(&hook_id, |entry| {
                entry.nudged &= error.is_none();
                entry.shown.wake_error = error;
            });
        });
    }
    Ok(())
}
