//! Writing a document's next version.

use shared::{Change, DocumentEdit, DocumentSummary, DocumentVersion, ItemKind, ProjectId, Written, limits};
use sqlx::types::Json;

use super::{
    read::Stored,
    sections::{self, sections},
};
use crate::{
    domain::{App, Caller, Write, projects, search, text::Door},
    error::{Error, Result},
};

pub struct Saved {
    pub summary: DocumentSummary,
    /// False if the text was the same already.
    pub is_new_version: bool,
}

pub async fn update(
    app: &App,
    caller: Caller,
    project: String,
    name: &str,
    edit: DocumentEdit,
) -> Result<Written<Saved>> {
    let door = Door::of_project(app, &project).await?.thorough();
    let name = door.handle("doc", limits::SLUG).required(name)?;
    let reason = door.line("reason", limits::REFERENCE).required(&edit.reason)?;
    let title = door.line("title", limits::TITLE).optional(edit.title)?;
    let kind = door.line("kind", limits::WORD).optional(edit.kind)?.map(|kind| kind.to_lowercase());
    let (rule, base, section) = (door.block("body", limits::DOCUMENT), edit.base_version, edit.section);
    let body = match section {
        Some(_) => rule.optional(Some(&edit.body))?.unwrap_or_default(),
        None => rule.required(&edit.body)?,
    };
    // In markdown, the first line's indentation has a meaning.
    let first_line = edit.body.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let body = format!(
        "{}{body}",
        &first_line[..first_line.len() - first_line.trim_start_matches([' ', '\t']).len()]
    );

    app.write(caller, async move |w| {
        let db = &mut w.tx.db;
        let project_id = projects::find(db, &project).await?.id;
        let old = match base {
            0 => Stored::lookup(db, project_id, &name).await?,
            _ => Some(Stored::find(db, &project, &name).await?),
        };
        let old_text = match &old {
            Some(old) => old.body(db, old.summary.version).await?,
            None => String::new(),
        };
        let span = section.map(|section| sections::find(&old_text, &section)).transpose();
        if let Some(current) = old.as_ref().map(|old| old.summary.version).filter(|current| *current != base)
        {
            let text = span.ok().flatten().map_or(old_text.as_str(), |span| span.of(&old_text));
            return Err(Error::stale(format!("`{name}`"), base, current, text.into()));
        }
        let span = span?;
        let text = span.as_ref().map_or_else(|| Ok(body.clone()), |span| span.replace(&old_text, &body))?;
        let is_new_version = text != old_text;
        let lost = sections::lost(&old_text, &text);
        w.warnings.extend(
            lost.map(|lost| format!("These headings are gone, and version {base} still has them: {lost}.")),
        );

        let old = old.map(|old| old.summary);
        let first_heading = || {
            sections(&text).into_iter().find(|span| span.section.level == 1).map(|span| span.section.heading)
        };
        let title = title.or(old.as_ref().map(|old| old.title.clone())).or_else(first_heading);
        let summary = DocumentSummary {
            title: title.filter(|title| !title.is_empty()).unwrap_or(name.clone()),
            kind: kind.or(old.as_ref().map(|old| old.kind.clone())).unwrap_or("doc".into()),
            version: base + u32::from(is_new_version),
            changed: w.mark(),
            name,
        };
        if let Some(old) =
            old.filter(|old| *old == DocumentSummary { changed: old.changed.clone(), ..summary.clone() })
        {
            return Ok(Saved { summary: old, is_new_version });
        }
        let about = DocumentVersion {
            version: summary.version,
            made: w.mark(),
            section: span.map(|span| span.section.anchor),
            reason,
            characters: text.chars().count(),
        };
        store(w, project_id, &summary, about, is_new_version.then_some(&text)).await?;
        Ok(Saved { summary, is_new_version })
    })
    .await
}

/// With no `text`, only the title or the kind has changed.
async fn store(
    w: &mut Write<'_>,
    project: ProjectId,
    summary: &DocumentSummary,
    about: DocumentVersion,
    text: Option<&str>,
) -> Result<()> {
    if about.characters > limits::DOCUMENT {
        return Err(Error::invalid(format!(
            "The document would be {} characters long and the limit is {}. Move a part into another one.",
            about.characters,
            limits::DOCUMENT
        )));
    }
    let id = sqlx::query_scalar!(
        r#"INSERT INTO document (project_id, name, title, kind, version, changed) VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET title = excluded.title, kind = excluded.kind, version = excluded.version, changed = excluded.changed
           RETURNING id AS "id!""#,
        project,
        summary.name,
        summary.title,
        summary.kind,
        summary.version,
        Json(&summary.changed),
    )
    .fetch_one(&mut w.tx.db)
    .await?;
    if let Some(text) = text {
        sqlx::query!(
            "INSERT INTO document_version VALUES (?, ?, ?, ?)",
            id,
            about.version,
            Json(&about),
            text
        )
        .execute(&mut w.tx.db)
        .await?;
    }
    search::refresh(&mut w.tx.db, ItemKind::Document, id).await?;
    let DocumentVersion { version, section, reason, .. } = about;
    w.log(Some(project), Change::DocumentUpdated { doc: summary.name.clone(), version, section, reason })
        .await
}
