//! The owner's decisions on steps, each of which reaches the agent as a comment.

use std::time::Duration;

use shared::{Card, Change, Reason, ReviewStatus, ReviewStep, StepDecision, Verdict, Written, limits};

use super::Checklist;
use crate::{
    clock,
    domain::{
        App, Caller, Write,
        comments::{self, Draft},
        inbox,
        text::Door,
    },
    error::{Error, Result},
};

/// While steps are still open, an acceptance waits this long for the next before it wakes an idle agent.
const PAUSE_THAT_ENDS_A_RUN: Duration = Duration::from_secs(30);

/// All of them are made, or none.
pub async fn decide(
    app: &App,
    caller: Caller,
    task: String,
    mut decisions: Vec<StepDecision>,
) -> Result<Written<Card>> {
    caller.must_be_owner("decide on a review step")?;
    if decisions.len() > limits::REVIEW_STEPS {
        return Err(Error::invalid(format!("Send at most {} decisions at once.", limits::REVIEW_STEPS)));
    }
    let door = &Door::of_task(app, &task).await?;
    for decision in &mut decisions {
        let (rule, said) = (door.block("text", limits::COMMENT), decision.text.take());
        decision.text = match decision.verdict {
            Verdict::Comment => Some(rule.required(&said.unwrap_or_default())?),
            Verdict::Accept | Verdict::Reject => rule.optional(said)?,
        };
    }
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let mut list = Checklist::load(&mut w.tx.db, card.id).await?;
        let mut any = false;
        for decision in decisions {
            any |= apply(w, &card, &mut list, decision).await?;
        }
        if any {
            if list.steps.iter().all(|step| step.status != ReviewStatus::Open) {
                inbox::answer_about(&mut card, Reason::Review);
            }
            list.store(w, &mut card).await?;
            card = w.task(&task).await?;
        }
        Ok(card)
    })
    .await
}

/// Returns whether it had any effect.
async fn apply(w: &mut Write<'_>, card: &Card, list: &mut Checklist, decision: StepDecision) -> Result<bool> {
    let StepDecision { step: number, revision, verdict, text } = decision;
    let step = list.step(number)?;
    if step.revision != revision {
        return Err(Error::conflict(format!(
            "The agent has changed step {number} since you loaded it. Look at it again, then decide."
        )));
    }
    let title = step.title.clone();
    let (status, change) = match verdict {
        Verdict::Accept => {
            (ReviewStatus::Accepted, Some(Change::ReviewStepAccepted { step: number, title: title.clone() }))
        }
        Verdict::Reject => {
            (ReviewStatus::Rejected, Some(Change::ReviewStepRejected { step: number, title: title.clone() }))
        }
        Verdict::Comment => (step.status, None),
    };
    match change.filter(|_| step.status != status) {
        Some(change) => {
            (step.status, step.decided) = (status, Some(w.mark()));
            w.log(card, change).await?;
        }
        None if text.is_none() => return Ok(false),
        None => {}
    }

    let next = next_open(&list.steps, number);
    let is_part_of_a_run = verdict == Verdict::Accept && text.is_none() && next.is_some();
    let said = text.map(|text| format!(": {text}")).unwrap_or_default();
    let body = match (verdict, next) {
        (Verdict::Comment, _) => format!("On step {number} '{title}'{said}"),
        (Verdict::Reject, _) => format!("Step {number} '{title}' rejected{said}"),
        (Verdict::Accept, Some(next)) => {
            format!("Step {number} '{title}' accepted — continue with step {next}{said}")
        }
        (Verdict::Accept, None) if list.steps.iter().all(|step| step.status == ReviewStatus::Accepted) => {
            format!("Step {number} '{title}' accepted — all steps are accepted{said}")
        }
        (Verdict::Accept, None) => format!("Step {number} '{title}' accepted{said}"),
    };
    let quiet_until = is_part_of_a_run.then(|| clock::after(PAUSE_THAT_ENDS_A_RUN));
    comments::tell(w, card, Draft { body, step: Some(number), quiet_until, in_reply_to: None }).await?;
    Ok(true)
}

/// The first open step after `number`, or else before it.
fn next_open(steps: &[ReviewStep], number: u32) -> Option<u32> {
    let open = (1..).zip(steps).filter(|(_, step)| step.status == ReviewStatus::Open).map(|(open, _)| open);
    open.min_by_key(|open| (*open < number, *open))
}
