//! Writing, working and accepting a plan.

use shared::{Card, PlanStep, PlanSummary, PlanView, StepStatus, TodoItem};

use super::prelude::*;
use crate::{
    domain::plans::{self, Progress, Set},
    mcp::arguments::Step,
};

/// Such as `accepted, 2/4 done, 1 deviation(s)`.
pub fn state(plan: &PlanSummary) -> String {
    format!("{}, {}", if plan.accepted { "accepted" } else { "draft" }, tally(plan))
}

fn tally(plan: &PlanSummary) -> String {
    format!("{} done, {} deviation(s)", plan.progress(), plan.deviations())
}

fn of(card: &Card) -> String {
    format!("Plan of **{}**: {}.", card.key, card.plan.as_ref().map_or("none".into(), state))
}

/// Write the task's plan before you code: 2-5 steps. It replaces the old one; a step keeps its status while its
/// title stays. It is a draft until accepted.
#[derive(Deserialize, JsonSchema)]
pub struct PlanSet {
    task: String,
    /// Up to 30; details say what and why. [] removes the plan
    steps: Vec<Step>,
    /// Why it is written or changed
    reason: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for PlanSet {
    const NAME: &str = "plan_set";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let steps = self.steps.into_iter().map_into().collect();
        let set =
            plans::set(&call.app, self.who.caller(&call)?, self.task, steps, given(self.reason)).await?;
        Ok(answer::written(set, |(card, set)| match (set, &card.plan) {
            (Set::Unchanged, _) => format!("No changes. {}", of(&card)),
            (_, None) => format!("Removed the plan of **{}**.", card.key),
            (Set::DraftAgain, _) => format!(
                "Saved. {} Its steps changed, so it is a draft again and must be accepted anew.",
                of(&card)
            ),
            (Set::Saved, Some(plan)) if plan.accepted => format!("Saved. {}", of(&card)),
            (Set::Saved, _) => {
                format!("Saved. {} The owner's decision will reach you as a comment.", of(&card))
            }
        }))
    }
}

/// Read a task's plan with each step's status, and its agent's todo list.
#[derive(Deserialize, JsonSchema)]
pub struct PlanGet {
    task: String,
    /// The character to go on from, after a cut
    offset: Option<u32>,
}

impl Tool for PlanGet {
    const NAME: &str = "plan_get";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let (card, PlanView { plan, todo, history }) = plans::get(&call.app, &self.task).await?;
        let status = match &plan.accepted {
            Some(mark) => format!("accepted by {} {}", mark.by, answer::time(&mark.at)),
            None if plan.changes_asked => "draft; the owner has asked for changes".into(),
            None => "draft".into(),
        };
        let mut text = match plan.summary().zip(history.first()) {
            None => format!(
                "{} has no plan. Write one with plan_set: 2-5 steps, each with a title and details.",
                card.key
            ),
            Some((summary, latest)) => {
                let steps = (1..).zip(&plan.steps).map(|(number, step)| entry(number, step)).join("\n");
                format!(
                    "# Plan of {}, by {}\nStatus: {status}\n{}\n\n{steps}",
                    card.key,
                    latest.author,
                    tally(&summary)
                )
            }
        };
        if !todo.is_empty() {
            let item = |item: &TodoItem| format!("- [{}] {}", item.status, item.text);
            text += &format!("\n\n## Its agent's todo\n{}", todo.iter().map(item).join("\n"));
        }
        Ok(answer::part(Self::NAME, text, self.offset))
    }
}

fn entry(number: u32, step: &PlanStep) -> String {
    let details = step
        .details
        .as_ref()
        .map(|details| format!("\n{}", answer::quote(&details.text)))
        .unwrap_or_default();
    format!("{}{details}", headline(number, step))
}

fn headline(number: u32, step: &PlanStep) -> String {
    let checkpoint = step.checkpoint.as_ref();
    let facts = [
        checkpoint.map(|it| format!("done {}", answer::time(&it.at))),
        checkpoint
            .map(|it| it.deviation.as_ref().map_or("as planned".into(), |why| format!("deviation: {why}"))),
        step.outcome.clone(),
        checkpoint.and_then(|it| it.link.clone()),
    ];
    let facts = facts.iter().flatten().join(" · ");
    format!("{number}. [{}] {}{}{facts}", step.status, step.title, if facts.is_empty() { "" } else { " — " })
}

/// Mark a plan step as you start or finish it. The plan stays accepted.
#[derive(Deserialize, JsonSchema)]
pub struct PlanStepUpdate {
    task: String,
    /// Its number, from 1
    step: u32,
    status: StepStatus,
    /// One line
    outcome: Option<String>,
    /// With done: a report's number or a PR's URL
    link: Option<String>,
    /// Required with done: "as planned" or "deviation: <why>"
    conformance: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for PlanStepUpdate {
    const NAME: &str = "plan_step_update";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let Self { task, step, status, outcome, link, conformance, who } = self;
        let progress = Progress { step, status, outcome: given(outcome), link: given(link), conformance };
        let updated = plans::update_step(&call.app, who.caller(&call)?, task, progress).await?;
        Ok(answer::written(updated, |(card, now)| format!("Step {}\n{}", headline(step, &now), of(&card))))
    }
}

/// For a coordinator: accept another session's plan. Its author and the task's own session cannot.
#[derive(Deserialize, JsonSchema)]
pub struct PlanAccept {
    task: String,
    #[serde(flatten)]
    who: Who,
}

impl Tool for PlanAccept {
    const NAME: &str = "plan_accept";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let accepted = plans::accept(&call.app, self.who.caller(&call)?, self.task).await?;
        Ok(answer::written(accepted, |(card, was_a_draft)| {
            format!(
                "{} {}",
                if was_a_draft { "Accepted." } else { "No changes: it is already accepted." },
                of(&card)
            )
        }))
    }
}
