//! What git knows of the files in one repository.

use std::collections::HashMap;

use anyhow::Result;

use crate::git::Git;

const SUBMODULE: &str = "160000";

#[derive(Default)]
pub struct Listing {
    /// The id of each file's contents in the index.
    pub staged: HashMap<String, String>,
    /// Files that are untracked, or that git has been told not to look at.
    pub unwatched: Vec<String>,
    /// An ignored folder is one entry, which ends in a slash.
    pub ignored: Vec<String>,
    /// The submodules that are checked out and other repositories within, each ending in a slash.
    pub nested: Vec<String>,
}

impl Listing {
    pub async fn of(git: &Git<'_>) -> Result<Self> {
        let (index, untracked, ignored) = tokio::try_join!(
            git.list(&["ls-files", "-z", "-v", "--stage"]),
            git.list(&["ls-files", "-z", "--others", "--exclude-standard"]),
            git.list(&["ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory"]),
        )?;
        let (nested, unwatched) = untracked.into_iter().partition(|path| path.ends_with('/'));
        let mut listing = Self { unwatched, ignored, nested, ..Self::default() };
        for (facts, path) in index.iter().filter_map(|entry| entry.split_once('\t')) {
            let [tag, mode, contents, ..] = facts.split(' ').collect::<Vec<_>>()[..] else { continue };
            let on_disk = git.folder.join(path);
            if mode == SUBMODULE && on_disk.join(".git").exists() {
                listing.nested.push(format!("{path}/"));
            } else if tag != "H" && on_disk.is_file() {
                listing.unwatched.push(path.into());
            }
            listing.staged.insert(path.into(), contents.into());
        }
        Ok(listing)
    }
}
