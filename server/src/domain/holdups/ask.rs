//! Putting a tool call before the owner.

use std::time::Duration;

use shared::{Client, HoldupKind, Outcome, Ruling};
use tokio::{sync::oneshot, time::sleep};

use super::{Desk, Open, Request, session_of};
use crate::{
    domain::{
        App,
        comments::LONGEST_WAIT,
        sessions::{self, Terminal},
    },
    error::Result,
};

/// How long a client is held that shows no prompt of its own meanwhile.
pub const LONGEST_UNATTENDED: Duration = Duration::from_mins(30);
/// A board that is reloaded is back within this time.
const RELOAD: Duration = Duration::from_secs(3);

pub enum Verdict {
    Allow,
    Deny(String),
}

/// Takes the request away when its hook goes.
struct Listed<'a>(&'a Desk, String);

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        self.0.remove(|open| open.shown.id == self.1);
    }
}

/// Waits for the owner. With no verdict, the client does what it would have done without relaybay.
pub async fn ask(
    app: &App,
    client: Client,
    terminal: &Terminal,
    request: Request,
    ruling: &Ruling,
) -> Result<Option<Verdict>> {
    let (desk, hook_id) = (&app.holdups, request.hook_id.clone());
    let Some(session) = session_of(app, &hook_id).await? else { return Ok(None) };
    let is_allowed = desk.0.borrow().allowed.iter().any(|(_, allowed)| allowed.is_same(&request));
    let verdict = if is_allowed && !ruling.is_on_live {
        Some(Verdict::Allow)
    } else {
        let shows_its_own =
            client == Client::ClaudeCode && terminal.process.is_some() && !terminal.unattended;
        let may_hold = client == Client::ClaudeCode || app.settings.hold_codex_approvals;
        let is_held = shows_its_own || may_hold && !desk.0.is_closed();
        let shown = request.show(request.kind(), session, ruling, is_held);
        let ((waiter, verdict), id) = (oneshot::channel(), shown.id.clone());
        desk.add(Open {
            shown,
            hook_id: hook_id.clone(),
            request: Some(request),
            waiter: is_held.then_some(waiter),
        });
        if !is_held {
            return Ok(None);
        }
        let _listed = Listed(desk, id);
        tokio::select! {
            verdict = verdict => verdict.ok(),
            () = app.stopping.cancelled() => None,
            () = sleep(if shows_its_own { LONGEST_WAIT } else { LONGEST_UNATTENDED }) => None,
            () = last_board_closes(desk), if !shows_its_own => None,
        }
    };
    if verdict.is_some() {
        _ = sessions::go_on(app, hook_id).await;
    }
    Ok(verdict)
}

async fn last_board_closes(desk: &Desk) {
    loop {
        desk.0.closed().await;
        sleep(RELOAD).await;
        if desk.0.is_closed() {
            return;
        }
    }
}

/// The guard would ask, which Codex cannot. So the call is refused and put in the Inbox, and passes once it is allowed.
pub async fn settle_for_codex(app: &App, request: Request, ruling: &mut Ruling) -> Result<()> {
    let desk = &app.holdups;
    let passes = desk.0.send_if_modified(|table| {
        let pass = table.passes.iter().position(|pass| pass.is_same(&request));
        pass.map(|at| table.passes.remove(at)).is_some()
    });
    if passes {
        ruling.decision = Outcome::Pass;
        return Ok(());
    }
    let Some(session) = session_of(app, &request.hook_id).await? else { return Ok(()) };
    let is_repeat = |open: &&Open| {
        open.shown.kind == HoldupKind::Guard
            && open.request.as_ref().is_some_and(|asked| asked.is_same(&request))
    };
    let earlier = desk.0.borrow().open.iter().find(is_repeat).map(|open| open.shown.id.clone());
    let id = earlier.unwrap_or_else(|| {
        let shown = request.show(HoldupKind::Guard, session, ruling, true);
        let id = shown.id.clone();
        desk.add(Open { shown, hook_id: request.hook_id.clone(), request: Some(request), waiter: None });
        id
    });
    ruling.decision = Outcome::Deny;
    ruling.reason += &format!(
        " It is refused for now, and is in the owner's Inbox as request {id}. Their answer will come as a comment."
    );
    Ok(())
}
