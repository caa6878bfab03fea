//! What a session is doing, in a mark and a few words.

use leptos::prelude::*;
use shared::{Session, SessionId, Status};

use crate::{
    components::tag::{Tone, dot},
    state::{clock::Clock, sessions::Sessions},
};

/// After this long without a hook, a session whose process cannot be watched may well be gone.
const QUIET_AFTER_SECONDS: u64 = 60 * 60;

fn describe(session: &Session, clock: Clock) -> (Tone, String) {
    let (Some(status), Some(since), Some(seen)) =
        (session.status, &session.status_since, &session.presence.seen_at)
    else {
        return (Tone::Plain, String::new());
    };
    let activity = session.presence.activity.as_deref().unwrap_or_default();
    match status {
        Status::Ended => (Tone::Plain, "ended".into()),
        _ if !session.watched && clock.seconds_since(seen) > QUIET_AFTER_SECONDS => {
            (Tone::Plain, format!("quiet {}", clock.age(seen)))
        }
        Status::Waiting => (Tone::Wait, format!("waiting {}", clock.age(since))),
        Status::Idle => (Tone::Plain, format!("idle {}", clock.age(since))),
        // An MCP tool is shown without its server.
        Status::Working => (Tone::Ok, activity.rsplit("__").next().unwrap_or_default().into()),
    }
}

/// `name` is shown until the session is known.
pub fn status_line(id: SessionId, name: String) -> impl IntoView {
    let (session, clock) = (expect_context::<Sessions>().get(id), expect_context::<Clock>());
    let shown = Memo::new(move |_| match &*session.read() {
        Some(session) => (session.name.clone(), session.status, describe(session, clock)),
        None => (name.clone(), None, (Tone::Plain, String::new())),
    });
    move || {
        let (name, status, (tone, words)) = shown.get();
        view! {
            <span class="status" data-status=status.map(Status::as_str)>
                {status.map(|_| dot(tone))}
                <span class="name one-line">{name}</span>
                <span class="doing one-line">{words}</span>
            </span>
        }
    }
}
