//! A document's versions, what each changed, and going back to one.

use leptos::prelude::*;
use shared::{Change, Diff, Document, DocumentEdit, DocumentSummary, DocumentVersion, Written};

use super::list::List;
use crate::{
    api,
    components::{
        button::Button,
        form::{Failure, Submission},
        tag::{Tone, tag},
        time::ago,
        words,
    },
};

const MOST_LINES: usize = 5_000;

/// `path` is the document's in the API.
#[component]
pub fn History(path: String, current: Signal<u32>) -> impl IntoView {
    let (path, submission) = (StoredValue::new(path), Submission::new());
    // The version whose changes are shown, and whether those are the ones made since.
    let open = RwSignal::new((current.get_untracked(), false));
    let restore = move |version: u32| {
        let (path, base_version) = (path.get_value(), current.get_untracked());
        let restored = async move {
            let old: Document = api::get(&format!("{path}?version={version}")).await?;
            let reason = format!("Restored version {version}");
            api::put(
                &path,
                &DocumentEdit { body: old.body.text, reason, base_version, ..DocumentEdit::default() },
            )
            .await
        };
        submission.run(restored, move |saved: Written<DocumentSummary>| {
            _ = open.try_set((saved.value.version, false))
        });
    };
    let row = move |DocumentVersion { version, made, section, reason, characters }| {
        let is_old = move || version < current.get();
        let changes = move || {
            let (_, since) = Some(open.get()).filter(|(shown, _)| *shown == version)?;
            let (from, to) = if since { (version, current.get()) } else { (version - 1, version) };
            Some(diff(format!("{}/diff?from={from}&to={to}", path.read_value())))
        };
        view! {
            <article class="item" aria-label=format!("Version {version}")>
                <div class="byline">
                    <b>{reason}</b>
                    {section.map(|anchor| tag(Tone::Plain, format!("#{anchor}")))}
                    <span>{format!("version {version} · {} · {characters} characters", words::actor(&made.by))}</span>
                    {ago(made.at)}
                </div>
                <div class="row wrap">
                    <Button on:click=move |_| open.set((version, false))>"What it changed"</Button>
                    <Show when=is_old>
                        <Button on:click=move |_| open.set((version, true))>"Changes since"</Button>
                        <Button on:click=move |_| restore(version)>"Restore"</Button>
                    </Show>
                </div>
                {changes}
            </article>
        }
        .into_any()
    };
    let list = List {
        path: format!("{}/versions?", path.read_value()),
        is_news: |change| matches!(change, Change::DocumentUpdated { .. }),
        row: row.into(),
        none: "",
    };
    view! { <Failure message=submission.error /> {list.view()} }
}

fn diff(path: String) -> impl IntoView {
    let loaded = LocalResource::new(move || {
        let path = path.clone();
        async move { api::get::<Diff>(&path).await }
    });
    let line = |text: &str| {
        let tone = match text.chars().next() {
            Some('+') => Some(Tone::Ok),
            Some('-') => Some(Tone::Bad),
            Some('@') => Some(Tone::Plain),
            _ => None,
        };
        view! { <div data-tone=tone.map(Tone::as_str)>{text.to_owned()}</div> }
    };
    move || {
        Some(match loaded.get()? {
            Ok(Diff { unified }) if unified.is_empty() => {
                view! { <p class="dim">"The texts are the same."</p> }.into_any()
            }
            Ok(Diff { unified }) => {
                let mut lines = unified.lines().skip(2);
                let shown = lines.by_ref().take(MOST_LINES).map(line).collect_view();
                let rest = Some(lines.count())
                    .filter(|rest| *rest > 0)
                    .map(|rest| line(&format!("@@ {rest} more lines")));
                view! { <div class="diff" role="group" aria-label="Changes">{shown} {rest}</div> }.into_any()
            }
            Err(problem) => view! { <Failure message=Some(problem.message) /> }.into_any(),
        })
    }
}
