//! Plans: writing one, working through it, accepting it, and reminding its agent of it.

mod accept;
mod remind;
mod write;

use shared::{Card, Plan, PlanView, TaskId};
use sqlx::{SqliteConnection, types::Json};

pub(super) use self::remind::{Occasion, remind};
pub use self::{
    accept::{accept, decide},
    remind::Reminder,
    write::{Progress, Set, set, update_step},
};
use super::{App, Write, sessions, tasks};
use crate::error::Result;

/// How many earlier writes of a plan are shown.
const HISTORY: u32 = 20;

pub async fn get(app: &App, task: &str) -> Result<(Card, PlanView)> {
    let db = &mut *app.store.snapshot().await?;
    let card = tasks::find(db, &app.settings, task).await?;
    let history = sqlx::query!(
        "SELECT body FROM plan_version WHERE task_id = ? ORDER BY id DESC LIMIT ?",
        card.id,
        HISTORY
    );
    let history = history.map(|row| row.body.0).fetch_all(&mut *db).await?;
    let view =
        PlanView { plan: load(db, card.id).await?, history, todo: sessions::todo_of(db, &card).await? };
    Ok((card, view))
}

async fn load(db: &mut SqliteConnection, task: TaskId) -> Result<Plan> {
    let plan =
        sqlx::query_scalar!("SELECT body FROM plan WHERE task_id = ?", task).fetch_optional(db).await?;
    Ok(plan.map(|plan| plan.0).unwrap_or_default())
}

/// The plan and the card's summary of it are only ever stored together.
async fn store(w: &mut Write<'_>, card: &mut Card, plan: &Plan) -> Result<()> {
    sqlx::query!("REPLACE INTO plan (task_id, body) VALUES (?, ?)", card.id, Json(plan))
        .execute(&mut w.tx.db)
        .await?;
    card.plan = plan.summary();
    tasks::store(w, card).await
}
