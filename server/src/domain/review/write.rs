//! Writing the checklist.

use itertools::{EitherOrBoth, Itertools};
use shared::{Card, Change, Edit, NewStep, Reason, ReviewStatus, Written, limits};
use sqlx::types::Json;

use super::Checklist;
use crate::{
    domain::{App, Caller, inbox, sessions, steps, text::Door},
    error::{Error, Result},
};

/// A step keeps its status while its number and text stay the same. Returns whether any changed.
pub async fn set(
    app: &App,
    caller: Caller,
    task: String,
    new: Vec<NewStep>,
) -> Result<Written<(Card, bool)>> {
    let door = &Door::of_task(app, &task).await?;
    let new = steps::check(door, new, limits::REVIEW_STEPS, limits::REVIEW_STEP)?;
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        sessions::work_on(w, &mut card).await?;
        let mut list = Checklist::load(&mut w.tx.db, card.id).await?;

        let mut changes = Vec::new();
        let same_steps = (1..).zip(list.steps.iter().zip(&new)).filter(|(_, (old, new))| old.title == new.title);
        let same_steps = Json(same_steps.map(|(number, _)| number).collect::<Vec<u32>>());
        let new = new.into_iter().map(|step| (step.title, step.details.map(Into::into)));
        for (step, pair) in (1..).zip(std::mem::take(&mut list.steps).into_iter().zip_longest(new)) {
            let (kept, change) = match pair {
                EitherOrBoth::Both(old, (title, details)) if old.title == title && old.details == details => {
                    (Some(old), None)
                }
                EitherOrBoth::Both(_, (title, details)) => (
                    Some(list.open_step(title.clone(), details)),
                    Some(Change::ReviewStepUpdated { step, title }),
                ),
                EitherOrBoth::Right((title, details)) => (
                    Some(list.open_step(title.clone(), details)),
                    Some(Change::ReviewStepAdded { step, title }),
                ),
                EitherOrBoth::Left(old) => (None, Some(Change::ReviewStepRemoved { step, title: old.title })),
            };
            list.steps.extend(kept);
            changes.extend(change);
        }
        if changes.is_empty() {
            return Ok((card, false));
        }

        // What belonged to a step that is gone, or is now another, stays on the task.
        for query in [
            sqlx::query!("UPDATE attachment SET step = NULL WHERE task_id = ? AND step NOT IN (SELECT value FROM json_each(?))", card.id, same_steps),
            sqlx::query!("UPDATE comment SET step = NULL WHERE task_id = ? AND step NOT IN (SELECT value FROM json_each(?))", card.id, same_steps),
        ] {
            query.execute(&mut w.tx.db).await?;
        }
        inbox::raise(w, &mut card, Reason::Review);
        list.store(w, &mut card).await?;
        for change in changes {
            w.log(&card, change).await?;
        }
        Ok((card, true))
    })
    .await
}

pub struct StepEdit {
    pub step: u32,
    pub title: Option<String>,
    pub details: Edit<String>,
    pub reopen: bool,
}

/// New text reopens the step too. Returns whether it changed.
pub async fn update_step(
    app: &App,
    caller: Caller,
    task: String,
    edit: StepEdit,
) -> Result<Written<(Card, bool)>> {
    let door = &Door::of_task(app, &task).await?;
    let title = door.line("title", limits::TITLE).optional(edit.title)?;
    let details = door.block("details", limits::REVIEW_STEP).edit(edit.details)?;
    if title.is_none() && details.is_none() && !edit.reopen {
        return Err(Error::invalid("Pass `title`, `details`, or status=\"open\" to reopen the step."));
    }
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let mut list = Checklist::load(&mut w.tx.db, card.id).await?;
        let old = list.step(edit.step)?.clone();
        let title = title.unwrap_or_else(|| old.title.clone());
        let details = details.map_or_else(|| old.details.clone(), |details| details.map(Into::into));
        if title == old.title && details == old.details && (!edit.reopen || old.status == ReviewStatus::Open)
        {
            return Ok((card, false));
        }
        *list.step(edit.step)? = list.open_step(title.clone(), details);
        inbox::raise(w, &mut card, Reason::Review);
        list.store(w, &mut card).await?;
        w.log(&card, Change::ReviewStepUpdated { step: edit.step, title }).await?;
        Ok((card, true))
    })
    .await
}
