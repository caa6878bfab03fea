//! Settings: how the clients are connected, and this browser's own choices.

use leptos::{prelude::*, task::spawn_local};
use leptos_router::components::{A, Outlet};
use shared::{Client, Integration, Link};

use super::agents::SessionList;
use crate::{
    components::{
        button::Button,
        copy::command,
        form::{Failure, Select},
        loaded::Loaded,
        page::Header,
        tag::{Tone, tag},
        time::ago,
    },
    state::{access, integrations, notices, theme::Theme},
};

#[component]
pub fn SettingsPage() -> impl IntoView {
    view! {
        <Header title="Settings" />
        <div class="sheet">
            <nav class="tabs" aria-label="Settings">
                <A href="/settings/integrations">"Integrations"</A>
                <A href="/settings/policy">"Policy"</A>
                <A href="/settings/browser">"This browser"</A>
            </nav>
            <Outlet />
        </div>
    }
}

#[component]
pub fn Integrations() -> impl IntoView {
    let (clients, remote) = integrations::load();
    view! {
        <Loaded remote>{move || clients.get().into_iter().map(client).collect_view()}</Loaded>
        <h2 class="group">"Connect every client on this machine"</h2>
        {command("relaybay setup --apply")}
        <p class="dim">
            "Without " <code>"--apply"</code> " it only shows what it would change. Restart running sessions afterwards. "
            <code>"relaybay doctor"</code> " checks the result."
        </p>
        <SessionList
            title="Unlinked sessions: each is linked as soon as its agent calls relaybay"
            filter=|it| it.is_live() && it.link != Some(Link::Exact)
        />
    }
}

fn client(it: Integration) -> impl IntoView {
    let (tone, state) = match (it.hooks && it.mcp, it.last_hook.is_some()) {
        (_, true) if !it.found => (Tone::Ok, "Connected from elsewhere"),
        _ if !it.found => (Tone::Plain, "Not installed"),
        (true, true) => (Tone::Ok, "Connected"),
        (true, false) => (Tone::Wait, "Set up, but not heard from"),
        (false, _) => (Tone::Wait, "Not set up"),
    };
    let advice = match it.client {
        Client::Codex => "Start codex, trust the hooks when it asks, and send a prompt.",
        Client::ClaudeCode => "Start a new session: running ones keep their old hooks.",
    };
    let part = |name: &str, on: bool| tag(Tone::Plain, format!("{name}: {}", if on { "on" } else { "off" }));
    view! {
        <article class="item" aria-label=it.client.label()>
            <div class="byline">
                <b>{it.client.label()}</b>
                {tag(tone, state)}
                {it.last_hook.clone().map(|at| view! { <span class="end">"last hook " {ago(at)}</span> })}
            </div>
            {it.found.then(|| view! {
                <div class="tags">{part("Hooks", it.hooks)} {part("MCP server", it.mcp)} {part("Waking", it.wakes)}</div>
            })}
            {(it.hooks && it.last_hook.is_none()).then(|| view! { <p class="dim">{advice}</p> })}
            <Failure message=it.error />
        </article>
    }
}

#[component]
pub fn ThisBrowser() -> impl IntoView {
    let (notifies, refusal) = (RwSignal::new(notices::are_on()), RwSignal::new(None));
    let turn = move |event| {
        let wanted = event_target_checked(&event);
        spawn_local(async move {
            let on = notices::turn(wanted).await;
            notifies.try_set(on);
            refusal.try_set(
                (wanted && !on)
                    .then(|| "The browser blocks notifications. Allow them for this site.".to_owned()),
            );
        });
    };
    let Theme(theme) = expect_context();
    let themes = Theme::CHOICES.map(|(value, label)| (value.to_owned(), label.to_owned())).to_vec();
    view! {
        <h2 class="group">"Theme"</h2>
        <Select label="Theme" choices=themes value=theme on_pick=move |choice| theme.set(choice) />
        <h2 class="group">"Notifications"</h2>
        <label class="row">
            <input type="checkbox" prop:checked=move || notifies.get() on:change=turn />
            "Tell me of what enters the Inbox while the board is hidden"
        </label>
        <Failure message=refusal />
        <h2 class="group">"Sign-in"</h2>
        <Button on:click=|_| access::sign_out()>"Sign out"</Button>
        <p class="dim"><code>"relaybay token --owner --rotate"</code> " signs out every browser."</p>
    }
}
