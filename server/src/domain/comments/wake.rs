//! Waking an idle session when the owner writes. Claude Code's wake-up hook waits here; Codex is
//! given a prompt, and its hook for that prompt then carries the comments.

use std::time::{Duration, Instant};

use shared::{Change, Role, SessionId, Status, Timestamp};
use tokio::sync::broadcast::Receiver;
use tokio_util::sync::CancellationToken;

use super::{Post, deliver};
use crate::{
    agents::codex,
    clock,
    domain::{App, sessions::Tracked},
    error::{Error, Result},
    store::next,
};

/// Outlasts any working day.
pub const LONGEST_WAIT: Duration = Duration::from_secs(23 * 60 * 60);

/// How long a session's start may take to be recorded.
const START_PATIENCE: Duration = Duration::from_secs(5);

fn can_be_woken(app: &App, session: &Tracked) -> bool {
    let sits_at_its_prompt = session.status == Some(Status::Idle) || is_at_first_prompt(app, session);
    session.has_mail && sits_at_its_prompt && !session.is_guessed()
}

/// Only a session with a wake-up hook is known to be sitting there: Codex reports its start with its first prompt.
fn is_at_first_prompt(app: &App, session: &Tracked) -> bool {
    session
        .hook_id
        .as_ref()
        .is_some_and(|id| app.presence.edit(id, |entry| entry.at_first_prompt && entry.shown.listening))
}

/// How long until `session` is to be woken; `None` if it is not to be. A run of quiet comments wakes
/// it once, after the last.
async fn due_in(app: &App, session: &Tracked) -> Result<Option<Duration>> {
    if !can_be_woken(app, session) {
        return Ok(None);
    }
    let quiet_until = sqlx::query_scalar!(
        r#"SELECT iif(count(quiet_until) = count(*), max(quiet_until), NULL) AS "until?: Timestamp"
           FROM mail WHERE recipient = ?1 AND delivered_to IS NOT ?1"#,
        session.id,
    );
    Ok(Some(quiet_until.fetch_one(app.store.pool()).await?.as_ref().map(clock::until).unwrap_or_default()))
}

/// Waits until the session is idle and has comments. The wait may begin before the Stop or, `at_start`,
/// the SessionStart that it comes with is recorded, since the client runs both hooks at once.
///
/// `None` if the session went back to work or ended, a newer wait took over, or the time is up.
pub async fn wait(app: &App, hook_id: &str, at_start: bool) -> Result<Option<Post>> {
    let bus = app.store.subscribe();
    let listening = Listening::start(app, hook_id);
    tokio::select! {
        woken = listen(app, hook_id, bus, at_start) => woken,
        () = listening.replaced.cancelled() => Ok(None),
        () = tokio::time::sleep(LONGEST_WAIT) => Ok(None),
        () = app.stopping.cancelled() => Err(Error::unavailable("relaybay is stopping. Wait again once it is back.")),
    }
}

async fn listen(app: &App, hook_id: &str, mut bus: Receiver<Change>, at_start: bool) -> Result<Option<Post>> {
    let (mut has_begun, starts_by) = (!at_start, Instant::now() + START_PATIENCE);
    loop {
        let session = Tracked::by_hook(&mut *app.store.pool().acquire().await?, hook_id).await?;
        let session = session.filter(|it| it.has_current(hook_id) && !it.has_ended());
        if session.is_none() && !has_begun {
            let is_status = |change: &Change| matches!(change, Change::StatusChanged { .. });
            has_begun = next(&mut bus, starts_by.saturating_duration_since(Instant::now()), is_status)
                .await
                .is_none();
            continue;
        }
        has_begun = true;
        let Some(session) = session else {
            return Ok(None);
        };
        let due = due_in(app, &session).await?.unwrap_or(LONGEST_WAIT);
        if due.is_zero()
            && let Some(post) = hand_over(app, session.id).await?.if_any()
        {
            return Ok(Some(post));
        }
        let news = next(&mut bus, due, |change| change.sessions().any(|id| id == session.id)).await;
        if matches!(news, Some(Change::StatusChanged { status: Status::Working, .. }))
            && !is_at_first_prompt(app, &session)
        {
            return Ok(None);
        }
    }
}

async fn hand_over(app: &App, id: SessionId) -> Result<Post> {
    let handed = app.write(Role::Agent.into(), async move |w| {
        let session = Tracked::get(&mut w.tx.db, id).await?;
        w.act_as(session.to_ref(&w.app.settings));
        if can_be_woken(w.app, &session) { deliver(w, id).await } else { Ok(Post::default()) }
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
            let due = nudge_idle(&app).await.unwrap_or(LONGEST_WAIT);
            next(&mut bus, due, may_call_for_a_nudge).await;
        }
    };
    app.stopping.run_until_cancelled(nudge_on_news).await;
}

fn may_call_for_a_nudge(change: &Change) -> bool {
    matches!(
        change,
        Change::CommentAdded { .. }
            | Change::HandoffUpdated { tells: Some(_), .. }
            | Change::SessionBound { .. }
            | Change::StatusChanged { status: Status::Idle, .. }
    )
}

/// Returns how long until the next one is due.
async fn nudge_idle(app: &App) -> Result<Duration> {
    let idle = sqlx::query_as_unchecked!(
        Tracked,
        "SELECT * FROM tracked WHERE has_mail AND id IN (SELECT session_id FROM terminal WHERE queueable AND status = 'idle')"
    );
    let mut soonest = LONGEST_WAIT;
    for session in idle.fetch_all(app.store.pool()).await? {
        let due = due_in(app, &session).await?.unwrap_or(LONGEST_WAIT);
        if !due.is_zero() {
            soonest = soonest.min(due);
            continue;
        }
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
    Ok(soonest)
}
