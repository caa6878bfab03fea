//! Stands & access: where a project runs, and what the guard does about it.

use leptos::prelude::*;
use shared::{Environments, Project, Proposed};

use super::project::ProjectPage;
use crate::{
    components::{
        button::Button,
        dialog::Dialog,
        loaded::Loaded,
        page::{Empty, Header},
        proposal::Proposals,
        stand::{StandCard, StandForm, Stands, trial::TryCommand},
    },
    state::remote::Remote,
};

#[component]
pub fn StandsPage() -> impl IntoView {
    view! { <ProjectPage page=|project| view! { <ProjectStands project /> }.into_any() /> }
}

#[component]
fn ProjectStands(project: Project) -> impl IntoView {
    let (slug, all, adding) = (project.slug, RwSignal::new(None::<Environments>), RwSignal::new(false));
    let path = format!("/projects/{slug}/environments");
    let stands = Stands { all, path: StoredValue::new(path.clone()), confirmer: expect_context() };
    let remote =
        Remote::reloading(path, move |loaded| all.set(Some(loaded)), |event| event.change.is_about_access());
    let listed = move || all.get().map(|all| all.stands).unwrap_or_default();
    let policy =
        move || all.read().as_ref().map(|all| format!("Preset {} · guard mode {}", all.preset, all.mode));
    let (own, policy_page) = (format!("{slug}/"), format!("/settings/policy?scope={slug}"));

    view! {
        <Header title=format!("{}: stands & access", project.name)>
            <a class="dim one-line aside link" href=policy_page>{policy}</a>
            <span class="grow"></span>
            <Button primary=true on:click=move |_| adding.set(true)>"Add stand"</Button>
        </Header>
        <div class="sheet">
            <Proposals concerns=move |proposed: &Proposed| format!("{}/", proposed.target()).starts_with(&own) />
            <h2 class="group">"Try a command"</h2>
            <TryCommand project=slug.0.clone() stands />
            <p class="dim">
                "Nothing runs. The guard is a net for mistakes, not a sandbox: it sees what a command names, and not what a script "
                "or a default context does. " <a class="link" href=format!("/activity?project={slug}&live=true")>"Actions on live"</a>
            </p>
            <h2 class="group">"Stands"</h2>
            <Loaded remote>
                <For each=listed key=|view| view.stand.name.clone() let:first><StandCard stands first /></For>
                <Show when=move || listed().is_empty()>
                    <Empty title="This project is unguarded">
                        "The guard knows only the names that are listed here. Add the live stand first, with its URL, "
                        "kube context, ssh alias or database host. An agent can draft it with " <code>"environment_propose"</code> "."
                    </Empty>
                </Show>
            </Loaded>
        </div>
        <Dialog open=adding title="Add stand"><StandForm stands stand=None open=adding /></Dialog>
    }
}
