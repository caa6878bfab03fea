//! Accepting a plan, or asking for changes to it.

use shared::{Card, Change, Plan, PlanDecision, ProblemKind, Reason, Role, Written, limits};

use super::{load, store};
use crate::{
    domain::{App, Caller, Write, comments, inbox, text::Door},
    error::{Error, Result},
};

/// A coordinating agent's way. Returns whether the plan was still a draft.
pub async fn accept(app: &App, caller: Caller, task: String) -> Result<Written<(Card, bool)>> {
    let claims_a_hook = caller.identity.has_a_hook();
    app.write(caller, async move |w| {
        let (mut card, mut plan) = with_steps(w, &task).await?;
        if plan.accepted.is_some() {
            return Ok((card, false));
        }
        let own_version = sqlx::query!(
            "SELECT id FROM plan_version WHERE task_id = ? AND session_id = ?",
            card.id,
            w.actor.session
        );
        let is_author = own_version.fetch_optional(&mut w.tx.db).await?.is_some();
        let objection = match w.actor.session {
            _ if w.actor.role == Role::Owner => None,
            None => Some("relaybay does not know who you are; pass `session`"),
            Some(_) if claims_a_hook && !w.linked => Some("your `hook_session` is that of another session"),
            Some(_) if is_author => Some("an agent does not accept its own plan"),
            Some(id) if card.session.as_ref().is_some_and(|it| it.id == id) => {
                Some("you are the session that works on the task")
            }
            Some(_) => plan.changes_asked.then_some("the owner has asked for changes to it"),
        };
        if let Some(objection) = objection {
            let message =
                format!("You cannot accept this plan: {objection}. The owner accepts plans on the board.");
            return Err(Error::new(ProblemKind::Forbidden, message));
        }
        mark_accepted(w, &mut card, &mut plan).await?;
        Ok((card, true))
    })
    .await
}

/// The owner's way. Either decision reaches the agent as a comment.
pub async fn decide(
    app: &App,
    caller: Caller,
    task: String,
    decision: PlanDecision,
) -> Result<Written<Card>> {
    caller.must_be_owner("decide on a plan")?;
    let door = &Door::of_task(app, &task).await?;
    let changes = decision
        .changes
        .map(|changes| door.block("changes", limits::COMMENT).required(&changes))
        .transpose()?;
    app.write(caller, async move |w| {
        let (mut card, mut plan) = with_steps(w, &task).await?;
        if plan.revision != decision.revision {
            return Err(Error::conflict(
                "The agent has changed this plan since you loaded it. Read it again, then decide.",
            ));
        }
        if changes.is_none() && plan.accepted.is_some() {
            return Ok(card);
        }
        inbox::answer_about(&mut card, Reason::Plan);
        let body = if let Some(changes) = changes {
            (plan.accepted, plan.changes_asked) = (None, true);
            store(w, &mut card, &plan).await?;
            w.log(&card, Change::PlanChangesRequested { revision: plan.revision }).await?;
            format!("Plan not accepted — change it with plan_set: {changes}")
        } else {
            mark_accepted(w, &mut card, &mut plan).await?;
            let next = plan
                .current()
                .map(|(number, step)| format!(" — continue with step {number} '{}'", step.title));
            format!("Plan accepted{}", next.unwrap_or_default())
        };
        comments::tell(w, &card, body.into()).await?;
        Ok(card)
    })
    .await
}

async fn with_steps(w: &mut Write<'_>, task: &str) -> Result<(Card, Plan)> {
    let card = w.task(task).await?;
    let plan = load(&mut w.tx.db, card.id).await?;
    if plan.steps.is_empty() {
        return Err(Error::not_found(format!(
            "{} has no plan steps. Its agent writes them with plan_set.",
            card.key
        )));
    }
    Ok((card, plan))
}

async fn mark_accepted(w: &mut Write<'_>, card: &mut Card, plan: &mut Plan) -> Result<()> {
    (plan.accepted, plan.changes_asked) = (Some(w.mark()), false);
    store(w, card, plan).await?;
    w.log(&*card, Change::PlanAccepted { revision: plan.revision }).await
}
