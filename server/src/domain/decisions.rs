//! Recording and listing decisions.

use itertools::Itertools;
use shared::{
    Card, Change, Decision, DecisionId, ItemKind, NewDecision, Page, Project, ProjectId, TaskId, Written,
    excerpt, limits,
};
use sqlx::{SqliteConnection, types::Json};

use super::{
    App, Caller, Write,
    paging::Window,
    projects,
    search::{self, Filter, Query},
    tasks,
    text::Door,
};
use crate::{
    error::{Error, Result},
    store::Subject,
};

/// How many decisions a task and a snapshot show.
const NEWEST: u32 = 10;

pub async fn add(app: &App, caller: Caller, project: String, new: NewDecision) -> Result<Written<Decision>> {
    let door = Door::of_project(app, &project).await?.thorough();
    let text = door.block("text", limits::NOTE).required(&new.text)?;
    let decided_by = door.line("decided_by", limits::NAME).optional(new.decided_by.as_ref())?;
    let source = door.line("source", limits::REMARK).optional(new.source.as_ref())?;

    app.write(caller, async move |w| {
        insert(w, &project, NewDecision { text, decided_by, source, ..new }).await
    })
    .await
}

/// For text that has been checked.
pub(super) async fn insert(w: &mut Write<'_>, project: &str, new: NewDecision) -> Result<Decision> {
    let NewDecision { text, task, decided_by, source, supersedes } = new;
    let db = &mut w.tx.db;
    let project = projects::find(db, project).await?;
    let task = task_of(db, w.app, &project, task.as_deref()).await?;
    if let Some(source) = &source {
        check_source(db, &project, source).await?;
    }
    let subject = Subject { project: Some(project.id), task: task.as_ref().map(|card| card.id) };
    let id = sqlx::query_scalar!(
        r#"INSERT INTO decision (project_id, task_id, text, decided_by, source, author, created_at)
             VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id AS "id!""#,
        subject.project,
        subject.task,
        text,
        decided_by,
        source,
        Json(&w.actor),
        w.tx.now,
    )
    .fetch_one(&mut *db)
    .await?;
    search::refresh(db, ItemKind::Decision, id.0).await?;
    if let Some(old) = supersedes {
        supersede(db, &project, old, id).await?;
    }
    let summary = excerpt(&text, limits::TITLE);
    w.log(subject, Change::DecisionAdded { decision: id, summary, supersedes }).await?;
    Ok(Decision {
        id,
        task: task.map(|card| card.key),
        text,
        decided_by,
        source,
        superseded_by: None,
        author: w.actor.clone(),
        created_at: w.tx.now.clone(),
    })
}

/// Newest first, or with a `query`, best match first.
pub async fn list(
    app: &App,
    project: &str,
    task: Option<&str>,
    query: Option<&str>,
    include_superseded: bool,
    window: Window,
) -> Result<Page<Decision>> {
    let db = &mut *app.store.pool().acquire().await?;
    let project = projects::find(db, project).await?;
    let task = task_of(db, app, &project, task).await?.map(|card| card.id);
    let Some(query) = query else { return page(db, project.id, task, include_superseded, window).await };
    let Some(query) = Query::parse(query) else { return Ok(window.page(Vec::new())) };
    let filter = Filter {
        project: Some(project.id),
        kinds: vec![ItemKind::Decision],
        task,
        include_superseded,
        scope: None,
    };
    let found =
        search::ranked(db, &query.expression(), &filter, window.offset.saturating_add(window.probe()))
            .await?;
    let ids = found.into_iter().skip(window.offset as usize).map(|(_, id)| DecisionId(id)).collect_vec();
    Ok(window.page(load(db, &ids).await?))
}

pub(super) async fn newest(
    db: &mut SqliteConnection,
    project: ProjectId,
    task: Option<TaskId>,
) -> Result<Page<Decision>> {
    page(db, project, task, false, Window::first(NEWEST)).await
}

