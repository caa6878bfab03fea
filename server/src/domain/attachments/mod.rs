//! Screenshots on a task, and on its review steps.

mod files;
mod image;

use shared::{Attachment, AttachmentId, Card, Change, ProblemKind, Role, TaskId, Written, limits};
use sqlx::{SqliteConnection, types::Json};

pub(super) use self::files::sweep;
use self::image::{Image, MB};
use super::{App, Caller, Write, review, tasks, text::Door};
use crate::error::{Error, Result};

pub enum Source {
    Path(String),
    Bytes(Vec<u8>),
}

pub struct NewAttachment {
    pub source: Source,
    pub filename: Option<String>,
    pub step: Option<u32>,
    pub caption: Option<String>,
}

pub struct Attached {
    pub card: Card,
    pub attachment: Attachment,
    /// The task had this image already.
    pub was_there: bool,
}

pub async fn attach(
    app: &App,
    caller: Caller,
    task: String,
    new: NewAttachment,
) -> Result<Written<Attached>> {
    let NewAttachment { source, filename, step, caption } = new;
    let door = &Door::of_task(app, &task).await?;
    let caption = door.block("caption", limits::NOTE).optional(caption)?;
    let filename = filename.or_else(|| match &source {
        Source::Path(path) => path.rsplit('/').next().map(Into::into),
        Source::Bytes(_) => None,
    });
    let filename = door.line("filename", limits::REMARK).optional(filename)?;
    let (media_type, bytes, sha256) = take_in(app, &task, source).await?;

    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        if let Some(step) = step {
            review::check_step(&mut w.tx.db, card.id, step).await?;
        }
        let same = sqlx::query!(r#"SELECT id AS "id!", step, caption FROM attachment WHERE task_id = ? AND sha256 = ?"#, card.id, sha256);
        let (id, was_there) = if let Some(same) = same.fetch_optional(&mut w.tx.db).await? {
            // A caption that is meant for another step must not replace this one's.
            let caption = caption.filter(|_| step.zip(same.step).is_none_or(|(new, old)| new == old));
            revise(w, &mut card, same.id, same.step.or(step), caption.or(same.caption)).await?;
            (same.id, true)
        } else {
            check_room(w, &card, bytes).await?;
            let id = sqlx::query_scalar!(
                r#"INSERT INTO attachment (task_id, step, sha256, media_type, bytes, filename, caption, author, created_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id AS "id!""#,
                card.id,
                step,
                sha256,
                media_type,
                bytes,
                filename,
                caption,
                Json(&w.actor),
                w.tx.now,
            )
            .fetch_one(&mut w.tx.db)
            .await?;
            changed(w, &mut card, step, Change::AttachmentAdded { attachment: id, step }).await?;
            (id, false)
        };
        let attachment = of_task(&mut w.tx.db, card.id).await?.into_iter().find(|it| it.id == id).ok_or_else(|| unknown(id))?;
        Ok(Attached { card, attachment, was_there })
    })
    .await
}

/// Checks the image and stores its file. Returns its media type, size and hash.
async fn take_in(app: &App, task: &str, source: Source) -> Result<(&'static str, i64, String)> {
    let repo = {
        let db = &mut *app.store.pool().acquire().await?;
        let project = tasks::find(db, &app.settings, task).await?.project_id;
        sqlx::query_scalar!("SELECT real_path FROM project WHERE id = ?", project).fetch_one(db).await?
    };
    let app = app.clone();
    let take_in = move || {
        let image = match source {
            Source::Path(path) => Image::from_file(&app, &path, repo.as_deref())?,
            Source::Bytes(bytes) => Image::from_bytes(&app, bytes)?,
        };
        files::keep(&app, &image)?;
        Ok((image.media_type, image.bytes.len() as i64, image.sha256))
    };
    tokio::task::spawn_blocking(take_in).await.map_err(|_| Error::panicked())?
}

