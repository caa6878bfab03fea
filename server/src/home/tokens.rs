//! The two tokens, a file each.

use std::{fs, io::ErrorKind, path::PathBuf};

use anyhow::{Context, Result, ensure};
use shared::Role;
use subtle::ConstantTimeEq;
use tempfile::NamedTempFile;

use super::Home;

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

pub fn random_secret() -> String {
    hex::encode(random_bytes::<24>())
}

impl Home {
    fn token_file(&self, role: Role) -> PathBuf {
        self.0.join(format!("{role}.token"))
    }

    /// The token of `role`, which is made on first use.
    pub fn token(&self, role: Role) -> Result<String> {
        let file = self.token_file(role);
        if !file.exists() {
            // Of several commands that start at once, the first decides.
            match self.new_token()?.persist_noclobber(&file) {
                Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure)?,
                _ => {}
            }
        }
        let token = fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
        ensure!(!token.trim().is_empty(), "{} is empty. Delete it to get a new token", file.display());
        Ok(token.trim().to_owned())
    }

    pub fn rotate_token(&self, role: Role) -> Result<()> {
        self.new_token()?.persist(self.token_file(role))?;
        Ok(())
    }

    fn new_token(&self) -> Result<NamedTempFile> {
        self.create()?;
        let file = self.draft(&random_secret())?;
        file.as_file().sync_all()?;
        Ok(file)
    }

    /// The role that `token` has now. The files are read each time, which takes microseconds, so
    /// that a rotation holds at once and with no message to the server.
    pub fn role_of(&self, token: &str) -> Option<Role> {
        Role::ALL.iter().copied().find(|role| {
            let stored = fs::read_to_string(self.token_file(*role)).unwrap_or_default();
            !token.is_empty() && stored.trim().as_bytes().ct_eq(token.as_bytes()).into()
        })
    }
}
