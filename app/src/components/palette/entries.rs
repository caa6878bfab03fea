//! What the palette lists.

use std::rc::Rc;

use leptos::prelude::*;
use shared::{Hit, Project};
use web_sys::HtmlElement;

use crate::{
    components::{commands::Commands, keys, places},
    state::{projects::Projects, sessions::Sessions},
};

/// The buttons that act on what the owner is looking at.
const BUTTONS: &str =
    ":is(.task, .panel, .item.selected, .page-header, .sheet:not(.inbox)) .btn:not(:disabled)";

#[derive(Clone)]
pub struct Entry {
    pub label: String,
    /// Its key, or what kind of thing it is.
    pub hint: String,
    pub outcome: Outcome,
}

#[derive(Clone)]
pub enum Outcome {
    Go(String),
    Run(Rc<dyn Fn()>),
}

impl Entry {
    fn link(label: impl Into<String>, hint: impl Into<String>, url: impl Into<String>) -> Self {
        Self { label: label.into(), hint: hint.into(), outcome: Outcome::Go(url.into()) }
    }

    pub fn matches(&self, query: &str) -> bool {
        let label = self.label.to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| label.contains(word))
    }
}

/// All that needs no search: places first, so that a hasty Enter changes nothing, and then actions.
pub fn at_hand() -> Vec<Entry> {
    let commands = expect_context::<Commands>().available().into_iter().map(|it| Entry {
        label: it.label.clone(),
        hint: it.key.replace("Arrow", "").replace('+', " ").to_uppercase(),
        outcome: Outcome::Run(it.run.clone()),
    });
    let pages =
        places::PAGES.map(|(label, key, url)| Entry::link(label, format!("G {}", key.to_uppercase()), url));
    let projects = expect_context::<Projects>().active().into_iter().flat_map(pages_of);
    let sessions = expect_context::<Sessions>();
    let agents = sessions.ids(shared::Session::is_live).into_iter().filter_map(|id| {
        Some(Entry::link(sessions.get(id).get()?.name, "agent", format!("/agents?session={id}")))
    });
    pages.into_iter().chain(projects).chain(agents).chain(buttons()).chain(commands).collect()
}

/// A name that several buttons share would not say which is meant. A call is allowed only where it can be read.
fn buttons() -> Vec<Entry> {
    let entry = |button: HtmlElement| {
        let key = button
            .query_selector("kbd")
            .ok()
            .flatten()
            .and_then(|key| key.text_content())
            .unwrap_or_default();
        let text = button.text_content().unwrap_or_default();
        let label = text.strip_suffix(&key).unwrap_or(&text).trim().to_owned();
        Entry { label, hint: key, outcome: Outcome::Run(Rc::new(move || button.click())) }
    };
    let all: Vec<_> = keys::all(BUTTONS).into_iter().map(entry).collect();
    let is_alone = |it: &&Entry| all.iter().filter(|other| other.label == it.label).count() == 1;
    all.iter().filter(is_alone).filter(|it| !it.label.starts_with("Allow")).cloned().collect()
}

fn pages_of(Project { name, slug, .. }: Project) -> Vec<Entry> {
    let others = places::OF_A_PROJECT
        .map(|(page, end)| Entry::link(format!("{name}: {page}"), "page", format!("/p/{slug}/{end}")));
    [Entry::link(name, "project", format!("/p/{slug}"))].into_iter().chain(others).collect()
}

/// The task whose key was typed, or with a bare number, that of each project.
pub fn by_key(projects: Projects, query: &str) -> Vec<Entry> {
    let (named, number) = match query.trim().rsplit_once('-') {
        Some((slug, number)) => (projects.find(slug).into_iter().collect(), number),
        None => (projects.active(), query.trim()),
    };
    let keys =
        named.iter().filter_map(|project| Some(format!("{}-{}", project.slug, number.parse::<u32>().ok()?)));
    keys.map(|key| Entry::link(format!("Open {key}"), "task", format!("/t/{key}"))).collect()
}

pub fn found(projects: Projects, hit: &Hit) -> Entry {
    let host = projects.active().into_iter().next().map(|project| project.slug).unwrap_or_default();
    let place = hit.task.as_ref().map(|key| &key.0).or(hit.project.as_ref().map(|slug| &slug.0));
    let hint = place.map_or(hit.kind.to_string(), |place| format!("{} · {place}", hit.kind));
    Entry::link(&hit.title, hint, places::of_hit(hit, &host))
}
