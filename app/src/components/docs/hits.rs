//! What a search finds, as the owner types.

use leptos::prelude::*;
use shared::Hit;

use super::Shelf;
use crate::{
    api,
    components::{
        form::Failure,
        places,
        tag::{Tone, tag},
    },
};

#[component]
pub fn Hits(shelf: Shelf, query: RwSignal<String>) -> impl IntoView {
    let found = LocalResource::new(move || {
        let path = format!("/search?limit=50&project={}&q={}", shelf.slug(), api::encode(&query.read()));
        async move { api::get::<Vec<Hit>>(&path).await }
    });
    let row = move |hit: Hit| {
        let url = places::of_hit(&hit, &shelf.slug());
        view! {
            <a class="item" href=url on:click=move |_| query.set(String::new())>
                <div class="byline">
                    {tag(Tone::Plain, hit.kind.as_str())}
                    <b>{hit.title}</b>
                    <span class="key end">{hit.task.map(|key| key.0)}</span>
                </div>
                {hit.line.map(|line| view! { <p class="dim">{line.text}</p> })}
            </a>
        }
    };
    let shown = move || {
        Some(match found.get()? {
            Ok(hits) if hits.is_empty() => {
                view! { <p class="dim none">"Nothing holds all of those words."</p> }.into_any()
            }
            Ok(hits) => hits.into_iter().map(row).collect_view().into_any(),
            Err(problem) => view! { <Failure message=Some(problem.message) /> }.into_any(),
        })
    };
    view! { <section aria-label="Search results">{shown}</section> }
}
