//! A project's snapshot.

use shared::excerpt;

use super::prelude::*;
use crate::domain::{
    App,
    snapshot::{self, Brief, Snapshot},
};

/// How much of each longer text a snapshot shows.
const START: usize = 200;

/// Read this first: a project's rules in brief, its open tasks by stage, and its recent decisions.
#[derive(Deserialize, JsonSchema)]
pub struct ProjectSnapshot {
    /// The project's slug
    project: String,
    #[serde(default)]
    include_done: bool,
    #[serde(flatten)]
    paged: Paged,
}

impl Tool for ProjectSnapshot {
    const NAME: &str = "project_snapshot";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        snapshot_text(&call.app, &self.project, self.include_done, self.paged).await
    }
}

pub async fn snapshot_text(app: &App, project: &str, include_done: bool, paged: Paged) -> Result<String> {
    let window = paged.window(100);
    let Snapshot { project, rules, tasks, decisions } =
        snapshot::of(app, project, include_done, window).await?;
    let head = [
        Some(rules.in_brief(&project.slug)),
        Some(format!("\n# {} ({})", project.name, project.slug)),
        project.repo_path.map(|path| format!("Repository: {path}")),
        project.description.map(|text| format!("About: “{}”", answer::line(&text))),
    ];
    let head = head.iter().flatten().join("\n");
    let decisions =
        answer::decisions(&decisions, 2 * START).map(|text| format!("\n\n{text}")).unwrap_or_default();

    let mut stage = None;
    let under_its_stage = |brief: &Brief| match stage.replace(brief.card.stage) {
        Some(above) if above == brief.card.stage => entry(brief),
        _ => format!("\n## {}\n{}", brief.card.stage, entry(brief)),
    };
    let tasks = if tasks.items.is_empty() {
        format!("\n{}", answer::empty(window.offset, "No open tasks. Make one with task_create."))
    } else {
        answer::list(
            ProjectSnapshot::NAME,
            &tasks,
            window.offset,
            &format!("{head}{decisions}"),
            under_its_stage,
        )
    };
    Ok(format!("{head}\n{tasks}{decisions}"))
}

fn entry(Brief { card, description, progress, last_report }: &Brief) -> String {
    let start = |text: &Option<String>| text.as_ref().map(|text| excerpt(text, START));
    let report = last_report.as_ref().map(|(headline, author)| format!("“{}” by {author}", headline.line()));
    let facts = [
        ("stage note", start(&card.stage_note)),
        ("waiting on", start(&card.waiting_on)),
        ("next", answer::next_step(card, START)),
        ("branch", start(&card.branch)),
        ("session", card.session.as_ref().map(ToString::to_string)),
        ("plan", card.plan.as_ref().map(super::plans::state)),
        ("review", card.review.map(super::review::state)),
        ("tracker", answer::tracker(card)),
        ("description", start(description).map(|text| format!("“{text}”"))),
        ("progress", start(progress).map(|text| format!("“{text}”"))),
        ("last report", report),
    ];
    let size = card.size.map(|size| format!(" · size {size}")).unwrap_or_default();
    let facts =
        facts.iter().filter_map(|(name, value)| Some(format!("\n  - {name}: {}", value.as_ref()?))).join("");
    format!("- **{}** “{}”{size} · version {}{facts}", card.key, card.title, card.version)
}
