//! A handoff in full.

use leptos::prelude::*;
use leptos_router::hooks::use_query_map;
use shared::{AuditLine, Handoff};

use super::{Actions, log::RunOutput, outcome::outcome, route, spent, status_tag};
use crate::{
    api,
    components::{
        copy::CopyButton,
        loaded::Loaded,
        panel::{CloseButton, Panel},
        prose::prose,
        time::ago,
    },
    state::remote::Remote,
};

/// Beside the list at `page`, for the handoff that the URL names.
pub fn handoff_panel(page: &'static str) -> impl IntoView {
    let query = use_query_map();
    let open = Memo::new(move |_| query.read().get("handoff"));
    move || {
        open.get().map(|id| view! {
            <Panel label="Handoff" list=page.to_owned() opener=format!("[data-handoff='{id}'] .open")><HandoffView id /></Panel>
        })
    }
}

#[component]
fn HandoffView(id: String) -> impl IntoView {
    let (loaded, own) = (RwSignal::new(None::<Handoff>), id.clone());
    let is_news = move |event: &shared::Event| event.change.handoff().is_some_and(|id| id.0 == own);
    let remote =
        Remote::reloading(format!("/handoffs/{}", api::encode(&id)), move |it| loaded.set(Some(it)), is_news);
    let body = move || {
        let first = loaded.get_untracked()?;
        Some(view! { <Body handoff=Memo::new(move |_| loaded.get().unwrap_or_else(|| first.clone())) /> })
    };
    view! {
        <div class="task handoff">
            <div class="top"><span class="key one-line">{id}</span><CloseButton /></div>
            <Loaded remote>{body}</Loaded>
        </div>
    }
}

#[component]
fn Body(handoff: Memo<Handoff>) -> impl IntoView {
    let (summary, first) = (Memo::new(move |_| handoff.get().summary), handoff.get_untracked());
    let has_run = Memo::new(move |_| handoff.read().envelope.spawn.is_some());
    let command = first.envelope.launch_command.clone();
    let notes = first.envelope.audit_metadata.enforcement_notes.join(" ");
    view! {
        <h2>{first.summary.task_title.clone()}</h2>
        <div class="tags">
            {move || status_tag(&summary.read())}
            <span class="dim">{route(&first.summary)} {move || summary.read().usage.map(|usage| format!(" · {}", spent(usage)))}</span>
        </div>
        {move || summary.get().approval.map(|why| view! { <p class="notice">{why}</p> })}
        <Actions handoff=summary><CopyButton text=command label="Copy the command" /></Actions>
        {move || outcome(handoff.get())}
        <Show when=move || has_run.get()><RunOutput summary /></Show>
        <section><h3>"Task"</h3>{prose(first.description.clone())}</section>
        <section>
            <h3>"Envelope"</h3>
            <dl class="fields">{fields(&first)}</dl>
            {(!notes.is_empty()).then(|| view! { <p class="dim">{notes}</p> })}
        </section>
        <section aria-label="Audit trail">
            <h3>"Audit trail"</h3>
            <ol class="history">{move || handoff.get().events.into_iter().map(audit_line).collect_view()}</ol>
        </section>
    }
}

fn fields(Handoff { envelope, .. }: &Handoff) -> impl IntoView + use<> {
    let it = &envelope.assignment;
    let fields = [
        ("Model", format!("{}, {} effort", it.model, it.effort)),
        ("Folder", envelope.folder().unwrap_or_default().into()),
        ("Board task", it.placing.board_task.clone().unwrap_or_default()),
        ("Allowed", it.allowed_files.join(", ")),
        ("Forbidden", it.forbidden_files.join(", ")),
        ("Commands", it.allowed_commands.join("\n")),
        ("Constraints", it.constraints.join("\n")),
        ("Expected", it.expected_output.join("\n")),
        ("Tags", envelope.audit_metadata.provenance.tags.join(", ")),
    ];
    fields.map(|(label, value)| {
        (!value.is_empty())
            .then(|| view! { <dt>{label}</dt> <dd><span class="plain-value lines">{value}</span></dd> })
    })
}

fn audit_line(line: AuditLine) -> impl IntoView {
    let detail =
        ["noted_by", "by", "reason"].iter().find_map(|key| line.detail[key].as_str()).map(String::from);
    view! { <li title=line.detail.to_string()><b>{line.name().replace('_', " ")}</b><span class="grow">{detail}</span>{ago(line.ts.clone())}</li> }
}
