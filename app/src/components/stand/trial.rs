//! "Try a command": what the guard would say, as the owner types.

use leptos::{prelude::*, task::spawn_local};
use shared::{Ruling, Touch, Trial};

use super::Stands;
use crate::{
    api,
    components::{form::Failure, tag::tag, words},
};

#[component]
pub fn TryCommand(project: String, stands: Stands) -> impl IntoView {
    let (command, answer) = (RwSignal::new(String::new()), RwSignal::new(None::<api::Result<Ruling>>));
    let asked = StoredValue::new(0_u32);
    Effect::new(move || {
        stands.all.track();
        let (command, path) = (command.get(), format!("/projects/{project}/guard"));
        *asked.write_value() += 1;
        let this = asked.get_value();
        spawn_local(async move {
            let ruling = if command.trim().is_empty() {
                None
            } else {
                Some(api::post(&path, &Trial { command }).await)
            };
            if asked.try_get_value() == Some(this) {
                answer.set(ruling);
            }
        });
    });
    view! {
        <section class="stack" aria-label="Try a command">
            <textarea class="code" rows="1" spellcheck="false" aria-label="Command" placeholder="kubectl --context acme-live delete pod x" bind:value=command></textarea>
            <div class="stack" role="status">{move || answer.get()?.ok().map(ruling)}</div>
            <Failure message=Signal::derive(move || answer.get()?.err().map(|problem| problem.message)) />
        </section>
    }
}

fn ruling(Ruling { decision, reason, touches, .. }: Ruling) -> impl IntoView {
    let (tone, word) = words::outcome(decision);
    let touches_none = touches.is_empty();
    let row = |touch: Touch| {
        let (tone, word) = words::outcome(touch.decision);
        view! {
            <tr>
                <td>{format!("{}/{}", touch.project, touch.environment)}</td>
                <td><code>{touch.matched}</code></td>
                <td>{touch.level.as_str()}</td>
                <td>{touch.rule.unwrap_or("no change".into())}</td>
                <td>{tag(tone, word)}</td>
            </tr>
        }
    };
    view! {
        <p>{tag(tone, word)} " " {reason}</p>
        <table class="grid" hidden=touches_none>
            <thead><tr><th>"Stand"</th><th>"Matched"</th><th>"Level"</th><th>"Rule"</th><th>"Decision"</th></tr></thead>
            <tbody>{touches.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
}
