//! Adding, changing and superseding notes.

use itertools::Itertools;
use shared::{
    Change, Edit, ItemKind, NewNote, Note, NoteFields, NoteId, NoteKind, NoteScope, ProjectId, Slug, Written,
    limits,
};
use sqlx::types::Json;

use super::{
    date, read,
    similar::{self, Candidate},
};
use crate::{
    domain::{App, Caller, Write, projects, search, text::Door},
    error::{Error, Result},
};

/// How alike a current note must be to hold a new one back.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    AnyWord,
    Strong,
    Never,
}

pub enum Added {
    Note(Box<Note>),
    HeldBack(Vec<Candidate>),
}

/// A scope, with its project or its role.
pub(super) struct Shelf {
    pub scope: NoteScope,
    pub project_id: Option<ProjectId>,
    project: Option<Slug>,
    pub role: Option<String>,
}

struct Checked {
    kind: Option<NoteKind>,
    title: Option<String>,
    body: Option<String>,
    tags: Option<Vec<String>>,
    source: Edit<String>,
    review_at: Edit<String>,
}

pub async fn add(app: &App, caller: Caller, new: NewNote, likeness: Likeness) -> Result<Written<Added>> {
    let NewNote { scope, project, role, fields, supersedes } = new;
    let needed = |wanted: NoteScope, given: Option<String>| match given {
        None if scope == wanted => {
            Err(Error::invalid(format!("A note of the scope {scope} needs `{scope}`.")))
        }
        given => Ok(given.filter(|_| scope == wanted)),
    };
    let project = needed(NoteScope::Project, project)?;
    let door = Door::of_scope(app, project.as_deref()).await?.thorough();
    let role = needed(NoteScope::Role, door.line("role", limits::WORD).optional(role)?)?
        .map(|role| role.to_lowercase());
    let Checked { kind, title: Some(title), body: Some(body), tags, source, review_at } =
        check(&door, fields)?
    else {
        return Err(Error::invalid("A new note needs a `title` and a `body`."));
    };

    app.write(caller, async move |w| {
        let (mark, db) = (w.mark(), &mut w.tx.db);
        let project = match project {
            Some(slug) => Some(projects::find(db, &slug).await?),
            None => None,
        };
        let (project_id, project) = project.map(|project| (project.id, project.slug)).unzip();
        let shelf = Shelf { scope, project_id, project, role };
        if likeness != Likeness::Never {
            let candidates = similar::candidates(db, &shelf, &title).await?;
            if candidates.first().is_some_and(|best| likeness == Likeness::AnyWord || best.is_strong()) {
                return Ok(Added::HeldBack(candidates));
            }
        }
        let id = sqlx::query_scalar!(
            r#"INSERT INTO note (scope, project_id, role, kind, title, tags, source, review_at, version, made, changed, body)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 1, ?9, ?9, ?10) RETURNING id AS "id!""#,
            scope,
            project_id,
            shelf.role,
            kind.unwrap_or_default(),
            title,
            Json(tags.unwrap_or_default()),
            source.flatten(),
            review_at.flatten(),
            Json(mark),
            body,
        )
        .fetch_one(&mut *db)
        .await?;
        search::refresh(db, ItemKind::Note, id.0).await?;
        if let Some(old) = supersedes {
            supersede(w, &shelf, old, id).await?;
        }
        w.log(project_id, Change::MemoryAdded { note: id, title, supersedes }).await?;
        Ok(Added::Note(read::find(&mut w.tx.db, id).await?.into()))
    })
    .await
}

pub async fn update(
    app: &App,
    caller: Caller,
    id: NoteId,
    base: u32,
    fields: NoteFields,
) -> Result<Written<Note>> {
    let project = read::get(app, id).await?.project.map(|slug| slug.0);
    let new = check(&Door::of_scope(app, project.as_deref()).await?.thorough(), fields)?;
    app.write(caller, async move |w| {
        let old = current(w, id).await?;
        if old.version != base {
            return Err(Error::stale(format!("note #{id} “{}”", old.title), base, old.version, old.body.text));
        }
        let was = old.clone();
        let mut note = Note {
            kind: new.kind.unwrap_or(was.kind),
            title: new.title.unwrap_or(was.title),
            body: new.body.map_or(was.body, Into::into),
            tags: new.tags.unwrap_or(was.tags),
            source: new.source.unwrap_or(was.source),
            review_at: new.review_at.unwrap_or(was.review_at),
            ..was
        };
        if note == old {
            return Ok(old);
        }
        (note.version, note.changed) = (base + 1, w.mark());
        let project = sqlx::query_scalar!(
            "UPDATE note SET kind = ?, title = ?, tags = ?, source = ?, review_at = ?, version = ?, changed = ?, body = ?
             WHERE id = ? RETURNING project_id",
            note.kind,
            note.title,
            Json(&note.tags),
            note.source,
            note.review_at,
            note.version,
            Json(&note.changed),
            note.body.text,
            id,
        )
        .fetch_one(&mut w.tx.db)
        .await?;
        search::refresh(&mut w.tx.db, ItemKind::Note, id.0).await?;
        w.log(project, Change::MemoryUpdated { note: id, title: note.title, version: note.version }).await?;
        read::find(&mut w.tx.db, id).await
    })
    .await
}

impl Shelf {
    fn holds(&self, note: &Note) -> bool {
        (&self.project, &self.role) == (&note.project, &note.role)
    }
}

async fn current(w: &mut Write<'_>, id: NoteId) -> Result<Note> {
    let note = read::find(&mut w.tx.db, id).await?;
    match note.superseded_by {
        Some(newer) => Err(Error::conflict(format!(
            "Note #{id} is superseded by #{newer} and cannot be changed. Change that one."
        ))),
        None => Ok(note),
    }
}

async fn supersede(w: &mut Write<'_>, shelf: &Shelf, old: NoteId, new: NoteId) -> Result<()> {
    if old == new {
        return Err(read::unknown(old));
    }
    if !shelf.holds(&current(w, old).await?) {
        return Err(Error::invalid(format!(
            "Note #{old} is of another scope, project or role. Give the new note the same, as memory_get shows it."
        )));
    }
    sqlx::query!("UPDATE note SET superseded_by = ?, superseded_at = ? WHERE id = ?", new, w.tx.now, old)
        .execute(&mut w.tx.db)
        .await?;
    Ok(())
}

fn check(
    door: &Door,
    NoteFields { kind, title, body, tags, source, review_at }: NoteFields,
) -> Result<Checked> {
    let split = |tags: String| {
        tags.split(',')
            .map(str::trim)
            .filter(|tag| !matches!(*tag, "" | "-"))
            .unique()
            .map(String::from)
            .collect()
    };
    let tags =
        tags.map(|tags| door.line("tags", limits::REMARK).optional(Some(tags.join(",")))).transpose()?;
    let review_at = door.line("review_at", limits::NAME).edit(review_at.map(Some))?;
    Ok(Checked {
        kind,
        title: title.map(|title| door.line("title", limits::TITLE).required(&title)).transpose()?,
        body: body.map(|body| door.block("body", limits::NOTE_BODY).required(&body)).transpose()?,
        tags: tags.map(|tags| tags.map(split).unwrap_or_default()),
        source: door.line("source", limits::REMARK).edit(source.map(Some))?,
        review_at: review_at
            .map(|day| day.map(|day| date::day("review_at", &day)).transpose())
            .transpose()?,
    })
}
