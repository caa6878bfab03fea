//! Reading and replacing a text file that its user also edits.

use std::{
    fs,
    io::{ErrorKind, Write},
    path::Path,
};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

pub const BOM: &str = "\u{feff}";

/// Its text; empty if it is missing.
pub fn read(path: &Path) -> Result<String> {
    Ok(read_exactly(path)?.unwrap_or_default().trim_start_matches(BOM).into())
}

pub fn read_exactly(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Whole or not at all, and with the permissions that it had. A symlink stays one.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let target = match path.canonicalize() {
        Err(_) if path.is_symlink() => path.with_file_name("").join(path.read_link()?),
        resolved => resolved.unwrap_or_else(|_| path.into()),
    };
    let folder = target.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = target.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}

/// Replaces it only if it differs.
pub fn keep(path: &Path, text: &str) -> Result<()> {
    if read_exactly(path)?.as_deref() == Some(text) { Ok(()) } else { replace(path, text) }
}
