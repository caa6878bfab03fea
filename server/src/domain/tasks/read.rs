//! Reading tasks: one in full, and a filtered list.

use shared::{Card, Field, Page, ProjectId, Stage, Task, TaskText};
use sqlx::{SqliteConnection, types::Json};

use super::{
    card::{self, CardRow},
    tracker,
};
use crate::{
    domain::{App, decisions, paging::Window, projects, reports, sessions},
    error::Result,
    settings::Settings,
};

#[derive(Debug, Default)]
pub struct Filter {
    pub stage: Option<Stage>,
    /// Any part of `waiting_on`, in any letter case.
    pub waiting_on: Option<String>,
    /// The desktop id, name or alias of the bound session.
    pub session: Option<String>,
    /// Done tasks are left out unless this or `stage` asks for them, and those that the owner archived
    /// unless this does.
    pub include_done: bool,
}

pub async fn get(app: &App, task: &str, reports: u32) -> Result<Task> {
    let db = &mut *app.store.snapshot().await?;
    let card = card::find(db, &app.settings, task).await?;
    let mut texts = sqlx::query!("SELECT field, author, body FROM task_text WHERE task_id = ?", card.id)
        .fetch_all(&mut *db)
        .await?;
    let mut text = |field: Field| {
        let row = texts.extract_if(.., |row| row.field == field).next()?;
        Some(TaskText { body: row.body.into(), author: row.author.0 })
    };
    Ok(Task {
        description: text(Field::Description),
        progress: text(Field::Progress),
        reports: reports::page(db, card.id, Window::first(reports)).await?,
        decisions: decisions::newest(db, card.project_id, Some(card.id)).await?,
        bindings: sessions::bindings(db, &app.settings, card.id).await?,
        tracker_history: tracker::history(db, card.id).await?,
        card,
    })
}

pub async fn list(app: &App, project: Option<&str>, filter: &Filter, window: Window) -> Result<Page<Card>> {
    let db = &mut *app.store.pool().acquire().await?;
    let project = projects::find_id(db, project).await?;
    page(db, &app.settings, project, filter, window).await
}

/// By project, stage, priority and position, which is the order of the index.
pub async fn page(
    db: &mut SqliteConnection,
    settings: &Settings,
    project: Option<ProjectId>,
    filter: &Filter,
    window: Window,
) -> Result<Page<Card>> {
    let last_open = if filter.include_done { Stage::Done } else { Stage::Live };
    let (first, last) = filter.stage.map_or((Stage::Plan, last_open), |stage| (stage, stage));
    let sessions = match &filter.session {
        Some(name) => Some(Json(sessions::answering_to(db, name).await?)),
        None => None,
    };
    let cards = sqlx::query_as_unchecked!(
        CardRow,
        "SELECT * FROM card
         WHERE project_id IN (SELECT id FROM project WHERE ?1 IS NULL OR id = ?1)
           AND stage_rank BETWEEN ?2 AND ?3
           AND (?4 IS NULL OR waiting_on GLOB ?4)
           AND (?5 IS NULL OR session_id IN (SELECT value FROM json_each(?5)))
           AND (?8 OR archived_at IS NULL)
         ORDER BY project_id, stage_rank, priority DESC, position
         LIMIT ?6 OFFSET ?7",
        project,
        first as i64,
        last as i64,
        filter.waiting_on.as_deref().map(contains_pattern),
        sessions,
        window.probe(),
        window.offset,
        filter.include_done,
    );
    Ok(window.page(cards.map(|row| row.into_card(settings)).fetch_all(db).await?))
}

/// A `GLOB` that finds `text` in any letter case. `LIKE` would fold only ASCII.
fn contains_pattern(text: &str) -> String {
    let class = |c: char| match c {
        '*' | '?' | '[' => format!("[{c}]"),
        c if c.is_alphabetic() => format!("[{c}{}{}]", c.to_lowercase(), c.to_uppercase()),
        c => c.into(),
    };
    format!("*{}*", text.trim().chars().take(shared::limits::NOTE).map(class).collect::<String>())
}
