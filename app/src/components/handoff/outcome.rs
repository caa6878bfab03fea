//! What came of a handoff: its result, the files that changed, and its worktree.

use leptos::prelude::*;
use shared::{Author, ChangedFile, Checkout, Handoff, HandoffId, HandoffResult};

use super::send;
use crate::components::{
    button::Button,
    copy::command,
    form::{Failure, Submission},
    prose::prose,
    tag::{Tone, tag},
};

pub fn outcome(Handoff { envelope, said, .. }: Handoff) -> impl IntoView {
    let has_ended = envelope.status.is_final();
    let denials = envelope.spawn.map(|spawn| spawn.denials).filter(|denials| !denials.is_empty());
    view! {
        <Failure message=envelope.error.map(|error| error.message) />
        {(!said.text.is_empty()).then(|| view! { <section aria-label="Result"><h3>"Result"</h3>{prose(said)}</section> })}
        {envelope.result.filter(|_| has_ended).map(files)}
        {denials.map(|denials| view! { <section><h3>"Denied by its client"</h3><pre>{denials.join("\n")}</pre></section> })}
        {envelope.checkout.filter(|_| has_ended).map(|checkout| worktree(envelope.id, checkout))}
    }
}

fn files(result: HandoffResult) -> impl IntoView {
    let note = match (result.scope_unchecked, result.unlisted_files) {
        (Some(why), _) => Some(format!("Not checked. {why}")),
        (None, 0) => result.changed_files.is_empty().then(|| "None.".into()),
        (None, more) => Some(format!("And {more} more.")),
    };
    let file = |file: ChangedFile| {
        let mark = match file.violation.filter(|_| file.flagged) {
            Some(violation) => Some(tag(Tone::Bad, violation.label())),
            None => (file.by == Author::Meanwhile).then(|| tag(Tone::Plain, file.by.as_str())),
        };
        view! { <li><code>{file.path}</code>{mark}</li> }
    };
    view! {
        <section aria-label="Changed files">
            <h3>"Changed files"</h3>
            <ul class="history">{result.changed_files.into_iter().map(file).collect_view()}</ul>
            <p class="dim">{note}</p>
        </section>
    }
}

fn worktree(id: HandoffId, checkout: Checkout) -> impl IntoView {
    let submission = Submission::new();
    let remove = move |_| submission.run(send(id.clone(), "remove-worktree"), drop);
    let body = match checkout.removed {
        true => view! { <p class="dim">"It was merged, and has been removed."</p> }.into_any(),
        false => view! {
            {command(checkout.merge_command)}
            <div><Button on:click=remove>"Remove the worktree"</Button></div>
            <p class="dim">"Files in it that git ignores, such as build output, go with it."</p>
            <Failure message=submission.error />
        }
        .into_any(),
    };
    view! { <section class="stack" aria-label="Worktree"><h3>"Worktree"</h3>{body}</section> }
}
