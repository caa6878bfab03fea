//! A project at a glance: what an agent reads when it starts.

use std::{collections::HashMap, sync::Arc};

use shared::{Actor, Card, Decision, Headline, Page, Project};
use sqlx::types::Json;

use super::{
    App, decisions,
    paging::Window,
    projects,
    rules::{self, Rules},
    tasks::{self, Filter},
};
use crate::error::Result;

pub struct Snapshot {
    pub project: Project,
    pub rules: Arc<Rules>,
    pub tasks: Page<Brief>,
    pub decisions: Page<Decision>,
}

/// A card with the start of its long texts, and its last report.
pub struct Brief {
    pub card: Card,
    pub description: Option<String>,
    pub progress: Option<String>,
    pub last_report: Option<(Headline, Actor)>,
}

pub async fn of(app: &App, project: &str, include_done: bool, window: Window) -> Result<Snapshot> {
    let db = &mut *app.store.snapshot().await?;
    let project = projects::find(db, project).await?;
    let filter = Filter { include_done, ..Filter::default() };
    let cards = tasks::page(db, &app.settings, Some(project.id), &filter, window).await?;

    let ids: Vec<_> = cards.items.iter().map(|card| card.id).collect();
    let rows = sqlx::query!(
        r#"SELECT task.id, report.headline AS "headline?", report.author AS "author?",
             (SELECT substr(body, 1, 400) FROM task_text WHERE task_id = task.id AND field = 'description') AS "description?: String",
             (SELECT substr(body, 1, 400) FROM task_text WHERE task_id = task.id AND field = 'progress') AS "progress?: String"
           FROM task LEFT JOIN report ON report.id = (SELECT max(id) FROM report WHERE task_id = task.id)
           WHERE task.id IN (SELECT value FROM json_each(?))"#,
        Json(ids),
    );
    let mut rows: HashMap<_, _> =
        rows.map(|row| (row.id, row)).fetch_all(&mut *db).await?.into_iter().collect();
    let brief = |card: Card| {
        let row = rows.remove(&card.id)?;
        let last_report = row.headline.zip(row.author).map(|(headline, author)| (headline.0, author.0));
        Some(Brief { card, description: row.description, progress: row.progress, last_report })
    };

    Ok(Snapshot {
        tasks: Page { items: cards.items.into_iter().filter_map(brief).collect(), more: cards.more },
        rules: rules::of_project(db, app, project.id).await?,
        decisions: decisions::newest(db, project.id, None).await?,
        project,
    })
}
