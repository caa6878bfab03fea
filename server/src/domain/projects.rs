//! Creating, changing and listing projects.

use std::collections::HashMap;

use itertools::Itertools;
use shared::{
    Change, NewProject, Project, ProjectFields, ProjectId, ProjectSummary, Slug, Stage, Written, excerpt,
    limits,
};
use sqlx::SqliteConnection;

use super::{App, Caller, Write, folders, text::Door};
use crate::{
    error::{Error, Result},
    store::Subject,
};

pub enum Upserted {
    Created(Project),
    Updated(Project),
    Unchanged(Project),
}

impl From<&Project> for Subject {
    fn from(project: &Project) -> Self {
        Self { project: Some(project.id), task: None }
    }
}

pub async fn list(app: &App) -> Result<Vec<ProjectSummary>> {
    let mut db = app.store.snapshot().await?;
    let projects = sqlx::query_as!(
        Project,
        "SELECT id, slug, name, repo_path, description, archived, created_at FROM project ORDER BY slug"
    )
    .fetch_all(&mut *db)
    .await?;
    let counts: HashMap<_, _> = sqlx::query!(
        r#"SELECT project_id, stage_rank AS "stage_rank!", count(*) AS "tasks!: i64"
           FROM task WHERE archived_at IS NULL GROUP BY project_id, stage_rank"#
    )
    .map(|row| ((row.project_id, row.stage_rank), row.tasks))
    .fetch_all(&mut *db)
    .await?
    .into_iter()
    .collect();

    let summarise = |project: Project| {
        let count = |stage: &Stage| (*stage, counts.get(&(project.id, *stage as i64)).copied().unwrap_or(0));
        ProjectSummary { tasks: Stage::ALL.iter().map(count).collect(), project }
    };
    Ok(projects.into_iter().map(summarise).collect())
}

pub async fn get(app: &App, slug: &str) -> Result<Project> {
    find(&mut *app.store.pool().acquire().await?, slug).await
}

pub async fn create(app: &App, caller: Caller, new: NewProject) -> Result<Written<Project>> {
    let slug = check_slug(&new.slug)?;
    let fields = check(
        &Door::of_project(app, &slug.0).await?,
        ProjectFields {
            name: new.name.filter(|name| !name.trim().is_empty()),
            repo_path: Some(new.repo_path),
            description: Some(new.description),
        },
    )?;
    app.write(caller, async move |w| match lookup(&mut w.tx.db, &slug.0).await? {
        None => insert(w, slug, fields).await,
        Some(_) => Err(Error::conflict(format!("The project `{slug}` exists already. Choose another slug."))),
    })
    .await
}

pub async fn update(
    app: &App,
    caller: Caller,
    slug: String,
    fields: ProjectFields,
) -> Result<Written<Project>> {
    let fields = check(&Door::of_project(app, &slug).await?, fields)?;
    app.write(caller, async move |w| {
        let mut project = find(&mut w.tx.db, &slug).await?;
        change(w, &mut project, fields).await?;
        Ok(project)
    })
    .await
}

pub async fn upsert(
    app: &App,
    caller: Caller,
    slug: &str,
    fields: ProjectFields,
) -> Result<Written<Upserted>> {
    let (slug, fields) = (check_slug(slug)?, check(&Door::of_project(app, slug).await?, fields)?);
    app.write(caller, async move |w| {
        let Some(mut project) = lookup(&mut w.tx.db, &slug.0).await? else {
            return insert(w, slug, fields).await.map(Upserted::Created);
        };
        let changed = change(w, &mut project, fields).await?;
        Ok(if changed { Upserted::Updated(project) } else { Upserted::Unchanged(project) })
    })
    .await
}

/// Puts a project away, or brings it back. Its stands stay guarded, and its tasks stay in the Inbox.
pub async fn archive(app: &App, caller: Caller, slug: String, archived: bool) -> Result<Written<Project>> {
    caller.must_be_owner("archive or restore a project")?;
    app.write(caller, async move |w| {
        let mut project = find(&mut w.tx.db, &slug).await?;
        set_archived(w, &mut project, archived).await?;
        Ok(project)
    })
    .await
}

pub(super) async fn set_archived(w: &mut Write<'_>, project: &mut Project, archived: bool) -> Result<()> {
    if std::mem::replace(&mut project.archived, archived) == archived {
        return Ok(());
    }
    sqlx::query!("UPDATE project SET archived = ? WHERE id = ?", archived, project.id)
        .execute(&mut w.tx.db)
        .await?;
    w.log(&*project, if archived { Change::ProjectArchived {} } else { Change::ProjectRestored {} }).await
}

