//! Reading notes.

use shared::{Note, NoteId, Page, Slug};
use sqlx::{SqliteConnection, types::Json};

use crate::{
    clock,
    domain::{App, paging::Window, projects},
    error::{Error, Result},
};

pub async fn get(app: &App, id: NoteId) -> Result<Note> {
    find(&mut *app.store.pool().acquire().await?, id).await
}

/// As `get`, and it counts as a reading. That is no change to the note, and no event.
pub async fn recall(app: &App, id: NoteId) -> Result<Note> {
    app.store
        .write(async move |tx| {
            sqlx::query!(
                "UPDATE note SET read_count = read_count + 1, last_read_at = ? WHERE id = ?",
                tx.now,
                id
            )
            .execute(&mut tx.db)
            .await?;
            find(&mut tx.db, id).await
        })
        .await
}

/// A project's and those of no project, newest first.
pub async fn list(
    app: &App,
    project: Option<&str>,
    superseded: bool,
    only_due: bool,
    window: Window,
) -> Result<Page<Note>> {
    let db = &mut *app.store.pool().acquire().await?;
    let ids = sqlx::query_scalar!(
        r#"WITH listed AS NOT MATERIALIZED (
               SELECT id, project_id FROM note WHERE (superseded_by IS NOT NULL) = ?2 AND (NOT ?3 OR review_at <= ?4))
           SELECT id AS "id!: NoteId" FROM listed WHERE project_id IS NULL
           UNION ALL SELECT id FROM listed WHERE project_id = ?1
           ORDER BY 1 DESC LIMIT ?5 OFFSET ?6"#,
        projects::find_id(db, project).await?,
        superseded,
        only_due,
        clock::now(),
        window.probe(),
        window.offset,
    );
    let ids = ids.fetch_all(&mut *db).await?;
    Ok(window.page(load(db, &ids).await?))
}

pub(super) async fn find(db: &mut SqliteConnection, id: NoteId) -> Result<Note> {
    load(db, &[id]).await?.pop().ok_or_else(|| unknown(id))
}

pub(super) fn unknown(id: NoteId) -> Error {
    Error::not_found(format!("There is no note #{id}. memory_search finds notes."))
}

/// Newest first.
async fn load(db: &mut SqliteConnection, ids: &[NoteId]) -> Result<Vec<Note>> {
    let now = clock::now();
    let rows = sqlx::query!(
        r#"SELECT note.*, (SELECT slug FROM project WHERE id = project_id) AS "project?: Slug" FROM note
           WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC"#,
        Json(ids)
    );
    let notes = rows.map(|row| Note {
        id: row.id,
        scope: row.scope,
        project: row.project,
        role: row.role,
        kind: row.kind,
        title: row.title,
        body: row.body.into(),
        tags: row.tags.0,
        source: row.source,
        is_due: row.superseded_by.is_none() && row.review_at.as_ref().is_some_and(|day| *day <= now.0),
        review_at: row.review_at,
        version: row.version,
        made: row.made.0,
        changed: row.changed.0,
        superseded_by: row.superseded_by,
        superseded_at: row.superseded_at,
        last_read_at: row.last_read_at,
        read_count: row.read_count,
    });
    Ok(notes.fetch_all(db).await?)
}
