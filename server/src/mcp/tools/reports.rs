//! Reporting on a task.

use shared::NewReport;

use super::{prelude::*, task_writes::unlogged_note};
use crate::domain::reports::{self, Reported};

/// Report on a task when a piece of work ends or you are blocked, and bring its summary up to date.
#[derive(Deserialize, JsonSchema)]
pub struct ReportAdd {
    task: String,
    /// Markdown; its first line like "verified · M · checkout works"
    body: String,
    /// Replaces the summary of everything done so far
    progress: Option<String>,
    next_step: Option<String>,
    /// Who acts next; "-" for nobody
    waiting_on: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for ReportAdd {
    const NAME: &str = "report_add";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let report = NewReport {
            body: self.body,
            progress: edit(self.progress),
            next_step: edit(self.next_step),
            waiting_on: edit(self.waiting_on),
        };
        let reported = reports::add(&call.app, self.who.caller(&call)?, self.task, report).await?;
        Ok(answer::written(reported, |Reported { report, task }| {
            let status = report.headline.status().map(|status| format!(" ({status})")).unwrap_or_default();
            let (key, summary) = (&task.card.key, report.headline.summary);
            format!("Report #{} added to **{key}**{status}: {summary}{}", report.id, unlogged_note(&task))
        }))
    }
}
