//! What has stopped an agent: a permission that it asks for, a question, an error, or the end of its turn.
//!
//! Commands and last words may hold anything, so none of this is stored or logged. Only `resolve`,
//! which is the owner's, leads to an allow.

mod ask;
mod request;
mod resolve;

use shared::{Allowance, Choice, Holdup, HoldupKind, Holdups, Part, SessionId};
use tokio::sync::{oneshot, watch};

pub(super) use self::ask::settle_for_codex;
pub use self::{
    ask::{LONGEST_UNATTENDED, Verdict, ask},
    request::Request,
    resolve::{list, resolve, revoke},
};
use super::{App, secrets, sessions::Tracked};
use crate::{clock, error::Result, home::random_bytes};

/// A session's oldest then gives way.
const MOST_OF_A_SESSION: usize = 20;
const LAST_WORDS: usize = 2_000;

/// Each open board follows it, which is also how the server knows that there is one.
#[derive(Default)]
pub struct Desk(watch::Sender<Table>);

#[derive(Default)]
pub struct Table {
    open: Vec<Open>,
    allowed: Vec<(Allowance, Request)>,
    /// What the guard is to let through once.
    passes: Vec<Request>,
}

struct Open {
    shown: Holdup,
    hook_id: String,
    request: Option<Request>,
    /// The hook that waits. When this is dropped, it ends with no verdict.
    waiter: Option<oneshot::Sender<Verdict>>,
}

/// What a session's next hook event says of what it was held up by.
pub enum Progress<'a> {
    Starts {
        subagent: Option<&'a str>,
    },
    Ran(&'a Request),
    /// A prompt, or the end of the turn.
    Turns,
}

impl Desk {
    pub fn follow(&self) -> watch::Receiver<Table> {
        self.0.subscribe()
    }

    pub fn has_any_of(&self, hook_id: &str) -> bool {
        self.0.borrow().open.iter().any(|open| open.hook_id == hook_id)
    }

    /// What was answered in the terminal leaves.
    pub fn note(&self, hook_id: &str, progress: &Progress) {
        self.remove(|open| {
            let asker = open.request.as_ref().and_then(|request| request.subagent.as_deref());
            let is_over = match progress {
                _ if open.shown.kind == HoldupKind::Guard => false,
                // Calls run side by side, so another's start says nothing of one whose hook still waits.
                Progress::Starts { subagent } => open.waiter.is_none() && asker == *subagent,
                Progress::Ran(ran) => open.request.as_ref().is_some_and(|asked| asked.led_to(ran)),
                // A subagent may work on in the background.
                Progress::Turns => asker.is_none() || open.waiter.is_none(),
            };
            open.hook_id == hook_id && is_over
        });
    }

    pub fn forget(&self, hook_id: &str) {
        self.0.send_if_modified(|table| {
            table.passes.retain(|pass| pass.hook_id != hook_id);
            table.allowed.extract_if(.., |(_, request)| request.hook_id == hook_id).count() > 0
        });
        self.remove(|open| open.hook_id == hook_id);
    }

    fn add(&self, new: Open) {
        self.0.send_modify(|Table { open, .. }| {
            let own: Vec<_> = (0..open.len()).filter(|at| open[*at].hook_id == new.hook_id).collect();
            if own.len() >= MOST_OF_A_SESSION {
                open.remove(own[0]);
            }
            open.push(new);
        });
    }

    fn remove(&self, is_meant: impl Fn(&Open) -> bool) -> Option<Open> {
        let mut removed = None;
        self.0.send_if_modified(|table| {
            removed = table.open.extract_if(.., |open| is_meant(open)).last();
            removed.is_some()
        });
        removed
    }

    fn shown(&self) -> Holdups {
        let table = self.0.borrow();
        Holdups {
            open: table.open.iter().map(|open| open.shown.clone()).collect(),
            allowances: table.allowed.iter().map(|(allowance, _)| allowance.clone()).collect(),
        }
    }
}

/// The turn has ended with these words. A question comes last, so a long text keeps its end.
pub async fn halt(app: &App, hook_id: &str, kind: HoldupKind, words: &str) -> Result<()> {
    let Some(session) = session_of(app, hook_id).await?.filter(|_| !words.trim().is_empty()) else {
        return Ok(());
    };
    let masked = secrets::mask(words.trim(), secrets::Scan::Thorough);
    let text = match masked.char_indices().nth_back(LAST_WORDS) {
        Some((start, _)) => format!("…{}", &masked[start..]),
        None => masked.into(),
    };
    let shown = Holdup {
        parts: vec![Part { name: String::new(), text }],
        choices: vec![Choice::Reply, Choice::Dismiss],
        ..blank(kind, session)
    };
    app.holdups.add(Open { shown, hook_id: hook_id.into(), request: None, waiter: None });
    Ok(())
}

async fn session_of(app: &App, hook_id: &str) -> Result<Option<SessionId>> {
    let session = Tracked::by_hook(&mut *app.store.pool().acquire().await?, hook_id).await?;
    Ok(session.filter(|session| !session.has_ended()).map(|session| session.id))
}

fn blank(kind: HoldupKind, session: SessionId) -> Holdup {
    Holdup {
        id: hex::encode(random_bytes::<12>()),
        kind,
        session,
        since: clock::now(),
        tool: None,
        folder: None,
        parts: Vec::new(),
        touches: Vec::new(),
        choices: Vec::new(),
    }
}
