//! Reading the event log.

mod follow;

use shared::{Actor, Change, Event, EventId, Page, ProjectId, Slug, TaskId, TaskKey, Timestamp};
use sqlx::{SqliteConnection, types::Json};

pub use self::follow::follow;
use super::{App, paging::Window, projects, tasks};
use crate::error::Result;

/// A row of the `log` view.
struct Row {
    id: EventId,
    at: Timestamp,
    #[expect(dead_code, reason = "queries filter by it")]
    project_id: Option<ProjectId>,
    task_id: Option<TaskId>,
    actor: Json<Actor>,
    change: Json<Change>,
    project: Option<Slug>,
    task: Option<TaskKey>,
}

impl From<Row> for Event {
    fn from(row: Row) -> Self {
        Self {
            id: row.id,
            at: row.at,
            actor: row.actor.0,
            project: row.project,
            task: row.task,
            change: row.change.0,
        }
    }
}

/// The events after `since`, oldest first.
pub async fn since(app: &App, since: EventId, project: Option<&str>, limit: u32) -> Result<Page<Event>> {
    let db = &mut *app.store.pool().acquire().await?;
    let window = Window::new(limit, None);
    let rows = match projects::find_id(db, project).await? {
        None => after(db, since, window.probe()).await?,
        Some(project) => {
            sqlx::query_as_unchecked!(
                Row,
                "SELECT * FROM log WHERE project_id = ? AND id > ? ORDER BY id LIMIT ?",
                project,
                since,
                window.probe()
            )
            .fetch_all(db)
            .await?
        }
    };
    Ok(window.page(rows.into_iter().map(Event::from).collect()))
}

/// The events before `before`, newest first: those of a task, else of a project, else all.
/// With `only_live`, just the journal of actions on live stands.
pub async fn recent(
    app: &App,
    project: Option<&str>,
    task: Option<&str>,
    only_live: bool,
    before: Option<EventId>,
    limit: u32,
) -> Result<Page<Event>> {
    let db = &mut *app.store.pool().acquire().await?;
    let (window, before) = (Window::new(limit, None), before.unwrap_or(EventId(i64::MAX)));
    let project = projects::find_id(db, project).await?;
    let task = match task {
        Some(task) => Some(tasks::find(db, &app.settings, task).await?.id),
        None => None,
    };
    let rows = if only_live {
        sqlx::query_as_unchecked!(
            Row,
            "SELECT * FROM log WHERE id IN (
                 SELECT id FROM event INDEXED BY event_on_live
                 WHERE type = 'live.action' AND id < ?1 AND (?2 IS NULL OR project_id = ?2) AND (?3 IS NULL OR task_id = ?3)
                 ORDER BY id DESC LIMIT ?4)
             ORDER BY id DESC",
            before,
            project,
            task,
            window.probe()
        )
        .fetch_all(db)
        .await?
    } else if let Some(task) = task {
        sqlx::query_as_unchecked!(
            Row,
            "SELECT * FROM log WHERE task_id = ? AND id < ? ORDER BY id DESC LIMIT ?",
            task,
            before,
            window.probe()
        )
        .fetch_all(db)
        .await?
    } else if let Some(project) = project {
        sqlx::query_as_unchecked!(
            Row,
            "SELECT * FROM log WHERE project_id = ? AND id < ? ORDER BY id DESC LIMIT ?",
            project,
            before,
            window.probe()
        )
        .fetch_all(db)
        .await?
    } else {
        sqlx::query_as_unchecked!(
            Row,
            "SELECT * FROM log WHERE id < ? ORDER BY id DESC LIMIT ?",
            before,
            window.probe()
        )
        .fetch_all(db)
        .await?
    };
    Ok(window.page(rows.into_iter().map(Event::from).collect()))
}

/// The newest event's id, or 0.
pub(super) async fn head(db: &mut SqliteConnection) -> Result<EventId> {
    Ok(sqlx::query_scalar!(r#"SELECT coalesce(max(id), 0) AS "id!: EventId" FROM event"#)
        .fetch_one(db)
        .await?)
}

async fn after(db: &mut SqliteConnection, since: EventId, limit: u32) -> Result<Vec<Row>> {
    Ok(sqlx::query_as_unchecked!(Row, "SELECT * FROM log WHERE id > ? ORDER BY id LIMIT ?", since, limit)
        .fetch_all(db)
        .await?)
}
