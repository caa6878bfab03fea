//! Reading tasks.

use shared::{Binding, Blocker, Card, Field, Report, Stage, Task, TaskText, TrackerEntry, excerpt};

use super::prelude::*;
use crate::domain::tasks::{self, Filter};

/// List tasks, a line each. Done tasks are left out unless stage or include_done asks for them.
#[derive(Deserialize, JsonSchema)]
pub struct TaskList {
    project: Option<String>,
    stage: Option<Stage>,
    /// Any part of waiting_on
    waiting_on: Option<String>,
    /// Desktop id or name of the bound session
    session: Option<String>,
    #[serde(default)]
    include_done: bool,
    #[serde(flatten)]
    paged: Paged,
}

impl Tool for TaskList {
    const NAME: &str = "task_list";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let Self { project, stage, waiting_on, session, include_done, paged } = self;
        let filter = Filter { stage, waiting_on: given(waiting_on), session: given(session), include_done };
        let window = paged.window(200);
        let page = tasks::list(&call.app, given(project).as_deref(), &filter, window).await?;
        if page.items.is_empty() {
            return Ok(answer::empty(window.offset, "No tasks match."));
        }
        Ok(answer::list(Self::NAME, &page, window.offset, "", list_line))
    }
}

fn list_line(card: &Card) -> String {
    let facts = [
        card.size.map(|size| format!("size {size}")),
        card.open_blockers().map(|keys| format!("blocked by: {keys}")),
        card.waiting_on.as_ref().map(|who| format!("waiting on: {}", excerpt(who, 100))),
        answer::next_step(card, 100).map(|step| format!("next: {step}")),
        card.session.as_ref().map(|session| format!("session: {session}")),
    ];
    std::iter::once(format!("- {}", answer::task(card))).chain(facts.into_iter().flatten()).join(" · ")
}

/// Read one task in full: its fields and version, session and tracker history, decisions and latest reports.
#[derive(Deserialize, JsonSchema)]
pub struct TaskGet {
    /// Key (acme-shop-12) or id
    task: String,
    /// How many reports; 5 by default
    reports: Option<u32>,
    /// The character to go on from, after a cut
    offset: Option<u32>,
}

impl Tool for TaskGet {
    const NAME: &str = "task_get";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let task = tasks::get(&call.app, &self.task, self.reports.unwrap_or(5)).await?;
        let text = answer::part(Self::NAME, in_full(&task), self.offset);
        Ok(format!("{text}\n\nEditable fields: {}.", Field::ALL.iter().join(", ")))
    }
}

pub fn in_full(task: &Task) -> String {
    let text = |title, text: &Option<TaskText>| {
        text.as_ref()
            .map(|text| format!("## {title}, by {}\n{}", text.author, answer::quote(&text.body.text)))
    };
    let list = |title, lines: String| (!lines.is_empty()).then(|| format!("## {title}\n{lines}"));
    let older = task.reports.more.then(|| "There are older reports: raise `reports`.".to_owned());
    let sections = [
        Some(format!("# {} “{}”\n{}", task.card.key, task.card.title, facts(&task.card))),
        text("Description", &task.description),
        text("Progress", &task.progress),
        list("Session history", task.bindings.iter().map(binding).join("\n")),
        list("Tracker history", task.tracker_history.iter().map(tracker_entry).join("\n")),
        answer::decisions(&task.decisions, usize::MAX),
        list("Reports", task.reports.items.iter().map(report).chain(older).join("\n")),
    ];
    sections.iter().flatten().join("\n\n")
}

fn facts(card: &Card) -> String {
    let line = |text: &Option<String>| text.as_deref().map(answer::line);
    let session = card.session.as_ref();
    let facts = [
        ("id", Some(card.id.to_string())),
        ("project", Some(card.project.to_string())),
        ("stage", Some(card.stage.to_string())),
        ("stage note", line(&card.stage_note)),
        ("version", Some(card.version.to_string())),
        ("size", card.value(Field::Size)),
        ("priority", card.value(Field::Priority).filter(|_| card.priority != 0)),
        ("blocked by", Some(card.blocked_by.iter().map(blocker).join(", ")).filter(|keys| !keys.is_empty())),
        (
            "open questions",
            Some(
                card.attention.questions.iter().map(|it| format!("“{}”", excerpt(&it.text, 200))).join(", "),
            )
            .filter(|all| !all.is_empty()),
        ),
        ("waiting on", line(&card.waiting_on)),
        ("next step", answer::next_step(card, usize::MAX)),
        ("branch", card.branch.clone()),
        ("doc path", card.doc_path.clone()),
        ("session", session.map(ToString::to_string)),
        ("open in desktop", session.and_then(|session| session.desktop_link.clone())),
        ("plan (see plan_get)", card.plan.as_ref().map(super::plans::state)),
        ("review (see review_get)", card.review.map(super::review::state)),
        ("tracker", answer::tracker(card)),
        ("tracker name", card.tracker_name.clone().filter(|_| card.tracker_ref.is_none())),
        ("tracker url", card.tracker_url.clone()),
        ("created", Some(answer::time(&card.created_at))),
        ("updated", Some(answer::time(&card.updated_at))),
        ("closed", card.closed_at.as_ref().map(answer::time)),
    ];
    facts.iter().filter_map(|(name, value)| Some(format!("- {name}: {}", value.as_ref()?))).join("\n")
}

fn blocker(Blocker { key, done }: &Blocker) -> String {
    format!("{key}{}", if *done { " (done)" } else { "" })
}

fn binding(Binding { session, bound_at, unbound_at }: &Binding) -> String {
    format!(
        "- {session}: {} to {}",
        answer::time(bound_at),
        unbound_at.as_ref().map_or("now".into(), answer::time)
    )
}

fn tracker_entry(entry: &TrackerEntry) -> String {
    let facts = [
        Some(entry.issue()),
        entry.tracker_url.clone(),
        Some(format!("added {}", answer::time(&entry.added_at))),
        entry.logged_at.as_ref().map(|at| format!("logged {}", answer::time(at))),
        entry.unlogged_at.as_ref().map(|at| format!("unlogged {}", answer::time(at))),
    ];
    format!("- {}", facts.iter().flatten().join(" · "))
}

fn report(report: &Report) -> String {
    let Report { id, author, created_at, body, .. } = report;
    format!("### Report #{id}, by {author}, {}\n{}", answer::time(created_at), answer::quote(&body.text))
}
