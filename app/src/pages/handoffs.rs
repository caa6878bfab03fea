//! Every handoff, and a panel for one.

use leptos::prelude::*;
use leptos_router::hooks::query_signal;
use shared::{HandoffStatus, HandoffSummary, Page};

use crate::{
    api,
    components::{
        button::Button,
        form::{Select, Submission},
        handoff::{HandoffRow, panel::handoff_panel},
        keys::walk_links,
        loaded::Loaded,
        page::{Empty, Header},
    },
    state::handoffs::Handoffs,
};

const STATUSES: [(&str, &str); 8] = [
    ("", "Any status"),
    ("recorded", "Offered"),
    ("claimed", "Claimed"),
    ("queued", "Queued"),
    ("spawning", "Running"),
    ("completed", "Completed"),
    ("failed", "Failed"),
    ("cancelled", "Cancelled"),
];

#[component]
pub fn HandoffsPage() -> impl IntoView {
    let (chosen, choose) = query_signal::<String>("status");
    let status = Memo::new(move |_| HandoffStatus::parse(&chosen.get()?));
    let choices = STATUSES.map(|(value, label)| (value.to_owned(), label.to_owned())).to_vec();
    let value = Signal::derive(move || chosen.get().unwrap_or_default());
    walk_links();
    view! {
        <Header title="Handoffs">
            <Select label="Status" choices value on_pick=move |it: String| choose.set(Some(it).filter(|it| !it.is_empty())) />
        </Header>
        <div class="sheet">{move || view! { <List status=status.get() /> }}</div>
        {handoff_panel("/handoffs")}
    }
}

#[component]
fn List(status: Option<HandoffStatus>) -> impl IntoView {
    let query = StoredValue::new(status.map(|status| format!("status={status}")).unwrap_or_default());
    let handoffs =
        Handoffs::load(&query.read_value(), move |it| status.is_none_or(|status| it.status == status));
    let loading = Submission::new();
    let show_older = move |_| {
        let path = format!("/handoffs?offset={}&{}", handoffs.page.read().items.len(), query.read_value());
        loading.run(async move { api::get(&path).await }, move |older: Page<HandoffSummary>| {
            handoffs.page.try_update(|page| {
                page.items.retain(|shown| older.items.iter().all(|it| it.id != shown.id));
                page.items.extend(older.items);
                page.more = older.more;
            });
        });
    };
    let row = move |id| handoffs.follow(id).map(|handoff| view! { <HandoffRow handoff page="/handoffs" /> });
    view! {
        <Loaded remote=handoffs.remote>
            <For each=move || handoffs.ids() key=Clone::clone children=row />
            <Show when=move || handoffs.page.read().items.is_empty()>
                <Empty title="No handoffs here">
                    "Tell Claude Code “ask Codex to review this”, or press " <b>"Hand off"</b> " on a task."
                </Empty>
            </Show>
            <Show when=move || handoffs.page.read().more><Button on:click=show_older>"Show older"</Button></Show>
        </Loaded>
    }
}
