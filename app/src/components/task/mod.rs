//! A task in full, as the board's panel and the task's own page both show it.

mod assign;
mod binding;
mod changes;
mod decisions;
mod details;
mod field;
mod overview;
mod plan;
mod reports;

use leptos::prelude::*;
use leptos_router::hooks::{use_location, use_navigate, use_query_map};
use shared::{Field, LiveEvent, Stage};

use self::{
    assign::Assign, changes::ChangesTab, decisions::Decisions, details::Details, overview::Overview,
    plan::PlanTab, reports::Reports,
};
use super::{
    button::Button,
    card::marks,
    commands::command,
    conversation::Conversation,
    dialog::Dialog,
    feed::{Feed, Scope},
    form::Select,
    handoff::new::NewHandoff,
    loaded::Loaded,
    panel::{CloseButton, Panel, focus},
    review::ReviewTab,
    tag::{Tone, tag},
    words,
};
use crate::state::{archive::set_archived, sessions::Sessions, task::OpenTask};

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Overview,
    Plan,
    Review,
    Changes,
    Reports,
    Decisions,
    Details,
    Timeline,
}

/// With each tab's name in the URL, and its label.
const TABS: [(Tab, &str, &str); 8] = [
    (Tab::Overview, "overview", "Overview"),
    (Tab::Plan, "plan", "Plan"),
    (Tab::Review, "review", "Review"),
    (Tab::Changes, "changes", "Changes"),
    (Tab::Reports, "reports", "Reports"),
    (Tab::Decisions, "decisions", "Decisions"),
    (Tab::Details, "details", "Details"),
    (Tab::Timeline, "timeline", "Timeline"),
];

/// The task in a panel beside the list at `list`, from which the link `opener` opened it.
pub fn task_panel(list: Signal<String>, opener: String, key: String) -> impl IntoView {
    let page = format!("/t/{key}");
    view! {
        <Panel label="Task" list opener>
            <TaskView key>
                <a class="btn" href=page>"Full page"</a>
                <CloseButton />
            </TaskView>
        </Panel>
    }
}

/// The children are further actions for the top row.
#[component]
pub fn TaskView(key: String, children: Children) -> impl IntoView {
    let task = OpenTask::load(&key);
    view! {
        <div class="task">
            <div class="top">
                <span class="key one-line">{key}</span>
                <Show when=move || task.remote.is_done()><DesktopLink task /><Assign task /><HandOff task /></Show>
                {children()}
            </div>
            <Loaded remote=task.remote>
                <Heading task />
                <Tabs task />
            </Loaded>
        </div>
    }
}

#[component]
fn DesktopLink(task: OpenTask) -> impl IntoView {
    let link = task.select(|task| task.card.session.as_ref()?.desktop_link.clone());
    move || link.get().map(|href| view! { <a class="btn" href=href rel="external">"Open in desktop"</a> })
}

#[component]
fn HandOff(task: OpenTask) -> impl IntoView {
    let open = RwSignal::new(false);
    let subject = task.select(|task| {
        let brief = [Field::Title, Field::Description].into_iter().filter_map(|field| task.value(field));
        (task.card.project.clone(), task.card.key.clone(), brief.collect::<Vec<_>>().join("\n\n"))
    });
    let form = move || {
        let (project, task, brief) = subject.get_untracked();
        view! { <NewHandoff project task brief open /> }
    };
    view! {
        <Button on:click=move |_| open.set(true)>"Hand off"</Button>
        <Dialog open title="Hand off">{form}</Dialog>
    }
}

#[component]
fn Archive(task: OpenTask) -> impl IntoView {
    let (toasts, state) =
        (expect_context(), task.select(|task| (task.card.key.0.clone(), task.card.archived)));
    let flip = move |_| {
        let (key, archived) = state.get();
        set_archived(toasts, vec![task.path("")], key, !archived);
    };
    view! { <Button quiet=true on:click=flip>{move || if state.read().1 { "Restore" } else { "Archive" }}</Button> }
}

