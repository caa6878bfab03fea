//! The comments between the owner and an agent, and the box to write one.

use leptos::{prelude::*, task::spawn_local};
use shared::{Comment, LiveEvent, NewComment, Page, Role, Session, Written, delivery_outlook};

use super::{
    button::Button,
    form::{Failure, Submission},
    keys,
    older::Older,
    prose::prose,
    tag::{Tone, tag},
    time::ago,
    words,
};
use crate::{
    api,
    state::{draft::draft, live::Live, remote::Remote, toasts::Toasts},
};

#[component]
pub fn Conversation(
    /// The API path of the task or session.
    path: String,
    /// Whether an event is about this thread's task or session.
    concerns: impl Fn(&LiveEvent) -> bool + 'static,
    /// The session that the comments go to.
    recipient: Signal<Option<Session>>,
) -> impl IntoView {
    let (path, toasts) = (StoredValue::new(format!("{path}/comments")), expect_context::<Toasts>());
    let comments = Older::<Comment>::new(format!("{}?", path.read_value()), |comment| comment.id.0);
    let remote = Remote::new(path.get_value(), move |page: Page<Comment>| comments.start_with(page), |_| {});
    expect_context::<Live>().on_update(move |update| {
        if update.event.change.is_about_a_comment() && concerns(update) {
            remote.reload();
        }
    });

    let has_unread = move || {
        comments.shown.read().items.iter().any(|it| it.author.role == Role::Agent && it.read.is_none())
    };
    let mark_read = move |_| {
        let path = format!("{}/read", path.read_value());
        spawn_local(
            async move { api::act(&path).await.unwrap_or_else(|problem| toasts.fail(problem.message)) },
        );
    };
    let entry = move |comment: Comment| {
        let id = comment.id;
        let current = Memo::new(move |_| comments.shown.read().items.iter().find(|it| it.id == id).cloned());
        view! {
            <li>
                <div class="byline">
                    <b>{words::actor(&comment.author)}</b>
                    {move || current.get().map(|comment| state(&comment))}
                    {ago(comment.created_at)}
                </div>
                {prose(comment.body)}
            </li>
        }
    };

    view! {
        <section class="conversation" aria-label="Conversation" hidden=move || comments.is_empty()>
            <h3>"Conversation"</h3>
            {comments.button()}
            <ol><For each=move || comments.items().into_iter().rev() key=|comment| comment.id children=entry /></ol>
            <Show when=has_unread><Button on:click=mark_read>"Mark as read"</Button></Show>
        </section>
        <Composer path=path.get_value() recipient />
    }
}

fn state(comment: &Comment) -> AnyView {
    let words = match (comment.author.role, &comment.read, &comment.delivered) {
        (Role::Agent, None, _) => return tag(Tone::New, "New").into_any(),
        (Role::Agent, Some(_), _) => String::new(),
        (Role::Owner, Some(read), _) => format!("read by {}", read.by.name.as_deref().unwrap_or("an agent")),
        (Role::Owner, None, Some(delivered)) => {
            format!("delivered to {}", delivered.by.name.as_deref().unwrap_or("an agent"))
        }
        (Role::Owner, None, None) => "sent, not delivered yet".into(),
    };
    view! { <span>{words}</span> }.into_any()
}

#[component]
fn Composer(path: String, recipient: Signal<Option<Session>>) -> impl IntoView {
    let (text, submission) = (draft::<String>(path.clone()), Submission::new());
    let send = Callback::new(move |()| {
        let (path, new) = (path.clone(), NewComment { body: text.get_untracked() });
        let sent = new.body.clone();
        submission.run(async move { api::post(&path, &new).await }, move |_: Written<Comment>| {
            // What was typed since then stays.
            text.update(|text| *text = text.strip_prefix(&sent).unwrap_or(text).trim_start().into());
        });
    });
    view! {
        <div class="composer">
            <textarea
                rows="1"
                aria-label="Write to the agent"
                placeholder="Write to the agent…"
                bind:value=text
                on:keydown=move |event| {
                    if keys::is_submit(&event, false) {
                        send.run(());
                    }
                }
            ></textarea>
            <Failure message=submission.error />
            <div class="row">
                <p class="outlook dim grow">{move || delivery_outlook(recipient.read().as_ref())}</p>
                <Button primary=true hint="Ctrl ↵" on:click=move |_| send.run(())>"Send"</Button>
            </div>
        </div>
    }
}
