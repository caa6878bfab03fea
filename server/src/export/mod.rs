//! Everything in a home, as JSON and Markdown that need no relaybay to read.

mod markdown;
mod tables;

use std::{
    fs::{self, DirBuilder},
    os::unix::fs::DirBuilderExt,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use sqlx::Connection;

use crate::{backup, home::Home, store::Format};

/// It shows one moment even while a server writes. A failure leaves `folder` empty.
pub async fn write(home: &Home, folder: &Path) -> Result<()> {
    let is_free = !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{} is in use. Name a new or an empty folder", folder.display());
    let (mut db, format) = backup::open(home).await?;
    ensure!(format == Format::Current, "an older relaybay wrote this data. `relaybay open` upgrades it");
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)
        .with_context(|| format!("cannot make {}", folder.display()))?;
    let draft = tempfile::tempdir_in(folder)?;

    let db = &mut *db.begin().await?;
    tables::write(db, &draft.path().join("json")).await?;
    markdown::write(db, draft.path()).await?;
    let images = draft.path().join("attachments");
    fs::create_dir(&images)?;
    for image in sqlx::query!("SELECT DISTINCT sha256, media_type FROM attachment").fetch_all(db).await? {
        let name = image.media_type.replace("image/", &format!("{}.", image.sha256));
        if let Err(error) = fs::copy(home.attachments().join(&image.sha256), images.join(&name)) {
            ensure!(error.kind() == std::io::ErrorKind::NotFound, error);
            tracing::warn!("the image {name} is missing from the home");
        }
    }
    // The folder itself stays, since it may be the one that the shell is in.
    for entry in draft.path().read_dir()? {
        let entry = entry?;
        fs::rename(entry.path(), folder.join(entry.file_name()))?;
    }
    Ok(())
}
