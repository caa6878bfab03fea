//! The folder that holds one owner's data, and what each file in it is for.

mod lock;
mod release;
mod tokens;

use std::{
    fs::{self, DirBuilder, Permissions},
    io::Write,
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use itertools::Itertools;
use tempfile::NamedTempFile;

pub use self::{
    lock::ServerLock,
    release::PROGRAM,
    tokens::{random_bytes, random_secret},
};

pub const WORKTREES: &str = "worktrees";
const SPOOL: &str = "spool";

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    /// `folder`, or else relaybay's place in the platform's data folder. Creates nothing.
    pub fn locate(folder: Option<PathBuf>) -> Result<Self> {
        let folder = match folder {
            Some(folder) => std::path::absolute(folder)?,
            None => etcetera::base_strategy::choose_native_strategy()
                .context("cannot find your data folder; pass --home")?
                .data_dir()
                .join("relaybay"),
        };
        Ok(Self(folder))
    }

    /// Makes the folder if it is missing, and closes it to other users.
    pub fn create(&self) -> Result<()> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&self.0)
            .and_then(|()| fs::set_permissions(&self.0, Permissions::from_mode(0o700)))
            .with_context(|| {
                format!("cannot use {} as the home; choose another with --home", self.0.display())
            })
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn database(&self) -> PathBuf {
        self.0.join("relaybay.db")
    }

    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    pub fn policy(&self) -> PathBuf {
        self.0.join("policy.json")
    }

    /// Leaves a file for a server to take up later.
    pub fn spool(&self, name: &str, text: &str) -> Result<()> {
        fs::create_dir_all(self.0.join(SPOOL))?;
        let file = self.draft(text)?;
        file.as_file().sync_all()?;
        file.persist(self.0.join(SPOOL).join(name))?;
        Ok(())
    }

    /// In the order of their names.
    pub fn spooled(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.0.join(SPOOL)).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).sorted().collect()
    }

    /// Those of handoffs. It is the one part of the home in which agents work.
    pub fn worktrees(&self) -> PathBuf {
        self.0.join(WORKTREES)
    }

    pub fn attachments(&self) -> PathBuf {
        self.0.join("attachments")
    }

    /// Of what an upgrade or a restore replaced.
    pub fn backups(&self) -> PathBuf {
        self.0.join("backups")
    }

    /// Where a server that runs in the background writes its output.
    pub fn log(&self) -> PathBuf {
        self.0.join("server.log")
    }

    /// A file of mode 0600 that holds `text`, ready to be moved into place whole.
    fn draft(&self, text: &str) -> Result<NamedTempFile> {
        let mut file = NamedTempFile::new_in(&self.0)?;
        file.write_all(text.as_bytes())?;
        Ok(file)
    }
}
