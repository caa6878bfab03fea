//! Six columns of cards, and what the owner has in hand there.

mod column;
mod filters;
mod moving;
mod walking;

use std::collections::BTreeSet;

use leptos::prelude::*;
use leptos_router::hooks::use_query_map;
use shared::{Card, Slug, Stage, TaskId};

pub use self::filters::Filters;
use self::{column::Column, moving::Moving};
use super::{loaded::Loaded, page::Empty, task::task_panel, words};
use crate::state::{archive, board::Cards, filter::Filter, remote::Remote, toasts::Toasts};

#[derive(Clone, Copy)]
pub struct Desk {
    cards: Cards,
    remote: Remote,
    path: StoredValue<String>,
    filter: Memo<Filter>,
    /// What passes the filter, a list a stage.
    columns: StoredValue<Vec<Memo<Vec<TaskId>>>>,
    open: Memo<Option<String>>,
    /// The card that last had the focus.
    current: RwSignal<Option<TaskId>>,
    picked: RwSignal<BTreeSet<TaskId>>,
    /// Whether the menu that moves cards is open.
    menu: RwSignal<bool>,
    toasts: Toasts,
}

impl Desk {
    pub fn new(project: Option<Slug>) -> Self {
        let (query, sessions, clock) = (use_query_map(), expect_context(), expect_context());
        let path = project.as_ref().map_or("/board".into(), |slug| format!("/p/{slug}"));
        let (cards, remote) = Cards::load(project);
        let filter = Memo::new(move |_| Filter::read(&query.read()));
        let column = |&stage| Memo::new(move |_| cards.column(stage, filter.get().test(sessions, clock)));
        Self {
            cards,
            remote,
            path: StoredValue::new(path),
            filter,
            columns: StoredValue::new(Stage::ALL.iter().map(column).collect()),
            open: Memo::new(move |_| query.read().get("task").map(|key| key.to_ascii_lowercase())),
            current: RwSignal::default(),
            picked: RwSignal::default(),
            menu: RwSignal::default(),
            toasts: expect_context(),
        }
    }

    /// Shows a card that the owner has made, however long its column is.
    pub fn welcome(self, card: Card) {
        let (id, key) = (card.id, card.key.clone());
        self.cards.put(card);
        if self.columns.try_read_value().is_some() && self.shown(|other| *other == id).is_empty() {
            return self.toasts.tell(format!("Created {key}, which the filters hide."));
        }
        walking::visit(self, Some(id));
    }

    fn column(self, stage: Stage) -> Memo<Vec<TaskId>> {
        self.columns.read_value()[stage as usize]
    }

    fn url(self, task: Option<&str>) -> String {
        self.filter.read().url(&self.path.read_value(), task)
    }

    /// The current card's column, and its row there.
    fn spot(self) -> Option<(Stage, usize)> {
        let current = self.current.get()?;
        Stage::ALL
            .iter()
            .find_map(|&stage| Some((stage, self.column(stage).read().iter().position(|id| *id == current)?)))
    }

    fn shown(self, wanted: impl Fn(&TaskId) -> bool) -> Vec<TaskId> {
        Stage::ALL.iter().flat_map(|&stage| self.column(stage).get()).filter(wanted).collect()
    }

    /// A card that a filter hides is left alone.
    fn selection(self) -> Vec<TaskId> {
        let picked = self.picked.read();
        if picked.is_empty() { Vec::new() } else { self.shown(|id| picked.contains(id)) }
    }

    /// What an action is about: the selection, or else the current card.
    fn targets(self) -> Vec<TaskId> {
        Some(self.selection())
            .filter(|picked| !picked.is_empty())
            .unwrap_or_else(|| self.shown(|id| Some(*id) == self.current.get()))
    }

    fn toggle(self, id: TaskId) {
        self.picked.update(|picked| _ = picked.remove(&id) || picked.insert(id));
    }

    /// Takes hold of a card, and with it of the selection that it is in.
    fn grab(self, id: TaskId) {
        self.current.set(Some(id));
        self.picked.maybe_update(|picked| !picked.contains(&id) && !std::mem::take(picked).is_empty());
    }

    fn name(self, ids: &[TaskId]) -> String {
        match ids {
            [one] => self.cards.get(*one).map(|card| card.key.0).unwrap_or_default(),
            _ => words::count(ids.len(), "task", "tasks"),
        }
    }

    /// Moves the targets to `stage`: before the card that is now at `row`, or else to where their order puts them.
    fn move_to(self, stage: Stage, row: Option<usize>) {
        let (ids, column) = (self.targets(), self.column(stage).get());
        let (changes_stage, undo) = (ids.iter().any(|id| !column.contains(id)), self.cards.way_back(&ids));
        let row = row.filter(|_| stage != Stage::Done).map(|row| row.min(column.len()));
        let stays = |id: &&TaskId| !ids.contains(id);
        let mut above = row.and_then(|row| column[..row].iter().rfind(stays)).copied();
        let below = row.and_then(|row| column[row..].iter().find(stays)).copied();
        for &id in &ids {
            self.cards.place(id, stage, [above, below]);
            above = row.map(|_| id);
        }
        if changes_stage {
            self.toasts.offer_undo(format!("Moved {} to {}.", self.name(&ids), words::stage(stage)), undo);
        }
    }

    fn archive(self) {
        let ids = self.targets();
        let paths = ids.iter().map(|id| format!("/tasks/{id}")).collect();
        archive::set_archived(self.toasts, paths, self.name(&ids), true);
        self.picked.write().clear();
        walking::step_aside(self, &ids);
    }
}

#[component]
pub fn Columns(desk: Desk) -> impl IntoView {
    walking::listen(desk);
    let is_filtered_out = move || Stage::ALL.iter().all(|&stage| desk.column(stage).read().is_empty());
    let panel = move |key| {
        task_panel(Signal::derive(move || desk.url(None)), format!("[data-task='{key}'] .title"), key)
    };
    view! {
        <Loaded remote=desk.remote>
            <div class="columns" tabindex="0" role="group" aria-label="Columns">
                {Stage::ALL.iter().map(|&stage| view! { <Column stage desk /> }).collect_view()}
            </div>
            <Show when=is_filtered_out>
                {move || match desk.cards.is_empty() {
                    true => view! {
                        <Empty title="No tasks yet">
                            "Press " <kbd>"C"</kbd> " on a project's board to create one, or let an agent do it with " <code>"task_create"</code> "."
                        </Empty>
                    }.into_any(),
                    false => view! {
                        <Empty title="No task passes the filters"><a href=desk.path.get_value()>"Show all"</a></Empty>
                    }.into_any(),
                }}
            </Show>
        </Loaded>
        <Moving desk />
        {move || desk.open.get().map(panel)}
    }
}
