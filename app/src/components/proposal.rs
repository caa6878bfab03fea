//! An agent's proposal, as a before and after.

use leptos::prelude::*;
use shared::{Difference, Proposal, ProposalId, Proposed};

use super::{
    ask::Ask,
    button::Button,
    confirm::Confirmer,
    form::{Failure, Submission},
    inbox::Cursor,
    tag::{Tone, tag},
    time::ago,
    words,
};
use crate::{
    api,
    state::inbox::{Inbox, RowId},
};

/// Those that wait and that `concerns` picks, under a heading.
#[component]
pub fn Proposals(concerns: impl Fn(&Proposed) -> bool + Send + Sync + 'static) -> impl IntoView {
    let (all, selected) = (expect_context::<Inbox>().proposals, RwSignal::new(None));
    let ids = Memo::new(move |_| {
        all.read().iter().filter(|it| concerns(&it.proposed)).map(|it| it.id).collect::<Vec<_>>()
    });
    view! {
        <section aria-label="Proposals" hidden=move || ids.read().is_empty()>
            <h2 class="group">"Proposals"</h2>
            <For each=move || ids.get() key=|id| *id let:id><ProposalCard id selected /></For>
        </section>
    }
}

#[component]
pub fn ProposalCard(id: ProposalId, selected: RwSignal<Option<RowId>>) -> impl IntoView {
    let (all, confirmer) = (expect_context::<Inbox>().proposals, expect_context::<Confirmer>());
    let proposal = Memo::new(move |_| all.read().iter().find(|it| it.id == id).cloned());
    let (submission, rejecting) = (Submission::new(), RwSignal::new(false));
    let act = move |rest: String| async move { api::act(&format!("/proposals/{id}/{rest}")).await };
    let accept =
        move || submission.run(confirmer.send(move |confirm| act(format!("accept?{confirm}"))), drop);
    let reject = move |why: String| act(format!("reject?reason={}", api::encode(&why)));
    let fits = move || proposal.read().as_ref().is_some_and(|it| it.obstacle.is_none());
    let cursor = Cursor::new(RowId::Proposal(id), selected);
    cursor.key("a", move || fits() && cursor.has_rested(), accept);
    cursor.key("r", || true, move || rejecting.set(true));

    view! {
        <article class="item inbox-row" class:selected=cursor.is_here data-proposal=id.0 node_ref=cursor.element on:click=move |_| cursor.come()>
            {move || proposal.get().map(summary)}
            <Failure message=submission.error />
            <div class="reason" class:has-keys=cursor.is_here>
                <div class="row wrap">
                    <Show when=fits><Button hint="A" on:click=move |_| accept()>"Accept"</Button></Show>
                    <Button on:click=move |_| submission.run(act("reject".into()), drop)>"Reject"</Button>
                    <Button quiet=true hint="R" on:click=move |_| rejecting.set(true)>"Reject with a reason…"</Button>
                </div>
            </div>
            <Show when=move || rejecting.get()>
                <Ask key=format!("/proposals/{id}") label="Tell the agent why" action="Reject" send=reject on_close=move || rejecting.set(false) />
            </Show>
        </article>
    }
}

fn summary(proposal: Proposal) -> impl IntoView {
    let about = if matches!(proposal.proposed, Proposed::Policy { .. }) { "Policy" } else { "Stand" };
    let changes_nothing = proposal.differences.is_empty();
    let row = |Difference { field, before, after }| {
        view! {
            <tr>
                <th scope="row">{field}</th>
                <td>{before.map(|text| view! { <del>{text}</del> })}</td>
                <td>{after.map(|text| view! { <ins>{text}</ins> })}</td>
            </tr>
        }
    };
    view! {
        <div class="byline">
            <span class="key">{format!("#{}", proposal.id)}</span>
            <b>{format!("{about}: {}", proposal.proposed.target())}</b>
            {tag(Tone::Wait, "Proposal")}
            {(!proposal.widens.is_empty()).then(|| tag(Tone::Bad, "Widens live"))}
            <span class="end">{words::actor(&proposal.made.by)} " · " {ago(proposal.made.at)}</span>
        </div>
        <p class="lines">{proposal.reason}</p>
        <table class="grid differences" hidden=changes_nothing>
            <thead><tr><td></td><th>"Before"</th><th>"After"</th></tr></thead>
            <tbody>{proposal.differences.into_iter().map(row).collect_view()}</tbody>
        </table>
        {proposal.obstacle.map(|why| view! { <p class="notice">"It no longer fits. " {why}</p> })}
    }
}
