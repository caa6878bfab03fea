//! The list of documents, and the form that writes one.

use leptos::prelude::*;
use leptos_router::hooks::{query_signal, use_navigate};
use shared::{Change, Document, DocumentEdit, DocumentSummary, Written};

use super::{
    Shelf,
    editor::{Draft, Editor, EditorForm},
    list::List,
};
use crate::{
    api,
    components::{
        tag::{Tone, tag},
        time::ago,
        words,
    },
};

#[component]
pub fn DocumentList(shelf: Shelf) -> impl IntoView {
    let view = query_signal::<String>("view").0;
    let row = move |it: DocumentSummary| {
        let url = shelf.url(&format!("doc={}", it.name));
        view! { <a class="item" href=url>{byline(it, true)}</a> }.into_any()
    };
    move || {
        if view.read().as_deref() == Some("new") {
            return view! { <DocumentForm shelf old=None /> }.into_any();
        }
        let list = List {
            path: shelf.api("docs?"),
            is_news: |change| matches!(change, Change::DocumentUpdated { .. }),
            row: row.into(),
            none: "No documents yet. Keep the spec, the status and runbooks here, where every agent can read and update them.",
        };
        view! {
            <div class="actions"><a class="btn" href=shelf.url("view=new")>"New document"</a></div>
            {list.view()}
        }
        .into_any()
    }
}

pub fn byline(
    DocumentSummary { name, title, kind, version, changed }: DocumentSummary,
    with_title: bool,
) -> impl IntoView {
    view! {
        <div class="byline grow">
            {with_title.then(|| view! { <b>{title}</b> })}
            <span class="key">{name}</span>
            {tag(Tone::Plain, kind)}
            <span>{format!("version {version} · {}", words::actor(&changed.by))}</span>
            {ago(changed.at)}
        </div>
    }
}

#[component]
pub fn DocumentForm(shelf: Shelf, old: Option<Document>) -> impl IntoView {
    let (summary, body) = old.map(|old| (old.summary, old.body.text)).unzip();
    let is_new = summary.is_none();
    let (version, [name, title, kind]) =
        summary.map(|it| (it.version, [it.name, it.title, it.kind])).unwrap_or_default();
    let (navigate, saved_as) = (use_navigate(), StoredValue::new(name.clone()));
    let leave = move || {
        let query =
            Some(saved_as.get_value()).filter(|name| !name.is_empty()).map(|name| format!("doc={name}"));
        navigate(&shelf.url(&query.unwrap_or_default()), Default::default());
    };
    let key = shelf.api(&format!("docs/{name}"));
    let editor =
        Editor::open(key, version, body.unwrap_or_default(), &[name, title, kind, String::new()], leave);
    let save = move || {
        if editor.value(0).read_untracked().trim().is_empty() {
            return editor.refuse("Give it a name, such as spec or adr-001.");
        }
        editor.save(|Draft { version, body, fields: [name, title, kind, reason] }| {
            let path = shelf.api(&format!("docs/{}", api::encode(name.text.trim())));
            let edit = DocumentEdit {
                body: body.text,
                reason: Some(reason.text)
                    .filter(|it| !it.trim().is_empty())
                    .unwrap_or("Written on the board".into()),
                base_version: version,
                section: None,
                title: title.if_changed(),
                kind: kind.if_changed(),
            };
            async move {
                let saved: Written<DocumentSummary> = api::put(&path, &edit).await?;
                saved_as.try_set_value(saved.value.name);
                Ok(())
            }
        });
    };
    view! {
        <EditorForm editor label="Text" on_save=save previews=true placeholder="# Title">
            {is_new.then(|| editor.input(0, "Name", "text", "spec"))}
            {editor.input(1, "Title", "text", "Its first heading")}
            {editor.input(2, "Kind", "text", "doc")}
            {editor.input(3, "Reason for the change", "text", "")}
        </EditorForm>
    }
}
