//! The review checklist: the agent writes its steps, and the owner decides on each.

mod decide;
mod write;

use shared::{Card, Markdown, Review, ReviewStatus, ReviewStep, ReviewSummary, TaskId};
use sqlx::{SqliteConnection, types::Json};

pub use self::{
    decide::decide,
    write::{StepEdit, set, update_step},
};
use super::{App, Write, attachments, comments, steps, tasks};
use crate::error::Result;

pub async fn get(app: &App, task: &str) -> Result<(Card, Review)> {
    let db = &mut *app.store.snapshot().await?;
    let card = tasks::find(db, &app.settings, task).await?;
    let review = Review {
        steps: Checklist::load(db, card.id).await?.steps,
        attachments: attachments::of_task(db, card.id).await?,
        comments: comments::on_steps(db, &card).await?,
    };
    Ok((card, review))
}

/// Notes that what step `number` shows has changed, so that no decision is made on what it was.
pub(super) async fn touch(w: &mut Write<'_>, card: &mut Card, number: u32) -> Result<()> {
    let mut list = Checklist::load(&mut w.tx.db, card.id).await?;
    list.revision += 1;
    list.step(number)?.revision = list.revision;
    list.store(w, card).await
}

pub(super) async fn check_step(db: &mut SqliteConnection, task: TaskId, number: u32) -> Result<()> {
    Checklist::load(db, task).await?.step(number).map(drop)
}

#[derive(Default)]
struct Checklist {
    steps: Vec<ReviewStep>,
    /// The last that any step was given, so that a new step never has that of a removed one.
    revision: i64,
}

impl Checklist {
    async fn load(db: &mut SqliteConnection, task: TaskId) -> Result<Self> {
        let row = sqlx::query!("SELECT steps, revision FROM review WHERE task_id = ?", task)
            .fetch_optional(db)
            .await?;
        Ok(row.map(|row| Self { steps: row.steps.0, revision: row.revision }).unwrap_or_default())
    }

    fn step(&mut self, number: u32) -> Result<&mut ReviewStep> {
        steps::nth(&mut self.steps, number, "review checklist", "review_steps_set")
    }

    fn open_step(&mut self, title: String, details: Option<Markdown>) -> ReviewStep {
        self.revision += 1;
        ReviewStep { title, details, status: ReviewStatus::Open, decided: None, revision: self.revision }
    }

    /// The steps and the card's summary of them are only ever stored together.
    async fn store(&self, w: &mut Write<'_>, card: &mut Card) -> Result<()> {
        sqlx::query!(
            "REPLACE INTO review (task_id, revision, steps) VALUES (?, ?, ?)",
            card.id,
            self.revision,
            Json(&self.steps)
        )
        .execute(&mut w.tx.db)
        .await?;
        card.review = ReviewSummary::of(&self.steps);
        tasks::store(w, card).await
    }
}
