//! The memory notes that a project's agents can find.

use leptos::prelude::*;
use leptos_router::hooks::query_signal;
use shared::{Change, NewNote, Note, NoteEdit, NoteFields, NoteKind, NoteScope, Written};

use super::{
    Shelf,
    editor::{Draft, Editor, EditorForm},
    list::List,
};
use crate::{
    api,
    components::{
        button::Button,
        dialog::Dialog,
        form::{Checkbox, Select},
        prose::prose,
        tag::{Tone, tag},
        time::ago,
        words,
    },
    state::remote::Remote,
};

fn is_news(change: &Change) -> bool {
    matches!(change, Change::MemoryAdded { .. } | Change::MemoryUpdated { .. })
}

#[component]
pub fn Notes(shelf: Shelf) -> impl IntoView {
    let (open, edited, only_due) =
        (RwSignal::new(false), StoredValue::new(None::<Note>), RwSignal::new(false));
    let edit = move |note| {
        edited.set_value(note);
        open.set(true);
    };
    let row = move |it: Note| {
        let old = it.superseded_by.is_none().then(|| it.clone());
        note(it, old.map(|old| view! { <Button on:click=move |_| edit(Some(old.clone()))>"Edit"</Button> }))
            .into_any()
    };
    let list = move |query: String, none| List {
        path: format!("/notes?project={}&{query}&", shelf.slug()),
        is_news,
        row: row.into(),
        none,
    };
    let chosen = query_signal::<i64>("note").0;
    let shown = move || match (chosen.get(), only_due.get()) {
        (Some(id), _) => {
            let one = RwSignal::new(None);
            Remote::reloading(
                format!("/notes/{id}"),
                move |note| one.set(Some(note)),
                |event| is_news(&event.change),
            );
            view! { {move || one.get().map(row)} <a class="link" href=shelf.url("tab=notes")>"All notes"</a> }
                .into_any()
        }
        (None, true) => list("due=true".into(), "No note is due for review.").view(),
        (None, false) => list(
            "due=false".into(),
            "No notes yet. Agents add what they learn with memory_add, and find it with memory_search.",
        )
        .view(),
    };
    view! {
        <div class="actions">
            <Checkbox label="Only those due for review" value=only_due />
            <Button on:click=move |_| edit(None)>"Add a note"</Button>
        </div>
        {shown}
        {list("superseded=true".into(), "None.").folded("Superseded")}
        <Dialog open title="Note"><NoteForm shelf old=edited.get_value() open /></Dialog>
    }
}

fn note(note: Note, action: impl IntoView) -> impl IntoView {
    let scope = note.role.map_or(note.scope.to_string(), |role| format!("role {role}"));
    let facts = [
        Some(format!("version {} · {}", note.version, words::actor(&note.changed.by))),
        Some(format!("read {}×", note.read_count)),
        note.source.map(|source| format!("source: {source}")),
        note.review_at.map(|day| format!("review on {day}")),
        (!note.tags.is_empty()).then(|| format!("tags: {}", note.tags.join(", "))),
    ];
    view! {
        <article class="item" aria-label=note.title.clone()>
            <div class="byline">
                <b>{note.title.clone()}</b>
                <span class="key">"#" {note.id.0}</span>
                {tag(Tone::Plain, format!("{scope} scope"))}
                {tag(Tone::Plain, note.kind.as_str())}
                {note.is_due.then(|| tag(Tone::Wait, "Due for review"))}
                {note.superseded_by.map(|newer| tag(Tone::Plain, format!("Superseded by #{newer}")))}
                {ago(note.changed.at)}
            </div>
            {prose(note.body)}
            <div class="row"><span class="dim grow">{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</span>{action}</div>
        </article>
    }
}

#[component]
fn NoteForm(shelf: Shelf, old: Option<Note>, open: RwSignal<bool>) -> impl IntoView {
    let id = old.as_ref().map(|old| old.id);
    let (version, body, [title, kind, tags, review_at]) = old
        .map(|it| {
            (
                it.version,
                it.body.text,
                [it.title, it.kind.to_string(), it.tags.join(", "), it.review_at.unwrap_or_default()],
            )
        })
        .unwrap_or_default();
    let key = shelf.api(&format!("notes/{id:?}"));
    let editor =
        Editor::open(key, version, body, &[title, kind, tags, review_at, String::new()], move || {
            _ = open.try_set(false)
        });
    let save = move || {
        editor.save(|Draft { version, body, fields: [title, kind, tags, review_at, scope] }| {
            let (scope, project) = (NoteScope::parse(&scope.text).unwrap_or_default(), Some(shelf.slug().0));
            let fields = NoteFields {
                kind: kind.if_changed().as_deref().and_then(NoteKind::parse),
                title: title.if_changed(),
                body: Some(body.text),
                tags: tags.if_changed().map(|tags| vec![tags]),
                source: None,
                review_at: review_at.if_changed(),
            };
            async move {
                let saved: api::Result<Written<Note>> = match id {
                    Some(id) => {
                        api::patch(&format!("/notes/{id}"), &NoteEdit { base_version: version, fields }).await
                    }
                    None => {
                        api::post("/notes", &NewNote { scope, project, fields, ..NewNote::default() }).await
                    }
                };
                saved.map(drop)
            }
        });
    };
    let select = move |field, label, choices| {
        let value = Signal::derive(move || {
            Some(editor.value(field).get()).filter(|it| !it.is_empty()).unwrap_or("project".into())
        });
        view! { <label class="labelled"><span>{label}</span><Select label choices value on_pick=move |choice| editor.set(field, choice) /></label> }
    };
    view! {
        <EditorForm editor label="Text" on_save=save>
            {editor.input(0, "Title", "text", "")}
            {select(1, "Kind", words::choices(NoteKind::ALL))}
            {id.is_none().then(|| select(4, "Scope", words::choices(&[NoteScope::Project, NoteScope::Global])))}
            {editor.input(2, "Tags", "text", "billing, tests")}
            {editor.input(3, "Review on", "date", "")}
        </EditorForm>
    }
}
