//! Every session, and a panel for one.

use leptos::prelude::*;
use leptos_router::hooks::use_query_map;
use shared::{Session, SessionId, Status};

use crate::{
    components::{
        keys::walk_links,
        loaded::Loaded,
        page::{Empty, Header},
        panel::Panel,
        session::{panel::SessionView, row::SessionRow},
    },
    state::sessions::Sessions,
};

#[component]
pub fn AgentsPage() -> impl IntoView {
    let (sessions, query) = (expect_context::<Sessions>(), use_query_map());
    let open = Memo::new(move |_| {
        let id = SessionId(query.read().get("session")?.parse().ok()?);
        sessions.get(id).read().is_some().then_some(id)
    });
    let panel = move |id: SessionId| {
        view! {
            <Panel label="Session" list="/agents".to_owned() opener=format!("[data-session='{id}'] .open")>
                <SessionView id />
            </Panel>
        }
    };
    walk_links();
    view! {
        <Header title="Agents" />
        <div class="sheet">
            <Loaded remote=sessions.remote>
                <Show when=move || sessions.ids(Session::is_live).is_empty()>
                    <Empty title="No agent is running">
                        "Once a client is " <a href="/settings/integrations">"connected"</a> ", each of its sessions shows up here."
                    </Empty>
                </Show>
                <SessionList title="Live" filter=Session::is_live />
                <SessionList title="Without hooks" filter=|it| it.status.is_none() />
                <SessionList title="Ended" filter=|it| it.status == Some(Status::Ended) />
            </Loaded>
        </div>
        {move || open.get().map(panel)}
    }
}

#[component]
pub fn SessionList(title: &'static str, filter: fn(&Session) -> bool) -> impl IntoView {
    let sessions = expect_context::<Sessions>();
    let ids = Memo::new(move |_| sessions.ids(filter));
    view! {
        <section aria-label=title hidden=move || ids.read().is_empty()>
            <h2 class="group">{title}</h2>
            <For each=move || ids.get() key=|id| *id let:id><SessionRow id /></For>
        </section>
    }
}
