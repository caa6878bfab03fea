//! "Since you last looked": what agents did while the Inbox was out of sight.

use gloo_events::EventListener;
use gloo_storage::{LocalStorage, Storage};
use leptos::{prelude::*, task::spawn_local};
use shared::{Digest, EventId, Move};

use super::{button::Button, words};
use crate::{api, state::live::Live};

/// Holds the last event before the owner looked away.
const SEEN: &str = "relaybay.seen";

#[component]
pub fn SinceYouLooked() -> impl IntoView {
    let (live, digest) = (expect_context::<Live>(), RwSignal::new(Digest::default()));
    let look = move || {
        let Ok(since) = LocalStorage::get::<EventId>(SEEN) else { return };
        spawn_local(async move {
            _ = api::get(&format!("/digest?since={since}")).await.map(|new| digest.try_set(new))
        });
    };
    let look_away =
        move || _ = live.cursor.try_get_value().flatten().map(|seen| LocalStorage::set(SEEN, seen));
    look();
    on_cleanup(look_away);
    let turned = move |_: &_| if document().hidden() { look_away() } else { look() };
    StoredValue::new_local(EventListener::new(&document(), "visibilitychange", turned));

    let line = |Move { key, title, from, to }| {
        view! {
            <li>
                <span class="key">{key.0.clone()}</span>
                <a href=format!("/inbox?task={key}")><b>{title}</b></a>
                {format!("{} → {}", words::stage(from), words::stage(to))}
            </li>
        }
    };
    move || {
        let summary = summary(&digest.read())?;
        Some(view! {
            <section class="item digest" aria-label="Since you last looked">
                <div class="row">
                    <p class="grow"><b>"Since you last looked: "</b> {summary}</p>
                    <Button quiet=true on:click=move |_| digest.set(Digest::default())>"Got it"</Button>
                </div>
                <ul class="history">{digest.get().moves.into_iter().map(line).collect_view()}</ul>
            </section>
        })
    }
}

fn summary(digest: &Digest) -> Option<String> {
    let counts = [
        (digest.moved, "task moved", "tasks moved"),
        (digest.created, "new task", "new tasks"),
        (digest.reports, "report", "reports"),
        (digest.decisions, "decision", "decisions"),
        (digest.handoffs, "handoff", "handoffs"),
        (digest.denials, "call denied on live", "calls denied on live"),
    ];
    let named = counts
        .into_iter()
        .filter(|it| it.0 > 0)
        .map(|(count, one, many)| words::count(count as usize, one, many));
    let all = named.reduce(|all, next| format!("{all}, {next}"))?;
    Some(format!("{}{all}.", if digest.partial { "at least " } else { "" }))
}