/// Newest first. Each half of the union has its own index, and one of them is always empty.
async fn page(
    db: &mut SqliteConnection,
    project: ProjectId,
    task: Option<TaskId>,
    include_superseded: bool,
    window: Window,
) -> Result<Page<Decision>> {
    let ids = sqlx::query_scalar!(
        r#"SELECT id AS "id!: DecisionId" FROM (
               SELECT id FROM decision WHERE project_id = ?1 AND ?2 IS NULL AND (?3 OR superseded_by IS NULL)
               UNION ALL
               SELECT id FROM decision WHERE task_id = ?2 AND (?3 OR superseded_by IS NULL)
               ORDER BY id DESC LIMIT ?4 OFFSET ?5)"#,
        project,
        task,
        include_superseded,
        window.probe(),
        window.offset,
    );
    let ids = ids.fetch_all(&mut *db).await?;
    Ok(window.page(load(db, &ids).await?))
}

/// In the order of `ids`.
async fn load(db: &mut SqliteConnection, ids: &[DecisionId]) -> Result<Vec<Decision>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let decisions = sqlx::query!(
        r#"SELECT decision.id, task.key AS "task?", text, decided_by, source, superseded_by, author, decision.created_at
           FROM json_each(?) AS wanted JOIN decision ON decision.id = wanted.value LEFT JOIN task ON task.id = task_id
           ORDER BY wanted.key"#,
        Json(ids),
    )
    .map(|row| Decision {
        id: row.id,
        task: row.task,
        text: row.text,
        decided_by: row.decided_by,
        source: row.source,
        superseded_by: row.superseded_by,
        author: row.author.0,
        created_at: row.created_at,
    });
    Ok(decisions.fetch_all(db).await?)
}

async fn task_of(
    db: &mut SqliteConnection,
    app: &App,
    project: &Project,
    task: Option<&str>,
) -> Result<Option<Card>> {
    let Some(task) = task else { return Ok(None) };
    let card = tasks::find(db, &app.settings, task).await?;
    if card.project_id != project.id {
        return Err(Error::invalid(format!(
            "{} belongs to the project {}, not {}. Pass that project, or leave `task` out.",
            card.key, card.project, project.slug,
        )));
    }
    Ok(Some(card))
}

/// A source that starts by naming a report, comment or event must name one of this project.
async fn check_source(db: &mut SqliteConnection, project: &Project, source: &str) -> Result<()> {
    let reference = source.split(' ').next().unwrap_or_default().to_ascii_lowercase();
    let Some((kind, id)) = reference.split_once(':').filter(|(_, id)| !id.is_empty()) else { return Ok(()) };
    let id = id.trim_matches(|c: char| c.is_ascii_punctuation());
    let home = match kind {
        "report" => {
            sqlx::query_scalar!(
                "SELECT project_id FROM report JOIN task ON task.id = task_id WHERE report.id = ?",
                id
            )
            .fetch_optional(db)
            .await?
        }
        "event" => sqlx::query_scalar!("SELECT project_id FROM event WHERE id = ?", id)
            .fetch_optional(db)
            .await?
            .flatten(),
        "comment" => {
            sqlx::query_scalar!(
                "SELECT project_id FROM comment JOIN task ON task.id = task_id WHERE comment.id = ?",
                id
            )
            .fetch_optional(db)
            .await?
        }
        _ => return Ok(()),
    };
    if home != Some(project.id) {
        return Err(Error::invalid(format!(
            "`source` names {kind} {id}, but {} has no such {kind}. Correct the number, or describe the source in words.",
            project.slug,
        )));
    }
    Ok(())
}

async fn supersede(
    db: &mut SqliteConnection,
    project: &Project,
    old: DecisionId,
    new: DecisionId,
) -> Result<()> {
    let found = sqlx::query_scalar!(
        "SELECT superseded_by FROM decision WHERE id = ? AND id != ? AND project_id = ?",
        old,
        new,
        project.id
    );
    match found.fetch_optional(&mut *db).await? {
        None => Err(Error::not_found(format!(
            "`supersedes` names decision #{old}, which {} does not have. decision_list shows the ids.",
            project.slug,
        ))),
        Some(Some(newer)) => Err(Error::conflict(format!(
            "Decision #{old} is already superseded by #{newer}. Supersede that one instead."
        ))),
        Some(None) => {
            sqlx::query!("UPDATE decision SET superseded_by = ? WHERE id = ?", new, old).execute(db).await?;
            Ok(())
        }
    }
}