/// The project of that slug, in any letter case.
pub(super) async fn find(db: &mut SqliteConnection, slug: &str) -> Result<Project> {
    if let Some(project) = lookup(db, slug).await? {
        return Ok(project);
    }
    let known = sqlx::query_scalar!("SELECT slug FROM project ORDER BY slug LIMIT 30").fetch_all(db).await?;
    Err(unknown(slug, known.iter()))
}

pub(super) fn unknown<'a>(slug: &str, known: impl Iterator<Item = &'a Slug>) -> Error {
    let advice = match known.take(30).join(", ") {
        none if none.is_empty() => "There are none yet; create one".into(),
        known => format!("Use one of {known}, or create it"),
    };
    Error::not_found(format!(
        "Unknown project `{}`. {advice} with project_upsert.",
        excerpt(slug, limits::SLUG)
    ))
}

/// For filters: the id of the project, if one is named.
pub(super) async fn find_id(db: &mut SqliteConnection, slug: Option<&str>) -> Result<Option<ProjectId>> {
    match slug {
        Some(slug) => Ok(Some(find(db, slug).await?.id)),
        None => Ok(None),
    }
}

async fn lookup(db: &mut SqliteConnection, slug: &str) -> Result<Option<Project>> {
    let query = sqlx::query_as!(
        Project,
        r#"SELECT id AS "id!", slug, name, repo_path, description, archived, created_at
           FROM project WHERE slug = lower(trim(?))"#,
        slug
    );
    Ok(query.fetch_optional(db).await?)
}

fn check_slug(slug: &str) -> Result<Slug> {
    let slug = Door::default().line("slug", limits::SLUG).required(slug)?.to_ascii_lowercase();
    if slug.starts_with('-') || !slug.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return Err(Error::invalid(format!(
            "`slug` takes lowercase letters, digits and dashes, and starts with no dash. \
             Write it like acme-shop, not {slug:?}."
        )));
    }
    Ok(Slug(slug))
}

/// Checked fields, and where their `repo_path` really is.
struct Checked {
    fields: ProjectFields,
    real_path: Option<String>,
}

fn check(door: &Door, fields: ProjectFields) -> Result<Checked> {
    let fields = ProjectFields {
        name: fields.name.map(|name| door.line("name", limits::NAME).required(&name)).transpose()?,
        repo_path: door.line("repo_path", limits::NOTE).edit(fields.repo_path)?,
        description: door.block("description", limits::NOTE).edit(fields.description)?,
    };
    if let Some(path) = fields.repo_path.iter().flatten().find(|path| !path.starts_with(['/', '~'])) {
        return Err(Error::invalid(format!(
            "`repo_path` must be the whole path, from / or ~, not {path:?}."
        )));
    }
    Ok(Checked {
        real_path: fields.repo_path.as_ref().and_then(Option::as_deref).map(folders::real_path),
        fields,
    })
}

async fn insert(w: &mut Write<'_>, slug: Slug, Checked { fields, real_path }: Checked) -> Result<Project> {
    let project = sqlx::query_as!(
        Project,
        r#"INSERT INTO project (slug, name, repo_path, real_path, description, created_at)
         VALUES (?1, coalesce(?2, ?1), ?3, ?4, ?5, ?6)
         RETURNING id AS "id!", slug, name, repo_path, description, archived, created_at"#,
        slug,
        fields.name,
        fields.repo_path.flatten(),
        real_path,
        fields.description.flatten(),
        w.tx.now,
    )
    .fetch_one(&mut w.tx.db)
    .await?;
    w.log(&project, Change::ProjectCreated { name: project.name.clone() }).await?;
    Ok(project)
}

/// Returns whether anything differed.
async fn change(
    w: &mut Write<'_>,
    project: &mut Project,
    Checked { fields, real_path }: Checked,
) -> Result<bool> {
    fn set<T: PartialEq>(name: &str, slot: &mut T, value: Option<T>) -> Option<String> {
        *slot = value.filter(|value| value != slot)?;
        Some(name.into())
    }
    if fields.repo_path.is_some() {
        sqlx::query!(
            "UPDATE project SET real_path = ?1 WHERE id = ?2 AND real_path IS NOT ?1",
            real_path,
            project.id
        )
        .execute(&mut w.tx.db)
        .await?;
    }
    let changed = [
        set("name", &mut project.name, fields.name),
        set("repo_path", &mut project.repo_path, fields.repo_path),
        set("description", &mut project.description, fields.description),
    ];
    let fields = changed.into_iter().flatten().collect_vec();
    if fields.is_empty() {
        return Ok(false);
    }
    sqlx::query!(
        "UPDATE project SET name = ?, repo_path = ?, description = ? WHERE id = ?",
        project.name,
        project.repo_path,
        project.description,
        project.id,
    )
    .execute(&mut w.tx.db)
    .await?;
    w.log(&*project, Change::ProjectUpdated { fields }).await?;
    Ok(true)
}
