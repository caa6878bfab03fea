//! Blocks: standing notes of a limited length, global or of a project.

use itertools::Itertools;
use shared::{Block, BlockEdit, Change, ProjectId, Slug, Written, excerpt, limits};
use sqlx::{SqliteConnection, types::Json};

use super::{App, Caller, projects, text::Door};
use crate::error::{Error, Result};

/// A project's own, or else the global ones, by label.
pub async fn list(app: &App, project: Option<&str>) -> Result<Vec<Block>> {
    let mut blocks = in_force(app, project).await?;
    blocks.retain(|block| block.project.is_some() == project.is_some());
    Ok(blocks)
}

/// The global ones, and then those of the project.
pub async fn in_force(app: &App, project: Option<&str>) -> Result<Vec<Block>> {
    let db = &mut *app.store.pool().acquire().await?;
    let project = projects::find_id(db, project).await?;
    load(db, project).await
}

/// A global block is found from any project that has none of that label.
pub async fn get(app: &App, project: Option<&str>, label: &str) -> Result<Block> {
    let mut blocks = in_force(app, project).await?;
    match blocks.iter().rposition(|block| block.label.eq_ignore_ascii_case(label.trim())) {
        Some(at) => Ok(blocks.swap_remove(at)),
        None => Err(unknown(label, &blocks)),
    }
}

pub async fn set(
    app: &App,
    caller: Caller,
    project: Option<String>,
    label: &str,
    edit: BlockEdit,
) -> Result<Written<Block>> {
    if edit.owner_only.is_some() {
        caller.must_be_owner("say who may write a block")?;
    }
    let door = Door::of_scope(app, project.as_deref()).await?.thorough();
    let label = door.handle("label", limits::SLUG).required(label)?;
    let body = door.block("body", limits::PROSE).edit(edit.body.map(Some))?;
    let description = door.line("description", limits::REMARK).edit(edit.description.map(Some))?;
    if edit.char_limit.is_some_and(|limit| !(1..=limits::PROSE).contains(&(limit as usize))) {
        return Err(Error::invalid(format!("`char_limit` must be from 1 to {}.", limits::PROSE)));
    }

    app.write(caller.clone(), async move |w| {
        let project = projects::find_id(&mut w.tx.db, project.as_deref()).await?;
        let (old, others) = take(&mut w.tx.db, project, &label).await?;
        match &old {
            Some(old) if old.owner_only => caller.must_be_owner(&format!("change the block `{label}`"))?,
            None if edit.base_version > 0 => return Err(unknown(&label, &others)),
            None if others.len() >= limits::BLOCKS => {
                return Err(Error::invalid(format!("There are {} blocks here already, which is the limit. Add to one, or use memory_add.", limits::BLOCKS)));
            }
            _ => {}
        }
        if let Some(old) = old.as_ref().filter(|old| old.version != edit.base_version) {
            return Err(Error::stale(format!("the block `{label}`"), edit.base_version, old.version, old.body.text.clone()));
        }
        let was = old.clone().unwrap_or_else(|| Block {
            project: None,
            label,
            description: None,
            body: String::new().into(),
            char_limit: Block::DEFAULT_LIMIT,
            owner_only: false,
            version: 0,
            changed: w.mark(),
        });
        let block = Block {
            body: body.map_or(was.body, |body| body.unwrap_or_default().into()),
            description: description.unwrap_or(was.description),
            char_limit: edit.char_limit.unwrap_or(was.char_limit),
            owner_only: edit.owner_only.unwrap_or(was.owner_only),
            ..was
        };
        if block.characters() > block.char_limit as usize {
            return Err(Error::invalid(format!(
                "`body` is {} characters long and the block's limit is {}. Shorten it, or raise `char_limit`.",
                block.characters(),
                block.char_limit
            )));
        }
        if old.as_ref() == Some(&block) {
            return Ok(block);
        }
        let block = Block { version: block.version + 1, changed: w.mark(), ..block };
        let slug = store(&mut w.tx.db, project, &block).await?;
        w.log(project, Change::BlockUpdated { label: block.label.clone(), version: block.version }).await?;
        Ok(Block { project: slug, ..block })
    })
    .await
}

pub async fn delete(
    app: &App,
    caller: Caller,
    project: Option<String>,
    label: String,
    base: u32,
) -> Result<Written<Block>> {
    caller.must_be_owner("delete a block")?;
    app.write(caller, async move |w| {
        let project = projects::find_id(&mut w.tx.db, project.as_deref()).await?;
        let (block, others) = take(&mut w.tx.db, project, &label).await?;
        let block = block.ok_or_else(|| unknown(&label, &others))?;
        if block.version != base {
            return Err(Error::conflict(format!(
                "The block `{label}` has changed meanwhile. Read it, then delete it again."
            )));
        }
        sqlx::query!("DELETE FROM block WHERE project_id IS ? AND label = ?", project, label)
            .execute(&mut w.tx.db)
            .await?;
        w.log(project, Change::BlockDeleted { label }).await?;
        Ok(block)
    })
    .await
}

fn unknown(label: &str, known: &[Block]) -> Error {
    let known =
        if known.is_empty() { "none".into() } else { known.iter().map(|block| &block.label).join(", ") };
    Error::not_found(format!(
        "There is no block `{}` here. The blocks are: {known}. Check `project`, or create it with base_version 0.",
        excerpt(label, limits::SLUG)
    ))
}

/// The block of that label in just that scope, and the scope's others.
async fn take(
    db: &mut SqliteConnection,
    project: Option<ProjectId>,
    label: &str,
) -> Result<(Option<Block>, Vec<Block>)> {
    let mut blocks = load(db, project).await?;
    blocks.retain(|block| block.project.is_some() == project.is_some());
    Ok((blocks.iter().position(|block| block.label == label).map(|at| blocks.remove(at)), blocks))
}

async fn load(db: &mut SqliteConnection, project: Option<ProjectId>) -> Result<Vec<Block>> {
    let rows = sqlx::query!(
        r#"SELECT block.*, (SELECT slug FROM project WHERE id = project_id) AS "project?: Slug" FROM block
           WHERE coalesce(project_id, 0) IN (0, ?) ORDER BY coalesce(project_id, 0), label"#,
        project
    );
    let blocks = rows.map(|row| Block {
        project: row.project,
        label: row.label,
        description: row.description,
        body: row.body.into(),
        char_limit: row.char_limit,
        owner_only: row.owner_only,
        version: row.version,
        changed: row.changed.0,
    });
    Ok(blocks.fetch_all(db).await?)
}

async fn store(db: &mut SqliteConnection, project: Option<ProjectId>, block: &Block) -> Result<Option<Slug>> {
    let stored = sqlx::query_scalar!(
        r#"REPLACE INTO block (project_id, label, description, char_limit, owner_only, version, changed, body)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) RETURNING (SELECT slug FROM project WHERE id = ?1) AS "slug?: Slug""#,
        project,
        block.label,
        block.description,
        block.char_limit,
        block.owner_only,
        block.version,
        Json(&block.changed),
        block.body.text,
    );
    Ok(stored.fetch_one(db).await?)
}
