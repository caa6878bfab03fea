//! A run's output, as it comes.

use leptos::{html, prelude::*, task::spawn_local};
use shared::{HandoffSummary, RunLog, StreamMessage};

use crate::{api, state::live::Live};

/// Older lines are in the log file.
const SHOWN: usize = 2_000;

#[component]
pub fn RunOutput(summary: Memo<HandoffSummary>) -> impl IntoView {
    let (id, live) = (StoredValue::new(summary.get_untracked().id), expect_context::<Live>());
    let (log, wanted, is_loading) =
        (RwSignal::new(RunLog::default()), RwSignal::new(true), RwSignal::new(false));
    live.on_message(move |message| {
        if matches!(message, StreamMessage::Presence { hook_id, .. } if *hook_id == id.read_value().0) {
            wanted.set(true);
        }
    });
    Effect::watch(move || (summary.read().status, live.epoch.get()), move |_, _, _| wanted.set(true), false);

    Effect::new(move || {
        if !wanted.get() || is_loading.get() {
            return;
        }
        wanted.set(false);
        is_loading.set(true);
        let path = format!("/handoffs/{}/log?after={}", id.read_value(), log.read_untracked().end);
        spawn_local(async move {
            if let Ok(part) = api::get::<RunLog>(&path).await {
                wanted.try_update(|wanted| *wanted |= part.more);
                log.try_update(|log| append(log, part));
            }
            is_loading.try_set(false);
        });
    });

    // It keeps to the end, unless the owner has scrolled up.
    let (element, follows) = (NodeRef::<html::Pre>::new(), StoredValue::new(true));
    Effect::new(move || {
        log.track();
        element.get().filter(|_| follows.get_value()).inspect(|it| it.set_scroll_top(it.scroll_height()));
    });
    let scrolled = move |_| {
        follows.set_value(
            element
                .get_untracked()
                .is_none_or(|it| it.scroll_height() - it.scroll_top() - it.client_height() < 8),
        )
    };
    view! {
        <section aria-label="Log">
            <h3>"Log"</h3>
            <pre class="run-log" tabindex="0" node_ref=element on:scroll=scrolled>{move || log.read().lines.join("\n")}</pre>
        </section>
    }
}

/// A client repeats a line, such as a call as it starts and as it ends.
fn append(log: &mut RunLog, part: RunLog) {
    log.lines.extend(part.lines);
    log.lines.dedup();
    log.lines.drain(..log.lines.len().saturating_sub(SHOWN));
    log.end = part.end;
}
