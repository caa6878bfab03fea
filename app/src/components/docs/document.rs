//! One document: reading it by its outline, editing it, and its history.

use leptos::{html, prelude::*};
use leptos_router::hooks::query_signal;
use shared::{Change, Document, Section};
use wasm_bindgen::JsCast;

use super::{
    Shelf,
    documents::{DocumentForm, byline},
    history::History,
};
use crate::{
    api,
    components::{loaded::Loaded, prose::prose},
    state::remote::Remote,
};

/// The headings that start sections, and no others.
const HEADINGS: &str = ".prose > :is(h1, h2, h3, h4, h5, h6)";
const LONGEST_OUTLINE: usize = 500;

#[component]
pub fn DocumentView(shelf: Shelf, name: String) -> impl IntoView {
    let (document, view) = (RwSignal::new(None::<Document>), query_signal::<String>("view").0);
    let name = StoredValue::new(api::encode(&name.to_ascii_lowercase()));
    let remote = Remote::reloading(
        shelf.api(&format!("docs/{}", name.read_value())),
        move |loaded| document.set(Some(loaded)),
        move |event| matches!(&event.change, Change::DocumentUpdated { doc, .. } if *doc == *name.read_value()),
    );
    let summary = Memo::new(move |_| document.read().as_ref().map(|it| it.summary.clone()));
    let link = move |to: &'static str, label: &'static str| {
        let is_shown = move || view.get().unwrap_or_default() == to;
        view! { <a class="btn" hidden=is_shown href=shelf.url(&format!("doc={}&view={to}", name.read_value()))>{label}</a> }
    };
    let shown = move || match view.get().as_deref() {
        Some("edit") => view! { <DocumentForm shelf old=document.get_untracked() /> }.into_any(),
        Some("history") => {
            let current = Signal::derive(move || summary.get().map_or(0, |it| it.version));
            view! { <History path=shelf.api(&format!("docs/{}", name.read_value())) current /> }.into_any()
        }
        _ => (move || document.get().map(reading)).into_any(),
    };
    view! {
        <Loaded remote>
            <div class="row wrap document-head">
                {move || summary.get().map(|summary| byline(summary, true))}
                {link("", "Read")} {link("edit", "Edit")} {link("history", "History")}
            </div>
            {shown}
        </Loaded>
    }
}

fn reading(Document { body, outline, .. }: Document) -> impl IntoView {
    let text = NodeRef::<html::Article>::new();
    let go_to = move |index: u32| {
        let heading = text.get_untracked()?.query_selector_all(HEADINGS).ok()?.item(index)?;
        heading.dyn_ref::<web_sys::Element>().map(web_sys::Element::scroll_into_view)
    };
    let entry = move |(Section { heading, level, .. }, index)| {
        view! { <button type="button" class="one-line" data-level=level on:click=move |_| _ = go_to(index)>{heading}</button> }
    };
    let down_to =
        |level: u8| outline.iter().cloned().zip(0..).filter(move |(section, _)| section.level <= level);
    let deepest = (2..=6).rev().find(|level| down_to(*level).count() <= LONGEST_OUTLINE).unwrap_or(2);
    view! {
        <div class="reading">
            <article class="document" node_ref=text>{prose(body)}</article>
            <nav class="outline" aria-label="Outline" hidden={outline.len() < 2}>{down_to(deepest).map(entry).collect_view()}</nav>
        </div>
    }
}
