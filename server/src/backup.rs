//! A home's data as one tar file, and putting that back.

use std::{
    fs::{self, File},
    io::{BufReader, BufWriter},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use sqlx::{ConnectOptions, Connection, SqliteConnection, sqlite::SqliteConnectOptions};
use tempfile::{NamedTempFile, TempDir};

use crate::{
    clock,
    home::Home,
    store::{self, Format},
};

/// What a backup holds. Tokens are left out, so that it signs no one in.
fn parts(home: &Home) -> [PathBuf; 4] {
    [home.database(), home.attachments(), home.config(), home.policy()]
}

/// The home's database, for a process that is not its server.
pub async fn open(home: &Home) -> Result<(SqliteConnection, Format)> {
    ensure!(
        home.database().exists(),
        "{} holds no data. Name another home with --home",
        home.path().display()
    );
    let mut db = store::read_only(&home.database()).await?;
    let format = store::format_of(&mut db).await?;
    Ok((db, format))
}

/// A whole backup on disk, which the caller has yet to name. A server may be writing meanwhile.
pub async fn pack(home: &Home, folder: &Path) -> Result<NamedTempFile> {
    let (mut db, _) = open(home).await?;
    let file =
        NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let copy = NamedTempFile::new_in(folder)?;
    sqlx::query("VACUUM INTO ?").bind(copy.path().to_string_lossy()).execute(&mut db).await?;
    let mut tar = tar::Builder::new(BufWriter::new(file.as_file()));
    let name = |path: &Path| path.strip_prefix(home.path()).map(Path::to_owned);
    tar.append_path_with_name(copy.path(), name(&home.database())?)?;

    // An image is on disk before a row names it, and a running server deletes none.
    let images =
        fs::read_dir(home.attachments()).into_iter().flatten().map(|entry| entry.map(|it| it.path()));
    for path in images.chain([Ok(home.config()), Ok(home.policy())]) {
        let path = path?;
        let is_draft = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if !is_draft && path.exists() {
            tar.append_path_with_name(&path, name(&path)?)?;
        }
    }
    tar.into_inner()?.into_inner().map_err(std::io::IntoInnerError::into_error)?.sync_all()?;
    Ok(file)
}

/// Keeps the data as it is, if opening it will migrate it.
pub async fn before_upgrade(home: &Home) -> Result<()> {
    // Whatever keeps it from being read, opening the store reports.
    let Ok((_, Format::Older(version))) = open(home).await else { return Ok(()) };
    let file = home.backups().join(format!("before-upgrade-from-format-{version}.tar"));
    fs::create_dir_all(home.backups())?;
    pack(home, &home.backups())
        .await
        .context("cannot back up before the upgrade. Check that the disk has room")?
        .persist(&file)?;
    tracing::info!(file = %file.display(), "backed up before the upgrade");
    Ok(())
}

/// Returns the folder to which it moved what was there.
pub async fn restore(home: &Home, backup: &Path) -> Result<Option<PathBuf>> {
    let file = File::open(backup).with_context(|| format!("cannot read {}", backup.display()))?;
    home.create()?;
    let _lock = home.lock()?;
    let staging = TempDir::new_in(home.path())?;
    let staged = Home::locate(Some(staging.path().into()))?;
    unpack(file, &staged).await.with_context(|| {
        format!("{} is not a whole relaybay backup, so nothing changed", backup.display())
    })?;

    let journal = ["db-wal", "db-shm"].map(|extension| home.database().with_extension(extension));
    let present: Vec<_> = parts(home).into_iter().chain(journal).filter(|path| path.exists()).collect();
    let kept = home.backups().join(format!("before-restore-{}", clock::now().0.replace(':', "")));
    for path in &present {
        fs::create_dir_all(&kept)?;
        fs::rename(path, kept.join(path.strip_prefix(home.path())?))?;
    }
    // The database goes last: until it is there, a start finds no half of the backup.
    for (from, to) in parts(&staged).iter().zip(parts(home)).rev().filter(|(from, _)| from.exists()) {
        fs::rename(from, to)?;
    }
    File::open(home.path())?.sync_all()?;
    Ok((!present.is_empty()).then_some(kept))
}

async fn unpack(file: File, staged: &Home) -> Result<()> {
    // A file that was cut between two entries would otherwise pass for a whole one.
    let mut end = [1; 1024];
    file.read_at(&mut end, file.metadata()?.len().saturating_sub(1024))?;
    ensure!(end == [0; 1024], "it is cut short, or is no tar file");
    for entry in tar::Archive::new(BufReader::new(file)).entries()? {
        let mut entry = entry?;
        if entry.header().entry_type().is_file() && entry.unpack_in(staged.path())? {
            File::open(staged.path().join(entry.path()?))?.sync_all()?;
        }
    }
    ensure!(staged.database().exists(), "it holds no database");
    let mut db = SqliteConnectOptions::new().filename(staged.database()).connect().await?;
    ensure!(store::format_of(&mut db).await? != Format::Empty, "its database is empty");
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut db).await?;
    ensure!(verdict == "ok", "its database is damaged: {verdict}");
    let images = sqlx::query_scalar!("SELECT sha256 FROM attachment").fetch_all(&mut db).await?;
    for lost in images.iter().filter(|name| !staged.attachments().join(name).exists()) {
        tracing::warn!("the backup lacks the image {lost}");
    }
    // The next start then writes whichever of the handoffs' files this machine lacks.
    sqlx::query!("DELETE FROM handoff_mirror").execute(&mut db).await?;
    Ok(db.close().await?)
}
