//! The diff of a task's work. It only reads the repository.

mod lines;
mod place;

use std::{fs, path::Path};

use itertools::Itertools;
use shared::{Changes, DiffLine, FileChange};

use self::place::Place;
use super::{App, Caller};
use crate::{
    error::{Error, Result},
    git::{Git, LARGEST_DIFFED},
};

const MOST_FILES: usize = 500;

pub async fn list(app: &App, caller: &Caller, task: &str) -> Result<Changes> {
    caller.must_be_owner("read a task's changes")?;
    let place = Place::of(app, task).await?;
    let (files, unlisted_files) = place.files(&[]).await.map_err(unreadable)?;
    let folder = place.tip.is_none().then_some(place.root);
    Ok(Changes { branch: place.branch, folder, base: place.base, files, unlisted_files })
}

/// Only a file that git lists as changed is ever read.
pub async fn of_file(
    app: &App,
    caller: &Caller,
    task: &str,
    path: String,
    renamed_from: Option<&str>,
) -> Result<Vec<DiffLine>> {
    caller.must_be_owner("read a task's changes")?;
    let place = Place::of(app, task).await?;
    let patch = async {
        let paths = [path.as_str()]
            .into_iter()
            .chain(renamed_from)
            .map(|path| format!(":(literal){path}"))
            .collect_vec();
        if !place.files(&paths).await?.0.iter().any(|file| file.path == path && file.lines.is_some()) {
            return anyhow::Ok(String::new());
        }
        let git = Git::on_files(place.root.as_ref()).await?.leaving_the_index();
        Ok(match git.run(&place.diff("--patch", &paths)).await? {
            none if none.is_empty() => {
                let text = new_text(&git.folder.join(&path)).unwrap_or_default();
                format!(
                    "@@ -0,0 +1 @@ a new file\n{}",
                    text.lines().map(|line| format!("+{line}")).join("\n")
                )
            }
            patch => patch,
        })
    };
    let patch = patch.await.map_err(unreadable)?;
    tokio::task::spawn_blocking(move || lines::of(&path, &patch)).await.map_err(|_| Error::panicked())
}

impl Place {
    fn diff<'a>(&'a self, format: &'a str, paths: &'a [String]) -> Vec<&'a str> {
        let fixed = "diff -z -M --no-color --no-relative --no-ext-diff --no-textconv --submodule=short --ignore-submodules=dirty";
        let sides = [format, &self.base].into_iter().chain(self.tip.as_deref());
        fixed.split(' ').chain(sides).chain(["--"]).chain(paths.iter().map(String::as_str)).collect()
    }

    /// By path, and how many more there are.
    async fn files(&self, paths: &[String]) -> anyhow::Result<(Vec<FileChange>, usize)> {
        let git = Git::on_files(self.root.as_ref()).await?.leaving_the_index();
        let (mut counted, mut files) =
            (git.list(&self.diff("--numstat", paths)).await?.into_iter(), Vec::new());
        while let Some(entry) = counted.next() {
            let (added, removed, path) = entry.splitn(3, '\t').collect_tuple().unwrap_or_default();
            // A rename's two paths follow its counts.
            let renamed_from = if path.is_empty() { counted.next() } else { None };
            let path = renamed_from.as_ref().and_then(|_| counted.next()).unwrap_or(path.into());
            files.push(FileChange {
                path,
                renamed_from,
                lines: added.parse().ok().zip(removed.parse().ok()),
            });
        }
        let others = ["ls-files", "-z", "--others", "--exclude-standard", "--"]
            .into_iter()
            .chain(paths.iter().map(String::as_str));
        let untracked = if self.tip.is_none() { git.list(&others.collect_vec()).await? } else { Vec::new() };
        let unlisted = (files.len() + untracked.len()).saturating_sub(MOST_FILES);
        let new = untracked.into_iter().map(|path| {
            let lines = new_text(&git.folder.join(&path)).map(|text| (text.lines().count(), 0));
            FileChange { path, renamed_from: None, lines }
        });
        Ok((
            files
                .into_iter()
                .chain(new)
                .unique_by(|file| file.path.clone())
                .take(MOST_FILES)
                .sorted_by(|a, b| a.path.cmp(&b.path))
                .collect(),
            unlisted,
        ))
    }
}

/// An untracked file's text. A symlink is not followed.
fn new_text(file: &Path) -> Option<String> {
    fs::symlink_metadata(file).ok().filter(|file| file.is_file() && file.len() <= LARGEST_DIFFED)?;
    fs::read_to_string(file).ok().filter(|text| !text.contains('\0'))
}

fn unreadable(error: anyhow::Error) -> Error {
    Error::invalid(format!("The repository cannot be read: {error:#}."))
}
