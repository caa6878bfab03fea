//! The Reports tab.

use leptos::prelude::*;
use shared::{Report, ReportState};

use crate::{
    components::{
        older::Older,
        page::Empty,
        prose::prose,
        tag::{Tone, tag},
        time::ago,
        words,
    },
    state::task::OpenTask,
};

#[component]
pub fn Reports(task: OpenTask) -> impl IntoView {
    let reports = Older::new(task.path("/reports?"), |it: &Report| it.id.0)
        .following(task.select(|task| task.reports.clone()));
    view! {
        <For each=move || reports.items() key=|report| report.id children=item />
        <Show when=move || reports.is_empty()>
            <Empty title="No reports yet">"The agent on this task adds them with " <code>"report_add"</code> "."</Empty>
        </Show>
        {reports.button()}
    }
}

fn item(report: Report) -> impl IntoView {
    let tone = match report.headline.state {
        Some(ReportState::Blocked) => Tone::Wait,
        Some(ReportState::Verified | ReportState::Committed | ReportState::Pushed) => Tone::Ok,
        _ => Tone::Plain,
    };
    view! {
        <article class="item">
            <div class="byline">
                <b>{words::actor(&report.author)}</b>
                {report.headline.status().map(|status| tag(tone, status))}
                <span class="key">"#" {report.id.0}</span>
                {ago(report.created_at)}
            </div>
            {prose(report.body)}
        </article>
    }
}
