//! Changing a task's fields, its stage among them, and all that follows from that.

use shared::{
    Card, Change, Field, FieldChange, ItemKind, Reason, Role, Stage, TaskFields, Written, excerpt, limits,
};

use super::{card, dependencies, fields, tracker};
use crate::{
    domain::{App, Caller, Write, inbox, insights, rules, search, sessions, text::Door},
    error::{Error, Result},
};

const SEARCHED: [Field; 5] =
    [Field::Title, Field::Description, Field::Progress, Field::TrackerRef, Field::Branch];

pub struct Updated {
    pub card: Card,
    /// The stage that the task left, if it moved.
    pub moved_from: Option<Stage>,
    /// Apart from the move and its note.
    pub changed: Vec<Field>,
    /// The task lost its `tracker_logged` mark, because there is new work to log.
    pub unlogged: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Edit,
    Report,
}

pub async fn update(
    app: &App,
    caller: Caller,
    task: String,
    fields: TaskFields,
    expected_version: Option<i64>,
) -> Result<Written<Updated>> {
    let fields = fields::check(&Door::of_task(app, &task).await?, fields)?;
    app.write(caller, async move |w| {
        let card = w.task(&task).await?;
        if let Some(expected) = expected_version.filter(|expected| *expected != card.version) {
            return Err(Error::conflict(format!(
                "Version conflict: {} is at version {}, not {expected}. Nothing changed. \
                 Read the task again, then repeat the change with the current version.",
                card.key, card.version,
            )));
        }
        apply(w, card, &fields, Cause::Edit).await
    })
    .await
}

/// Makes one new version of the task from checked `fields`, or none if they change nothing.
pub async fn apply(w: &mut Write<'_>, before: Card, fields: &TaskFields, cause: Cause) -> Result<Updated> {
    let mut card = before.clone();
    card.assign(fields);
    if let Some(keys) = &fields.blocked_by {
        dependencies::set(w, &mut card, keys.as_deref().unwrap_or_default()).await?;
    }
    let moved_from = (card.stage != before.stage).then_some(before.stage);
    if moved_from.is_some() {
        card.stage_note = fields.stage_note.clone().flatten();
        insights::end_stay(w, &before).await?;
        card.moved_at = w.tx.now.clone();
        card.closed_at = (card.stage == Stage::Done).then(|| w.tx.now.clone());
    }
    card.next_step_stale = card.next_step.is_some()
        && fields.next_step.is_none()
        && (before.next_step_stale || moved_from.is_some());
    tracker::start_afresh(&before, &mut card, fields);

    inbox::follow_edit(w, &before, &mut card, fields);

    let texts = fields::save_texts(w, card.id, fields).await?;
    let changes = differences(&before, &card, &texts);
    let changed: Vec<_> = changes.iter().map(|change| change.field).collect();

    let unlog = tracker::new_work(&before, &card, cause, &changed)
        .filter(|_| card.tracker_logged && fields.tracker_logged.is_none());
    card.tracker_logged &= unlog.is_none();
    if before.tracker_logged && !card.tracker_logged {
        inbox::raise(w, &mut card, Reason::NotLogged);
    }

    if let Some(from) = moved_from {
        let mut warnings = rules::check_move(w, &card).await?;
        let blockers = card.open_blockers().filter(|_| card.stage > from);
        warnings.extend(blockers.map(|keys| format!("Warning: {} is still blocked by {keys}.", card.key)));
        w.warnings.extend_from_slice(&warnings);
        // The owner is told of their own move's warnings as they make it.
        card.attention.warnings = if w.actor.role == Role::Agent { warnings.clone() } else { Vec::new() };
        w.log(&card, Change::StageChanged { from, to: card.stage, note: card.stage_note.clone(), warnings })
            .await?;
    }
    if !changes.is_empty() {
        w.log(&card, Change::TaskUpdated { fields: changes }).await?;
    }
    if let Some(reason) = unlog {
        w.log(&card, Change::TrackerUnlogged { reason }).await?;
    }
    if cause == Cause::Report || (moved_from.is_some() && card.stage == Stage::Dev) {
        sessions::take_up(w, &mut card).await?;
    }
    if moved_from.is_some() && w.actor.role == Role::Agent {
        let hint = hint(w, &card).await?;
        w.warnings.extend(hint);
    }
    if card != before || !changed.is_empty() {
        tracker::record(w, &before, &card).await?;
        card::save(w, &mut card).await?;
    }
    if (before.stage == Stage::Done) != (card.stage == Stage::Done) {
        dependencies::pass_on(w, &card).await?;
    }
    if changed.iter().any(|field| SEARCHED.contains(field)) {
        search::refresh(&mut w.tx.db, ItemKind::Task, card.id.0).await?;
    }
    Ok(Updated { card, moved_from, changed, unlogged: unlog.is_some() })
}

/// What the task lacks for the stage that it has just entered, though no rule may ask for it.
async fn hint(w: &mut Write<'_>, card: &Card) -> Result<Option<String>> {
    let hint = match card.stage {
        Stage::Dev if card.plan.is_none() && sessions::todo_of(&mut w.tx.db, card).await?.is_empty() => {
            "has no plan: write down what you are going to do (todo or 2-3 steps with plan_set)"
        }
        Stage::Review | Stage::Test if card.review.is_none() => {
            "has no review checklist: write what the owner should check with review_steps_set"
        }
        _ => return Ok(None),
    };
    Ok(Some(format!("Hint: {} {hint}.", card.key)))
}

/// What `task.updated` says. A move and its note have an event of their own.
fn differences(before: &Card, after: &Card, texts: &[(Field, Option<&str>)]) -> Vec<FieldChange> {
    let moved = before.stage != after.stage;
    let confirmed = before.next_step_stale && !after.next_step_stale;
    let differs = |field: &&Field| match **field {
        Field::Stage | Field::StageNote if moved => false,
        Field::NextStep if confirmed => true,
        Field::WaitingOn
            if before.attention.has_dealt_with_the_wait() && !after.attention.has_dealt_with_the_wait() =>
        {
            true
        }
        field => before.value(field) != after.value(field),
    };
    let change = |field, to: Option<&str>| FieldChange { field, to: to.map(|to| excerpt(to, limits::TITLE)) };

    let short = Field::ALL.iter().filter(differs).map(|&field| change(field, after.value(field).as_deref()));
    short.chain(texts.iter().map(|&(field, to)| change(field, to))).collect()
}
