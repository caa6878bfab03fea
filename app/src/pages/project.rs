//! What the pages of one project share: finding it by the slug in the URL.

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use shared::Project;

use super::not_found::NotFound;
use crate::{components::loaded::Loaded, state::projects::Projects};

/// `page` is drawn anew for another project, but not when this one is edited.
#[component]
pub fn ProjectPage(page: fn(Project) -> AnyView) -> impl IntoView {
    let (params, projects) = (use_params_map(), expect_context::<Projects>());
    let slug = Memo::new(move |_| projects.find(&params.read().get("slug")?).map(|project| project.slug));
    let shown = move || match slug.get().and_then(|slug| untrack(|| projects.find(&slug.0))) {
        Some(project) => page(project),
        None => view! { <NotFound /> }.into_any(),
    };
    view! { <Loaded remote=projects.remote>{shown}</Loaded> }
}
