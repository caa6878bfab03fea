//! Reading documents and their history.

use itertools::Itertools;
use shared::{Document, DocumentSummary, DocumentVersion, Page, ProjectId, excerpt, limits};
use sqlx::SqliteConnection;

use super::sections::{self, sections};
use crate::{
    domain::{App, paging::Window, projects},
    error::{Error, Result},
};

pub(super) struct Stored {
    pub id: i64,
    pub summary: DocumentSummary,
}

/// By name.
pub async fn list(app: &App, project: &str, window: Window) -> Result<Page<DocumentSummary>> {
    let db = &mut *app.store.pool().acquire().await?;
    let project = projects::find(db, project).await?.id;
    let stored = Stored::select(db, project, None, window).await?;
    Ok(window.page(stored.into_iter().map(|stored| stored.summary).collect()))
}

/// With a `section`, the body is that section alone, and the outline is that of its parts.
pub async fn get(
    app: &App,
    project: &str,
    name: &str,
    section: Option<&str>,
    version: Option<u32>,
) -> Result<Document> {
    let db = &mut *app.store.pool().acquire().await?;
    let stored = Stored::find(db, project, name).await?;
    let shown_version = version.unwrap_or(stored.summary.version);
    let text = stored.body(db, shown_version).await?;
    let shown = section.map(|section| sections::find(&text, section)).transpose()?;
    let is_shown =
        |span: &sections::Span| shown.as_ref().is_none_or(|shown| shown.whole.contains(&span.whole.start));
    let outline = sections(&text).into_iter().filter(is_shown).map(|span| span.section).collect();
    let body = shown.map(|shown| shown.of(&text).to_owned()).unwrap_or(text);
    Ok(Document { summary: stored.summary, shown_version, body: body.into(), outline })
}

/// Newest first.
pub async fn history(app: &App, project: &str, name: &str, window: Window) -> Result<Page<DocumentVersion>> {
    let db = &mut *app.store.pool().acquire().await?;
    let stored = Stored::find(db, project, name).await?;
    let versions = sqlx::query_scalar!(
        "SELECT about FROM document_version WHERE document_id = ? ORDER BY version DESC LIMIT ? OFFSET ?",
        stored.id,
        window.probe(),
        window.offset
    );
    Ok(window.page(versions.fetch_all(db).await?.into_iter().map(|about| about.0).collect()))
}

impl Stored {
    pub async fn lookup(db: &mut SqliteConnection, project: ProjectId, name: &str) -> Result<Option<Self>> {
        Ok(Self::select(db, project, Some(name), Window::first(1)).await?.pop())
    }

    pub async fn find(db: &mut SqliteConnection, project: &str, name: &str) -> Result<Self> {
        let project = projects::find(db, project).await?;
        if let Some(stored) = Self::lookup(db, project.id, name).await? {
            return Ok(stored);
        }
        let known = Self::select(db, project.id, None, Window::first(30)).await?;
        let known =
            if known.is_empty() { "none".into() } else { known.iter().map(|it| &it.summary.name).join(", ") };
        Err(Error::not_found(format!(
            "{} has no document `{}`. It has {known}. To create it, call doc_update with base_version 0.",
            project.slug,
            excerpt(name, limits::SLUG)
        )))
    }

    pub async fn body(&self, db: &mut SqliteConnection, version: u32) -> Result<String> {
        let DocumentSummary { name, version: last, .. } = &self.summary;
        sqlx::query_scalar!(
            "SELECT body FROM document_version WHERE document_id = ? AND version = ?",
            self.id,
            version
        )
        .fetch_optional(db)
        .await?
        .ok_or_else(|| {
            Error::not_found(format!("`{name}` has no version {version}. Its versions are 1 to {last}."))
        })
    }

    async fn select(
        db: &mut SqliteConnection,
        project: ProjectId,
        name: Option<&str>,
        window: Window,
    ) -> Result<Vec<Self>> {
        let name = name.map(|name| name.trim().to_ascii_lowercase());
        let rows = sqlx::query!(
            r#"SELECT id AS "id!", name, title, kind, version, changed FROM document
               WHERE project_id = ?1 AND name BETWEEN coalesce(?2, '') AND coalesce(?2, '~') ORDER BY name LIMIT ?3 OFFSET ?4"#,
            project,
            name,
            window.probe(),
            window.offset
        );
        let stored = rows.map(|row| Self {
            id: row.id,
            summary: DocumentSummary {
                name: row.name,
                title: row.title,
                kind: row.kind,
                version: row.version,
                changed: row.changed.0,
            },
        });
        Ok(stored.fetch_all(db).await?)
    }
}
