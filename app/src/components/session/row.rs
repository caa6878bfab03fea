//! A session in a list, with all that tells its terminal from the others.

use leptos::{prelude::*, task::spawn_local};
use shared::{Link, NewProject, Presence, Project, Session, SessionId, Status};

use super::status::status_line;
use crate::{
    api,
    components::{
        button::Button,
        copy::CopyButton,
        project_form::slug_of,
        tag::{Tone, tag},
        words,
    },
    state::{projects::Projects, sessions::Sessions, toasts::Toasts},
};

/// The session without what changes at every tool call, so that its controls are not redrawn.
pub fn settled(id: SessionId) -> Memo<Option<Session>> {
    let session = expect_context::<Sessions>().get(id);
    Memo::new(move |_| {
        let session = session.get()?;
        let activity = session.presence.activity.clone().filter(|_| session.status == Some(Status::Waiting));
        let status = session.status.filter(|status| matches!(status, Status::Waiting | Status::Ended));
        Some(Session {
            presence: Presence { activity, ..Presence::default() },
            status,
            status_since: None,
            ..session
        })
    })
}

#[component]
pub fn SessionRow(id: SessionId) -> impl IntoView {
    let session = settled(id);
    let is_waiting = move || session.read().as_ref().is_some_and(|it| it.status == Some(Status::Waiting));
    view! {
        <article class="item session-row" class:needs-owner=is_waiting data-session=id.0>
            <a class="open" href=format!("/agents?session={id}")>{status_line(id, String::new())}</a>
            {move || session.get().map(details)}
        </article>
    }
}

fn details(session: Session) -> impl IntoView {
    let link = match session.link {
        Some(Link::Guessed) => Some(tag(Tone::Plain, "matched by folder")),
        Some(Link::Unlinked) => Some(tag(Tone::Plain, "unlinked")),
        _ => None,
    };
    let whereabouts =
        [session.repo.clone(), session.branch, session.tmux_pane.map(|pane| format!("tmux {pane}"))];
    let tasks = session.tasks.into_iter().map(|task| {
        view! { <a class="task-link" href=format!("/t/{}", task.key)><span class="key">{task.key.0.clone()}</span>" "{task.title}</a> }
    });
    view! {
        <div class="actions">
            {session.repo.filter(|_| session.project.is_none()).map(|repo| view! { <MakeProject repo /> })}
            {session.desktop_link.map(|href| view! { <a class="btn" href=href rel="external">"Open in desktop"</a> })}
            {session.resume_command.map(|text| view! { <CopyButton text label="Copy resume command" /> })}
        </div>
        <div class="tags">
            {session.presence.activity.map(|why| tag(Tone::Wait, why))}
            {words::replies(session.unread_replies).map(|replies| tag(Tone::New, replies))}
            {session.client.map(|client| tag(Tone::Plain, client.label()))}
            {link}
            <span class="key">{whereabouts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</span>
        </div>
        {tasks.collect_view()}
    }
}

#[component]
fn MakeProject(repo: String) -> impl IntoView {
    let (projects, toasts) = (expect_context::<Projects>(), expect_context::<Toasts>());
    let create = move |_| {
        let name = repo.rsplit('/').next().unwrap_or_default().to_owned();
        let base = Some(slug_of(&name)).filter(|slug| !slug.is_empty()).unwrap_or_else(|| "project".into());
        let mut slugs = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}-{number}")));
        let slug = slugs.find(|slug| untrack(|| projects.find(slug)).is_none()).unwrap_or_default();
        let new = NewProject { slug, name: Some(name), repo_path: Some(repo.clone()), description: None };
        spawn_local(async move {
            toasts
                .report::<Project>(api::post("/projects", &new).await)
                .into_iter()
                .for_each(|it| projects.put(it))
        });
    };
    view! { <Button on:click=create>"Make it a project"</Button> }
}
