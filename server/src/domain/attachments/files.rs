//! The images' bytes, a file each in the home, named by their hash.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, Write},
};

use tempfile::NamedTempFile;

use super::image::Image;
use crate::{
    domain::App,
    error::{Error, Result},
};

/// On disk before any row names it. One that no row comes to name is swept at the next start.
pub fn keep(app: &App, image: &Image) -> Result<()> {
    let folder = app.home.attachments();
    let write = || {
        fs::create_dir_all(&folder)?;
        let mut file = NamedTempFile::new_in(&folder)?;
        file.write_all(&image.bytes)?;
        file.as_file().sync_all()?;
        file.persist(folder.join(&image.sha256))?;
        File::open(&folder)?.sync_all()
    };
    write().map_err(|error: io::Error| {
        Error::unavailable(format!("The image cannot be stored ({error}). Check that the disk has room."))
    })
}

pub fn read(app: &App, sha256: &str) -> Result<Vec<u8>> {
    let bytes = fs::read(app.home.attachments().join(sha256));
    bytes.map_err(|error| {
        Error::not_found(format!("The image's file cannot be read ({error}). Attach it again."))
    })
}

/// Only at the start, when no file can be on its way to a row.
pub async fn sweep(app: &App) -> Result<()> {
    let Ok(files) = fs::read_dir(app.home.attachments()) else { return Ok(()) };
    let named: HashSet<_> = sqlx::query_scalar!("SELECT sha256 FROM attachment")
        .fetch_all(app.store.pool())
        .await?
        .into_iter()
        .collect();
    for orphan in files.flatten().filter(|file| !named.contains(file.file_name().to_string_lossy().as_ref()))
    {
        _ = fs::remove_file(orphan.path());
    }
    Ok(())
}
