//! The working rules in force, and the project's override of them.

use leptos::prelude::*;
use shared::{Change, Markdown, RulesEdit, RulesView, Written};

use super::{
    Shelf,
    editor::{Draft, Editor, EditorForm},
};
use crate::{
    api,
    components::{button::Button, loaded::Loaded, prose::prose},
    state::remote::Remote,
};

const EXAMPLE: &str = r#"{
  "guidance": "Run the linter before you report.",
  "stage_requirements": { "review": [{ "kind": "field_present", "field": "branch" }], "test": [] }
}"#;

#[component]
pub fn Rules(shelf: Shelf) -> impl IntoView {
    let (rules, editing) = (RwSignal::new(None::<RulesView>), RwSignal::new(false));
    let remote = Remote::reloading(
        format!("/rules?project={}", shelf.slug()),
        move |loaded| rules.set(Some(loaded)),
        |event| matches!(event.change, Change::RulesUpdated { .. }),
    );
    let own = move || rules.get().and_then(|rules| rules.project_override);
    let stored = move || match own() {
        Some(text) => view! { <pre>{text}</pre> }.into_any(),
        None => view! { <p class="dim">"None: the global rules apply."</p> }.into_any(),
    };
    let summary = move || view! { <div class="stack">{stored}<div><Button on:click=move |_| editing.set(true)>"Edit the override"</Button></div></div> };
    view! {
        <Loaded remote>
            <h2 class="group">"This project's override"</h2>
            <Show when=move || editing.get() fallback=summary>
                <OverrideForm shelf old=untrack(own).unwrap_or_default() editing />
            </Show>
            <h2 class="group">"What agents read"</h2>
            <section class="item" aria-label="Rules in force">
                {move || rules.get().map(|rules| prose(Markdown { text: rules.markdown, html: rules.html }))}
            </section>
        </Loaded>
    }
}

#[component]
fn OverrideForm(shelf: Shelf, old: String, editing: RwSignal<bool>) -> impl IntoView {
    let editor = Editor::open(shelf.api("rules"), 0, old, &[], move || _ = editing.try_set(false));
    let save = move || {
        editor.save(|Draft { body, fields: [], .. }| {
            let (path, edit) = (shelf.api("rules"), RulesEdit { text: body.text, base: Some(body.base) });
            async move { api::put::<Written<RulesView>>(&path, &edit).await.map(drop) }
        });
    };
    view! {
        <EditorForm editor label="Override, as JSON" on_save=save placeholder=EXAMPLE>
            <p class="dim">
                "JSON with any of " <code>"guidance"</code> ", " <code>"stage_requirements"</code> ", " <code>"report_format"</code>
                " and " <code>"description_template"</code> ". Save it empty to go back to the global rules."
            </p>
        </EditorForm>
    }
}
