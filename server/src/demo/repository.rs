//! A git repository, so that a task has changes to show.

use std::{fs, path::Path};

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;

use crate::git::Git;

/// Each branch with the files that it writes. The others start from `main`.
pub type Branches = IndexMap<String, IndexMap<String, String>>;

pub async fn create(folder: &Path, branches: &Branches) -> Result<()> {
    fs::create_dir_all(folder)?;
    let git = Git::at(folder);
    git.run(&["init"]).await?;
    for (branch, files) in branches.iter().sorted_by_key(|(branch, _)| *branch != "main") {
        git.run(&["checkout", "-b", branch]).await?;
        for (name, text) in files {
            fs::create_dir_all(folder.join(name).with_file_name(""))?;
            fs::write(folder.join(name), text)?;
        }
        git.run(&["add", "--all"]).await?;
        let author = ["-c", "user.name=demo", "-c", "user.email=demo@example.com"];
        git.run(&[&author[..], &["commit", "--no-gpg-sign", "--allow-empty", "--message", branch]].concat())
            .await?;
        git.run(&["checkout", "main"]).await?;
    }
    Ok(())
}
