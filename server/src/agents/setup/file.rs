//! Changing one settings file: the diff, the backup, and the write.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use similar::TextDiff;

use crate::text_file::{self, BOM, read_exactly};

const BACKUP: &str = "relaybay-backup";

pub struct Edit {
    pub path: PathBuf,
    /// `None` if there is no such file.
    before: Option<String>,
    after: String,
}

impl Edit {
    pub fn new(path: PathBuf, change: impl FnOnce(&str) -> Result<String>) -> Result<Self> {
        let before = read_exactly(&path)?;
        let text = before.as_deref().unwrap_or_default();
        let (bom, text) = text.split_at(if text.starts_with(BOM) { BOM.len() } else { 0 });
        let after =
            change(text).with_context(|| format!("nothing was changed, because of {}", path.display()))?;
        Ok(Self { after: format!("{bom}{after}"), path, before })
    }

    pub fn changes_something(&self) -> bool {
        self.before.as_deref().unwrap_or_default() != self.after
    }

    /// Only the lines that change: those around them may hold the user's keys. For that reason too,
    /// a line that just gains or loses its comma does not count.
    pub fn diff(&self) -> String {
        let bare = |text: &str| text.lines().map(|line| format!("{}\n", line.trim_end_matches(','))).join("");
        let (before, after) = (bare(self.before.as_deref().unwrap_or_default()), bare(&self.after));
        let name = self.path.to_string_lossy();
        TextDiff::from_lines(&before, &after)
            .unified_diff()
            .context_radius(0)
            .header(&name, &name)
            .to_string()
    }

    /// Returns the backup's path, if there was a file to back up.
    pub fn apply(&self) -> Result<Option<PathBuf>> {
        self.write().with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn write(&self) -> Result<Option<PathBuf>> {
        ensure!(read_exactly(&self.path)? == self.before, "its client changed it just now. Run setup again");
        let goes = self.is_ours_and_now_empty()?;
        let backup = self.before.is_some().then(|| self.back_up()).transpose()?;
        if goes {
            fs::remove_file(&self.path)?;
        } else {
            text_file::replace(&self.path, &self.after)?;
        }
        Ok(backup)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("/"))
    }

    fn backup_prefix(&self) -> String {
        format!("{}.{BACKUP}-", self.path.file_name().unwrap_or_default().display())
    }

    /// Beside the file, for its owner's eyes only, and never over an earlier backup.
    fn back_up(&self) -> Result<PathBuf> {
        let prefix = format!("{}{}-", self.backup_prefix(), jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"));
        let mut backup = tempfile::Builder::new().prefix(&prefix).rand_bytes(3).tempfile_in(self.folder())?;
        backup.write_all(self.before.as_deref().unwrap_or_default().as_bytes())?;
        backup.as_file().sync_all()?;
        Ok(backup.keep()?.1)
    }

    /// Setup backs up every file that it finds, so an empty one with no backup yet held nothing but relaybay.
    fn is_ours_and_now_empty(&self) -> Result<bool> {
        if !matches!(self.after.split_whitespace().join("").as_str(), "" | "{}") || self.path.is_symlink() {
            return Ok(false);
        }
        let prefix = self.backup_prefix();
        Ok(!fs::read_dir(self.folder())?
            .flatten()
            .any(|entry| entry.file_name().to_string_lossy().starts_with(&prefix)))
    }
}
