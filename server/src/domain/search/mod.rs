//! Full-text search over notes, decisions, documents, reports, comments, tasks and handoffs.
//!
//! The view `searchable` says what each one's text is. Whatever changes that calls `refresh`.

mod query;
mod terms;

use itertools::Itertools;
use shared::{Hit, ItemKind, NoteScope, ProjectId, Slug, TaskId, TaskKey, excerpt, limits};
use sqlx::SqliteConnection;

pub(super) use self::{
    query::Query,
    terms::{Word, words},
};
use super::{App, projects};
use crate::error::Result;

/// Which matches count.
#[derive(Default)]
pub(super) struct Filter {
    /// Its items, and the notes that belong to no project.
    pub project: Option<ProjectId>,
    /// With none, all.
    pub kinds: Vec<ItemKind>,
    pub scope: Option<NoteScope>,
    /// These two are for decisions.
    pub task: Option<TaskId>,
    pub include_superseded: bool,
}

/// Indexes the item's text as it now stands in this transaction.
pub(super) async fn refresh(db: &mut SqliteConnection, kind: ItemKind, id: i64) -> Result<()> {
    let item = sqlx::query!(
        r#"SELECT (coalesce(project_id, 0) << 40) | (id << 4) | kind AS "row!: i64", title AS "title!: String", body AS "body!: String"
           FROM searchable WHERE kind = ? AND id = ?"#,
        kind as u8,
        id
    );
    let Some(item) = item.fetch_optional(&mut *db).await? else { return Ok(()) };
    let (title, body) = (terms::terms(&item.title), terms::terms(&item.body));
    sqlx::query!("REPLACE INTO search (rowid, title, body) VALUES (?, ?, ?)", item.row, title, body)
        .execute(db)
        .await?;
    Ok(())
}

/// With a `scope`, only notes. A task's key finds that task first.
pub async fn search(
    app: &App,
    text: &str,
    project: Option<&str>,
    kinds: Vec<ItemKind>,
    scope: Option<NoteScope>,
    limit: u32,
) -> Result<Vec<Hit>> {
    let db = &mut *app.store.snapshot().await?;
    let kinds = if scope.is_some() { vec![ItemKind::Note] } else { kinds };
    let filter = Filter { project: projects::find_id(db, project).await?, kinds, scope, ..Filter::default() };
    let (Some(query), limit) = (Query::parse(text), limit.clamp(1, limits::HITS)) else {
        return Ok(Vec::new());
    };

    let wants_tasks = filter.kinds.is_empty() || filter.kinds.contains(&ItemKind::Task);
    let named = sqlx::query_scalar!(
        r#"SELECT id AS "id!: i64" FROM task WHERE key = lower(trim(?)) AND project_id = coalesce(?, project_id) AND ?"#,
        text,
        filter.project,
        wants_tasks
    );
    let named = named.fetch_optional(&mut *db).await?.map(|id| (ItemKind::Task, id));
    let found =
        named.into_iter().chain(best(db, &query, &filter, limit).await?).unique().take(limit as usize);
    let mut hits = Vec::new();
    for (kind, id) in found.collect_vec() {
        hits.push(hit(db, &query, kind, id).await?);
    }
    Ok(hits)
}

/// Those with every word in their title come first. Where they are enough, no body is ranked.
pub(super) async fn best(
    db: &mut SqliteConnection,
    query: &Query,
    filter: &Filter,
    limit: u32,
) -> Result<Vec<(ItemKind, i64)>> {
    let anywhere = query.expression();
    let mut found = ranked(db, &format!("title : ({anywhere})"), filter, limit).await?;
    if found.len() < limit as usize {
        found.extend(ranked(db, &anywhere, filter, limit).await?);
    }
    Ok(found.into_iter().unique().take(limit as usize).collect())
}

/// What matches an FTS5 `expression`, by bm25. Superseded notes and decisions stay in the index.
pub(super) async fn ranked(
    db: &mut SqliteConnection,
    expression: &str,
    filter: &Filter,
    limit: u32,
) -> Result<Vec<(ItemKind, i64)>> {
    let kinds =
        filter.kinds.iter().map(|kind| 1 << *kind as u8).reduce(|all, one| all | one).unwrap_or(-1_i32);
    let rows = sqlx::query!(
        r#"SELECT rowid & 15 AS "kind!: u8", rowid >> 4 & 0xFFFFFFFFF AS "id!: i64" FROM search
           WHERE search MATCH ?1 AND ?2 >> (rowid & 15) & 1
             AND (?3 IS NULL OR rowid >> 40 = ?3 OR rowid >> 40 = 0 AND rowid & 15 = 0)
             AND CASE rowid & 15
                 WHEN 0 THEN (SELECT scope = coalesce(?4, scope) FROM note INDEXED BY note_current
                              WHERE id = search.rowid >> 4 & 0xFFFFFFFFF AND superseded_by IS NULL)
                 WHEN 1 THEN (SELECT (?5 OR superseded_by IS NULL) AND (?6 IS NULL OR task_id IS ?6)
                              FROM decision WHERE id = search.rowid >> 4 & 0xFFFFFFFFF)
                 ELSE 1 END
           ORDER BY bm25(search, 10.0, 1.0), rowid DESC LIMIT ?7"#,
        expression,
        kinds,
        filter.project,
        filter.scope,
        filter.include_superseded,
        filter.task,
        limit,
    );
    Ok(rows.map(|row| (ItemKind::ALL[usize::from(row.kind)], row.id)).fetch_all(db).await?)
}

async fn hit(db: &mut SqliteConnection, query: &Query, kind: ItemKind, id: i64) -> Result<Hit> {
    let item = sqlx::query!(
        r#"SELECT name AS "name!: String", title AS "title!: String", body AS "body!: String",
                  (SELECT slug FROM project WHERE id = project_id) AS "project?: Slug",
                  (SELECT key FROM task WHERE id = task_id) AS "task?: TaskKey"
           FROM searchable WHERE kind = ? AND id = ?"#,
        kind as u8,
        id
    );
    let item = item.fetch_one(db).await?;
    let title = if item.title.is_empty() { excerpt(&item.body, 80) } else { item.title };
    Ok(Hit {
        kind,
        id: item.name,
        project: item.project,
        task: item.task,
        title,
        line: query.best_line(&item.body),
    })
}
