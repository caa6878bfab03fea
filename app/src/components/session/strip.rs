//! The live agents of a project, above its board.

use leptos::prelude::*;
use shared::{Session, Slug};

use super::status::status_line;
use crate::state::sessions::Sessions;

#[component]
pub fn AgentStrip(project: Slug) -> impl IntoView {
    let sessions = expect_context::<Sessions>();
    let is_here = move |session: &Session| {
        let has_task_here = session.tasks.iter().any(|task| task.key.project() == project.0);
        session.is_live() && (session.project.as_ref() == Some(&project) || has_task_here)
    };
    let ids = Memo::new(move |_| sessions.ids(&is_here));
    view! {
        <nav class="strip" aria-label="Live agents" hidden=move || ids.read().is_empty()>
            <For each=move || ids.get() key=|id| *id let:id>
                <a href=format!("/agents?session={id}")>{status_line(id, String::new())}</a>
            </For>
        </nav>
    }
}