async fn check_room(w: &mut Write<'_>, card: &Card, bytes: i64) -> Result<()> {
    let used = sqlx::query_scalar!(
        r#"SELECT coalesce(sum(bytes), 0) AS "bytes!: i64" FROM attachment WHERE task_id = ?"#,
        card.id
    );
    let limit = w.app.settings.attachments_task_max_mb;
    if (used.fetch_one(&mut w.tx.db).await? + bytes) as u64 > u64::from(limit) * MB {
        let message = format!(
            "{} would hold over {limit} MB of images, the limit that `attachments_task_max_mb` sets. The owner can remove some.",
            card.key,
        );
        return Err(Error::new(ProblemKind::TooLarge, message));
    }
    Ok(())
}

pub async fn set_caption(
    app: &App,
    caller: Caller,
    id: AttachmentId,
    caption: Option<String>,
) -> Result<Written<Card>> {
    let caption = Door::global(app).await?.block("caption", limits::NOTE).optional(caption)?;
    app.write(caller, async move |w| {
        let (mut card, step) = locate(w, id).await?;
        revise(w, &mut card, id, step, caption).await?;
        Ok(card)
    })
    .await
}

pub async fn remove(app: &App, caller: Caller, id: AttachmentId) -> Result<Written<Card>> {
    caller.must_be_owner("remove a screenshot")?;
    app.write(caller, async move |w| {
        let (card, _) = locate(w, id).await?;
        sqlx::query!("DELETE FROM attachment WHERE id = ?", id).execute(&mut w.tx.db).await?;
        w.log(&card, Change::AttachmentRemoved { attachment: id }).await?;
        Ok(card)
    })
    .await
}

/// Its media type and its bytes.
pub async fn content(app: &App, id: AttachmentId) -> Result<(String, Vec<u8>)> {
    let found = sqlx::query!("SELECT media_type, sha256 FROM attachment WHERE id = ?", id)
        .fetch_optional(app.store.pool());
    let (found, app) = (found.await?.ok_or_else(|| unknown(id))?, app.clone());
    let bytes = tokio::task::spawn_blocking(move || files::read(&app, &found.sha256))
        .await
        .map_err(|_| Error::panicked())??;
    Ok((found.media_type, bytes))
}

/// Oldest first.
pub(super) async fn of_task(db: &mut SqliteConnection, task: TaskId) -> Result<Vec<Attachment>> {
    let attachments = sqlx::query!(
        r#"SELECT id AS "id!", step, filename, media_type, bytes, caption, author, created_at
           FROM attachment WHERE task_id = ? ORDER BY id"#,
        task
    )
    .map(|row| Attachment {
        id: row.id,
        step: row.step,
        filename: row.filename,
        media_type: row.media_type,
        bytes: row.bytes,
        caption: row.caption.map(Into::into),
        author: row.author.0,
        created_at: row.created_at,
    });
    Ok(attachments.fetch_all(db).await?)
}

async fn locate(w: &mut Write<'_>, id: AttachmentId) -> Result<(Card, Option<u32>)> {
    let found = sqlx::query!("SELECT task_id, step FROM attachment WHERE id = ?", id)
        .fetch_optional(&mut w.tx.db)
        .await?;
    let found = found.ok_or_else(|| unknown(id))?;
    Ok((w.task(&found.task_id.to_string()).await?, found.step))
}

async fn revise(
    w: &mut Write<'_>,
    card: &mut Card,
    id: AttachmentId,
    step: Option<u32>,
    caption: Option<String>,
) -> Result<()> {
    let revised = sqlx::query!(
        "UPDATE attachment SET step = ?1, caption = ?2 WHERE id = ?3 AND (step, caption) IS NOT (?1, ?2)",
        step,
        caption,
        id
    );
    if revised.execute(&mut w.tx.db).await?.rows_affected() > 0 {
        changed(w, card, step, Change::AttachmentUpdated { attachment: id }).await?;
    }
    Ok(())
}

/// What an agent changes on a step, the owner has not seen yet.
async fn changed(w: &mut Write<'_>, card: &mut Card, step: Option<u32>, change: Change) -> Result<()> {
    if let Some(step) = step.filter(|_| w.actor.role == Role::Agent) {
        review::touch(w, card, step).await?;
    }
    w.log(&*card, change).await
}

fn unknown(id: AttachmentId) -> Error {
    Error::not_found(format!("There is no screenshot #{id}. review_get shows a task's screenshots."))
}
