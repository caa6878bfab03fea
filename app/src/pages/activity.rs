//! Everything that happened, newest first.

use leptos::prelude::*;
use leptos_router::hooks::query_signal;
use shared::Slug;

use crate::{
    components::{
        feed::{Feed, Scope},
        form::Select,
        page::Header,
        words,
    },
    state::projects::Projects,
};

#[component]
pub fn ActivityPage() -> impl IntoView {
    let projects = expect_context::<Projects>();
    let (project, set_project) = query_signal::<String>("project");
    let filter = move || {
        let named = projects.all.get().into_iter().map(|project| (project.slug.0, project.name));
        let choices = words::none_or("All projects", named);
        let value = Signal::derive(move || project.get().unwrap_or_default());
        let pick = move |slug: String| set_project.set(Some(slug).filter(|slug| !slug.is_empty()));
        view! { <Select label="Project" choices value on_pick=pick /> }
    };
    let (live, set_live) = query_signal::<bool>("live");
    let kinds = [("false", "Everything"), ("true", "Actions on live")]
        .map(|(value, label)| (value.into(), label.into()));
    let is_live = move || live.get() == Some(true);
    let scope = move || project.get().map_or(Scope::Everything, |slug| Scope::Project(Slug(slug)));

    view! {
        <Header title="Activity">
            {filter}
            <Select label="Kind" choices=kinds.to_vec() value=Signal::derive(move || is_live().to_string()) on_pick=move |it: String| set_live.set((it == "true").then_some(true)) />
        </Header>
        <div class="sheet">{move || view! { <Feed scope=scope() live=is_live() /> }}</div>
    }
}
