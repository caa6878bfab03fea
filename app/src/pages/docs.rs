//! Docs & rules: what a project knows, and a search over it.

use leptos::prelude::*;
use leptos_router::hooks::query_signal;
use shared::Project;

use super::project::ProjectPage;
use crate::components::{
    docs::{Blocks, Decisions, DocumentList, DocumentView, Hits, Notes, Rules, Shelf},
    keys::{shortcut, walk_links},
    page::Header,
    panel::focus,
};

const TABS: [(&str, &str); 5] = [
    ("", "Documents"),
    ("decisions", "Decisions"),
    ("notes", "Notes"),
    ("blocks", "Blocks"),
    ("rules", "Rules"),
];

#[component]
pub fn DocsPage() -> impl IntoView {
    view! { <ProjectPage page=|project| view! { <ProjectDocs project /> }.into_any() /> }
}

#[component]
fn ProjectDocs(project: Project) -> impl IntoView {
    let shelf = Shelf::of(project.slug);
    let [tab, doc] = ["tab", "doc"].map(|name| query_signal::<String>(name).0);
    let query = RwSignal::new(String::new());
    let is_searching = Memo::new(move |_| !query.read().trim().is_empty());
    let link = move |(name, label): (&'static str, &'static str)| {
        let is_current = move || (tab.get().unwrap_or_default() == name).then_some("page");
        view! { <a href=shelf.url(&format!("tab={name}")) aria-current=is_current>{label}</a> }
    };
    let shown = move || match (tab.get().as_deref(), doc.get()) {
        (Some("decisions"), _) => view! { <Decisions shelf /> }.into_any(),
        (Some("notes"), _) => view! { <Notes shelf /> }.into_any(),
        (Some("blocks"), _) => view! { <Blocks shelf /> }.into_any(),
        (Some("rules"), _) => view! { <Rules shelf /> }.into_any(),
        (_, Some(name)) => view! { <DocumentView shelf name /> }.into_any(),
        (_, None) => view! { <DocumentList shelf /> }.into_any(),
    };
    walk_links();
    shortcut("/", || focus(".page-header .search"));
    view! {
        <Header title=format!("{}: docs & rules", project.name)>
            <span class="grow"></span>
            <input type="search" class="search" aria-label="Search this project" placeholder="Search this project" bind:value=query />
        </Header>
        <div class="sheet docs">
            <Show when=move || is_searching.get()><Hits shelf query /></Show>
            <div hidden=move || is_searching.get()>
                <nav class="tabs" aria-label="Docs & rules">{TABS.map(link)}</nav>
                {shown}
            </div>
        </div>
    }
}