#[component]
fn Heading(task: OpenTask) -> impl IntoView {
    for &stage in Stage::ALL {
        command(
            format!("Move to {}", words::stage(stage)),
            "",
            || true,
            move || task.pick(Field::Stage, stage.as_str()),
        );
    }
    let card = task.select(|task| task.card.clone());
    let menu = move |field: Field, choices| {
        let value = task.select(move |task| task.value(field).unwrap_or_default());
        view! { <Select label=field.spec().label choices value on_pick=move |choice: String| task.pick(field, &choice) /> }
    };
    view! {
        <h2>{field::editor(task, Field::Title)}</h2>
        <div class="tags">
            <span class="stage">{menu(Field::Stage, words::stage_choices())}</span>
            {menu(Field::Size, words::size_choices("No size"))}
            {move || card.read().archived.then(|| tag(Tone::Plain, "Archived"))}
            {move || marks(&card.read())}
            <span class="grow"></span>
            <Archive task />
        </div>
    }
}

#[component]
fn Tabs(task: OpenTask) -> impl IntoView {
    let (query, location) = (use_query_map(), use_location());
    let current = Memo::new(move |_| {
        let name = query.read().get("tab").unwrap_or_default();
        TABS.iter().find(|(_, known, _)| *known == name).map_or(Tab::Overview, |(tab, ..)| *tab)
    });
    let key = task.select(|task| task.card.key.clone());
    let (path, navigate) = (location.pathname, use_navigate());
    let url = move |name: &str| {
        let mut query = query.get();
        query.replace("tab", name.into());
        format!("{}{}", path.read(), query.to_query_string())
    };
    for (label, key, by) in [("Next tab", "]", 1), ("Previous tab", "[", TABS.len() - 1)] {
        let (navigate, next) = (navigate.clone(), move || TABS[(current.get() as usize + by) % TABS.len()].1);
        command(label, key, || true, move || navigate(&url(next()), Default::default()));
    }
    let link = move |(tab, name, label): (Tab, &'static str, &'static str)| {
        let href = move || url(name);
        let count = task.select(move |task| match tab {
            Tab::Plan => {
                task.card.plan.as_ref().map(|plan| format!(" {}", plan.progress())).unwrap_or_default()
            }
            Tab::Review => {
                task.card.review.map(|review| format!(" {}", review.progress())).unwrap_or_default()
            }
            Tab::Reports => count(&task.reports),
            Tab::Decisions => count(&task.decisions),
            Tab::Overview | Tab::Changes | Tab::Details | Tab::Timeline => String::new(),
        });
        view! { <a href=href aria-current=move || (current.get() == tab).then_some("page")>{label} {count}</a> }
    };

    view! {
        <nav class="tabs" aria-label="Task">{TABS.map(link)}</nav>
        <div class="tab">
            {move || match current.get() {
                Tab::Overview => view! { <Overview task /> }.into_any(),
                Tab::Plan => view! { <PlanTab task /> }.into_any(),
                Tab::Review => view! { <ReviewTab task /> }.into_any(),
                Tab::Changes => view! { <ChangesTab task /> }.into_any(),
                Tab::Details => view! { <Details task /> }.into_any(),
                Tab::Reports => view! { <Reports task /> }.into_any(),
                Tab::Decisions => view! { <Decisions task /> }.into_any(),
                Tab::Timeline => view! { <Feed scope=Scope::Task(key.get()) /> }.into_any(),
            }}
        </div>
        <Show when=move || matches!(current.get(), Tab::Overview | Tab::Plan | Tab::Review | Tab::Changes)><Thread task /></Show>
    }
}

#[component]
fn Thread(task: OpenTask) -> impl IntoView {
    let (sessions, bound) =
        (expect_context::<Sessions>(), task.select(|task| task.card.session.as_ref().map(|it| it.id)));
    let recipient = Signal::derive(move || sessions.get(bound.get()?).get());
    let key = task.select(|task| task.card.key.clone()).get_untracked();
    let concerns = move |update: &LiveEvent| update.event.task.as_ref() == Some(&key);
    command("Write to the agent", "w", || true, || focus(".task textarea[aria-label='Write to the agent']"));
    view! { <Conversation path=task.path("") concerns recipient /> }
}

fn count<T>(page: &shared::Page<T>) -> String {
    match page.items.len() {
        0 => String::new(),
        shown => format!(" {shown}{}", if page.more { "+" } else { "" }),
    }
}
