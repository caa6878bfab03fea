//! Writing a plan, and moving its steps.

use itertools::Itertools;
use shared::{Card, Change, Checkpoint, NewStep, PlanStep, PlanVersion, Reason, StepStatus, Written, limits};
use sqlx::types::Json;

use super::{load, store};
use crate::{
    domain::{App, Caller, Write, inbox, sessions, steps, text::Door},
    error::{Error, Result},
};

pub enum Set {
    Unchanged,
    Saved,
    /// It had been accepted, and its titles or their order changed.
    DraftAgain,
}

/// A step keeps its status while its number and title stay the same.
pub async fn set(
    app: &App,
    caller: Caller,
    task: String,
    new: Vec<NewStep>,
    reason: Option<String>,
) -> Result<Written<(Card, Set)>> {
    let door = &Door::of_task(app, &task).await?;
    let new = steps::check(door, new, limits::PLAN_STEPS, limits::NOTE)?;
    let reason = door.line("reason", limits::REMARK).optional(reason)?;
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        sessions::work_on(w, &mut card).await?;
        let mut plan = load(&mut w.tx.db, card.id).await?;
        let steps =
            new.iter().enumerate().map(|(index, step)| carry_over(plan.steps.get(index), step)).collect_vec();
        // After the owner has asked for changes, the same steps are an answer too.
        if steps == plan.steps && !plan.changes_asked {
            return Ok((card, Set::Unchanged));
        }

        let same_titles = steps.iter().map(|it| &it.title).eq(plan.steps.iter().map(|it| &it.title));
        let withdrawn = plan.accepted.take_if(|_| !same_titles).is_some() && !steps.is_empty();
        (plan.steps, plan.revision, plan.changes_asked) = (steps, plan.revision + 1, false);
        inbox::raise(w, &mut card, Reason::Plan);
        store(w, &mut card, &plan).await?;

        let version =
            PlanVersion { steps: new, reason: reason.clone(), author: w.actor.clone(), at: w.tx.now.clone() };
        sqlx::query!(
            "INSERT INTO plan_version (task_id, session_id, body) VALUES (?, ?, ?)",
            card.id,
            w.actor.session,
            Json(version)
        )
        .execute(&mut w.tx.db)
        .await?;
        w.log(&card, Change::PlanSet { steps: plan.steps.len(), reason }).await?;
        Ok((card, if withdrawn { Set::DraftAgain } else { Set::Saved }))
    })
    .await
}

fn carry_over(old: Option<&PlanStep>, new: &NewStep) -> PlanStep {
    let details = new.details.clone().map(Into::into);
    match old.filter(|old| old.title == new.title) {
        Some(old) => PlanStep { details, ..old.clone() },
        None => PlanStep {
            title: new.title.clone(),
            details,
            status: StepStatus::Pending,
            outcome: None,
            checkpoint: None,
        },
    }
}

pub struct Progress {
    pub step: u32,
    pub status: StepStatus,
    pub outcome: Option<String>,
    /// A report's number, or a URL.
    pub link: Option<String>,
    /// `as planned`, or `deviation: <why>`.
    pub conformance: Option<String>,
}

/// Returns the step as it now is. An accepted plan stays accepted.
pub async fn update_step(
    app: &App,
    caller: Caller,
    task: String,
    progress: Progress,
) -> Result<Written<(Card, PlanStep)>> {
    let Progress { step: number, status, outcome, link, conformance } = progress;
    let door = &Door::of_task(app, &task).await?;
    let outcome = door.line("outcome", limits::REMARK).optional(outcome)?;
    let done = status == StepStatus::Done;
    if !done && link.is_some() {
        return Err(Error::invalid("`link` goes only with the status done. Leave it out until then."));
    }
    let deviation = if done { deviation(door, conformance.as_deref())? } else { None };
    let link = link.as_deref().map(|link| Link::parse(door, link)).transpose()?;

    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let mut plan = load(&mut w.tx.db, card.id).await?;
        let step = steps::nth(&mut plan.steps, number, "plan", "plan_set")?;
        let link = match link {
            Some(link) => Some(link.checked(w, &card).await?),
            None => None,
        };
        let before = step.clone();
        let earlier = step.checkpoint.take();
        step.outcome = outcome.or(step.outcome.take().filter(|_| step.status == status));
        step.status = status;
        step.checkpoint = done.then(|| Checkpoint {
            at: earlier.as_ref().map_or(&w.tx.now, |it| &it.at).clone(),
            link: link.or(earlier.and_then(|it| it.link)),
            deviation: deviation.clone(),
        });

        let step = step.clone();
        if step != before {
            store(w, &mut card, &plan).await?;
            w.log(
                &card,
                Change::PlanStepUpdated { step: number, title: step.title.clone(), status, deviation },
            )
            .await?;
        }
        Ok((card, step))
    })
    .await
}

/// `None` if the step went as planned.
fn deviation(door: &Door, conformance: Option<&str>) -> Result<Option<String>> {
    let said = conformance.unwrap_or_default().trim();
    let after =
        |start: &str| said.split_at_checked(start.len()).filter(|(it, _)| it.eq_ignore_ascii_case(start));
    if said.trim_end_matches('.').replace(['_', '-'], " ").eq_ignore_ascii_case("as planned") {
        return Ok(None);
    }
    let why = after("deviation").map(|(_, why)| why.trim_start_matches([':', '-', '—', ' ']));
    let missing =
        || Error::invalid("A step that is done needs `conformance`: \"as planned\" or \"deviation: <why>\".");
    door.line("conformance", limits::REMARK).optional(why)?.map(Some).ok_or_else(missing)
}

enum Link {
    Report(i64),
    Url(String),
}

impl Link {
    fn parse(door: &Door, link: &str) -> Result<Self> {
        match link
            .trim()
            .to_ascii_lowercase()
            .trim_start_matches("report")
            .trim_start_matches([':', '#', ' '])
            .parse()
        {
            Ok(report) => Ok(Self::Report(report)),
            Err(_) => door.url("link", limits::NOTE).required(link).map(Self::Url).map_err(|error| {
                Error::invalid(format!("{error} Or pass the number of one of the task's reports."))
            }),
        }
    }

    async fn checked(self, w: &mut Write<'_>, card: &Card) -> Result<String> {
        let id = match self {
            Self::Url(url) => return Ok(url),
            Self::Report(id) => id,
        };
        let found = sqlx::query!("SELECT id FROM report WHERE id = ? AND task_id = ?", id, card.id);
        let unknown = || {
            Error::not_found(format!(
                "`link` names report {id}, which {} does not have. task_get shows its reports.",
                card.key
            ))
        };
        found.fetch_optional(&mut w.tx.db).await?.map(|_| format!("report:{id}")).ok_or_else(unknown)
    }
}
