//! A live list of events, newest first: Activity, and a task's timeline.

use std::cmp::Reverse;

use leptos::prelude::*;
use shared::{Change, Event, LiveEvent, Page, Slug, TaskKey};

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
pub fn Feed(scope: Scope) -> impl IntoView {
    let feed = RwSignal::new(Page::<Event> { items: Vec::new(), more: false });
    let room = StoredValue::new(LIVE_ROWS);
    let (path, names_subject) = (StoredValue::new(scope.path()), !matches!(scope, Scope::Task(_)));
    let updated = move |LiveEvent { event, .. }: &LiveEvent| {
        if scope.holds(event) {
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
                <Empty title="Nothing has happened yet">"Every change by you or an agent will be listed here."</Empty>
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
    let warnings = match &event.change {
        Change::StageChanged { warnings, .. } => warnings.clone(),
        _ => Vec::new(),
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
                {warnings.into_iter().map(|warning| tag(Tone::Wait, warning)).collect_view()}
            </span>
            {ago(event.at)}
        </li>
    }
}
