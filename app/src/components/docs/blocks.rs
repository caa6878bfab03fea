//! The standing notes that every session is given as it starts.

use leptos::prelude::*;
use shared::{Block, BlockEdit, Change, Slug, Written};

use super::{
    Shelf,
    editor::{Draft, Editor, EditorForm},
};
use crate::{
    api,
    components::{
        button::Button,
        dialog::Dialog,
        form::{Failure, Submission},
        loaded::Loaded,
        prose::prose,
        time::ago,
        words,
    },
    state::remote::Remote,
};

/// About what is left of a session's first message once it has been greeted.
const GIVEN_AT_START: usize = 8_000;

#[component]
pub fn Blocks(shelf: Shelf) -> impl IntoView {
    let (all, open, edited) =
        (RwSignal::new(Vec::<Block>::new()), RwSignal::new(false), StoredValue::new((None, None)));
    let remote = Remote::reloading(
        format!("/blocks?project={}", shelf.slug()),
        move |loaded| all.set(loaded),
        |event| matches!(event.change, Change::BlockUpdated { .. } | Change::BlockDeleted { .. }),
    );
    let edit = move |project: Option<Slug>, block: Option<Block>| {
        edited.set_value((project, block));
        open.set(true);
    };
    let group = move |heading: &'static str, add: &'static str, project: Option<Slug>| {
        let is_global = project.is_none();
        let own = move || all.get().into_iter().filter(move |block| block.project.is_none() == is_global);
        view! {
            <h2 class="group">{heading}</h2>
            <For each=own key=|block| (block.label.clone(), block.version) let:block>
                <BlockCard block on_edit=move |block: Block| edit(block.project.clone(), Some(block)) />
            </For>
            <Button on:click=move |_| edit(project.clone(), None)>{add}</Button>
        }
    };
    let is_too_much = move || all.read().iter().map(Block::characters).sum::<usize>() > GIVEN_AT_START;
    view! {
        <p class="dim">"Every session is given these as it starts, yours first."</p>
        <Show when=is_too_much>
            <p class="notice">"Together they are more than a client takes at the start. Agents are told to fetch those that do not fit."</p>
        </Show>
        <Loaded remote>
            {group("This project", "Add a block", Some(shelf.slug()))}
            {group("Every project", "Add a global block", None)}
        </Loaded>
        <Dialog open title="Block">{edited.with_value(|(project, old)| view! { <BlockForm project=project.clone() old=old.clone() open /> })}</Dialog>
    }
}

fn path(project: Option<&Slug>, label: &str) -> String {
    let scope = project.map(|slug| format!("project={slug}")).unwrap_or_default();
    format!("/blocks/{}?{scope}", api::encode(label))
}

#[component]
fn BlockCard(block: Block, #[prop(into)] on_edit: Callback<(Block,)>) -> impl IntoView {
    let (path, base_version) = (StoredValue::new(path(block.project.as_ref(), &block.label)), block.version);
    let (submission, deleting, whole) = (Submission::new(), RwSignal::new(false), block.clone());
    let switch = move |event: web_sys::MouseEvent| {
        // It shows what the server holds.
        event.prevent_default();
        let (path, edit) = (
            path.get_value(),
            BlockEdit { base_version, owner_only: Some(!block.owner_only), ..BlockEdit::default() },
        );
        submission.run(async move { api::put::<Written<Block>>(&path, &edit).await }, drop);
    };
    let delete = move |_| match format!("{}&base_version={base_version}", path.read_value()) {
        path if deleting.get_untracked() => {
            submission.run(async move { api::delete::<Written<Block>>(&path).await }, drop)
        }
        _ => deleting.set(true),
    };
    let (used, limit) = (block.characters(), block.char_limit);
    view! {
        <article class="item" aria-label=block.label.clone()>
            <div class="byline">
                <b>{block.label.clone()}</b>
                <span>{block.description}</span>
                <span>{format!("version {base_version} · {}", words::actor(&block.changed.by))}</span>
                {ago(block.changed.at)}
            </div>
            {prose(block.body)}
            <div class="row wrap">
                <meter aria-label="Characters used" value=used max=limit></meter>
                <span class="dim grow">{format!("{used} / {limit}")}</span>
                <label class="row"><input type="checkbox" role="switch" checked=block.owner_only on:click=switch /> "Only I can change it"</label>
                <Button on:click=move |_| on_edit.run((whole.clone(),))>"Edit"</Button>
                <Button on:click=delete>{move || if deleting.get() { "Delete it for good" } else { "Delete…" }}</Button>
            </div>
            <Failure message=submission.error />
        </article>
    }
}

#[component]
fn BlockForm(project: Option<Slug>, old: Option<Block>, open: RwSignal<bool>) -> impl IntoView {
    let (is_new, limit) = (old.is_none(), old.as_ref().map_or(Block::DEFAULT_LIMIT, |old| old.char_limit));
    let (version, body, label, description) = old
        .map(|it| (it.version, it.body.text, it.label, it.description.unwrap_or_default()))
        .unwrap_or_default();
    let key = path(project.as_ref(), &label);
    let editor = Editor::open(key, version, body, &[label, description, limit.to_string()], move || {
        _ = open.try_set(false)
    });
    let save = move || {
        if editor.value(0).read_untracked().trim().is_empty() {
            return editor.refuse("Give it a label, such as conventions.");
        }
        editor.save(|Draft { version, body, fields: [label, description, limit] }| {
            let path = path(project.as_ref(), label.text.trim());
            let edit = BlockEdit {
                base_version: version,
                body: Some(body.text),
                description: description.if_changed(),
                char_limit: limit.if_changed().map(|limit| limit.parse().unwrap_or(0)),
                owner_only: (version == 0).then_some(true),
            };
            async move { api::put::<Written<Block>>(&path, &edit).await.map(drop) }
        });
    };
    view! {
        <EditorForm editor label="Text" on_save=save placeholder="Use pnpm. Never push to main.">
            {is_new.then(|| editor.input(0, "Label", "text", "conventions"))}
            {editor.input(1, "Description", "text", "")}
            {editor.input(2, "Limit", "number", "")}
            <p class="dim" role="status">{move || format!("{} of {} characters", editor.characters(), editor.value(2).get())}</p>
        </EditorForm>
    }
}
