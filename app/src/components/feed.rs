//! A live list of events, newest first: Activity, and a task's timeline.

use std::cmp::Reverse;

use leptos::prelude::*;
use shared::{Change, Event, LiveAction, LiveEvent, Page, Slug, TaskKey};

use super::{
    button::Button,
    form::Submission,
    loaded::Loaded,
    page::Empty,
    tag::{Tone, tag},
    time::ago,
    words,
};
use crate::{api, state::remote::Remote};

/// A feed that is left open drops its oldest rows past this many, beyond those asked for.
const LIVE_ROWS: usize = 500;

#[derive(Clone, PartialEq)]
pub enum Scope {
    Everything,
    Project(Slug),
    Task(TaskKey),
}

impl Scope {
    fn path(&self) -> String {
        match self {
            Self::Everything => "/activity?limit=50".into(),
            Self::Project(slug) => format!("/activity?limit=50&project={}", api::encode(&slug.0)),
            Self::Task(key) => format!("/activity?limit=50&task={key}"),
        }
    }

    fn holds(&self, event: &Event) -> bool {
        match self {
            Self::Everything => true,
            Self::Project(slug) => event.project.as_ref() == Some(slug),
            Self::Task(key) => event.task.as_ref() == Some(key),
        }
    }
}

#[component]
pub fn Feed(
    scope: Scope,
    /// Only the journal of actions on live stands.
    #[prop(optional)]
    live: bool,
) -> impl IntoView {
    let feed = RwSignal::new(Page::<Event> { items: Vec::new(), more: false });
    let room = StoredValue::new(LIVE_ROWS);
    let (path, names_subject) =
        (StoredValue::new(format!("{}&live={live}", scope.path())), !matches!(scope, Scope::Task(_)));
    let updated = move |LiveEvent { event, .. }: &LiveEvent| {
        if scope.holds(event) && (!live || matches!(event.change, Change::LiveAction(_))) {
            feed.update(|feed| insert(feed, event, room.get_value()));
        }
    };
    let remote = Remote::new(path.get_value(), move |page| feed.set(page), updated);

    let loading = Submission::new();
    let show_older = move |_| {
        let Some(oldest) = feed.read().items.last().map(|event| event.id) else { return };
        let path = format!("{}&before={oldest}", path.read_value());
        loading.run(async move { api::get(&path).await }, move |older: Page<Event>| {
            room.update_value(|room| *room += older.items.len());
            feed.update(|feed| {
                feed.items.extend(older.items);
                feed.more = older.more;
            });
        });
    };

    view! {
        <Loaded remote>
            <ol class="feed">
                <For each=move || feed.get().items key=|event| event.id let:event>
                    <Row event names_subject />
                </For>
            </ol>
            <Show when=move || feed.read().items.is_empty()>
                <Empty title=if live { "No agent has touched a live stand" } else { "Nothing has happened yet" }>
                    {if live { "Each command that names one will be listed here, with the guard's decision." } else { "Every change by you or an agent will be listed here." }}
                </Empty>
            </Show>
            <Show when=move || feed.read().more>
                <Button on:click=show_older>"Show older"</Button>
            </Show>
        </Loaded>
    }
}

fn insert(feed: &mut Page<Event>, event: &Event, room: usize) {
    if let Err(place) = feed.items.binary_search_by_key(&Reverse(event.id), |other| Reverse(other.id)) {
        feed.items.insert(place, event.clone());
        feed.more |= feed.items.len() > room;
        feed.items.truncate(room);
    }
}

#[component]
fn Row(event: Event, names_subject: bool) -> impl IntoView {
    let subject = match (event.task, event.project) {
        (Some(key), _) => Some((format!("/t/{key}"), key.0)),
        (None, project) => project.map(|slug| (format!("/p/{slug}"), slug.0)),
    };
    let detail = match event.change.clone() {
        Change::StageChanged { warnings, .. } => {
            warnings.into_iter().map(|warning| tag(Tone::Wait, warning)).collect_view().into_any()
        }
        Change::LiveAction(action) => live_action(action).into_any(),
        _ => ().into_any(),
    };
    view! {
        <li>
            {names_subject.then(|| view! {
                <span class="subject">{subject.map(|(href, name)| view! { <a class="key" href=href>{name}</a> })}</span>
            })}
            <span class="what">
                <b>{words::actor(&event.actor)}</b>
                " "
                {words::change(&event.change)}
                {detail}
            </span>
            {ago(event.at)}
        </li>
    }
}

fn live_action(action: LiveAction) -> impl IntoView {
    let (tone, decision) = words::outcome(action.decision);
    let rule = action.rule.map(|rule| format!(" · rule {rule}")).unwrap_or_default();
    view! {
        <span class="action">
            {tag(tone, decision)}
            <code>{action.command}</code>
            <span class="dim">{format!("level {}{rule}", action.level)}</span>
        </span>
    }
}
