//! Which repository and project a folder belongs to, through subfolders, symlinks and git worktrees.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use itertools::Itertools;
use shared::{Slug, excerpt, limits};
use sqlx::SqliteConnection;

use crate::{error::Result, git::Git};

#[derive(Debug, Clone)]
pub struct Folder {
    pub cwd: String,
    /// The same place in the repository's main worktree.
    pub main_cwd: String,
    /// The root of that worktree, or else the folder itself.
    pub repo: String,
    pub is_in_git: bool,
    pub branch: Option<String>,
}

impl Folder {
    /// A folder of which only the path is known, as on another machine.
    pub fn unseen(cwd: &str) -> Self {
        Self { cwd: cwd.into(), main_cwd: cwd.into(), repo: cwd.into(), is_in_git: false, branch: None }
    }

    /// Without its branch.
    pub fn locate(cwd: &str) -> Self {
        let cwd = real_path(cwd);
        let Some(Repository { root, main_root }) = Repository::holding(&cwd) else {
            return Self::unseen(&cwd);
        };
        let main_cwd = format!("{main_root}{}", cwd.strip_prefix(&root).unwrap_or_default());
        Self { cwd, main_cwd, repo: main_root, is_in_git: true, branch: None }
    }

    pub async fn look_at(cwd: &str) -> Self {
        let folder = Self::locate(cwd);
        Self { branch: if folder.is_in_git { branch_of(&folder.cwd).await } else { None }, ..folder }
    }
}

pub struct Repository {
    /// Of the checkout that a folder is in.
    pub root: String,
    pub main_root: String,
}

impl Repository {
    /// By gitrepository-layout(5): a linked worktree's `.git` file leads to a folder with a `commondir`.
    /// A submodule's has none, and it is its own main worktree.
    pub fn holding(folder: &str) -> Option<Self> {
        let is_root = |folder: &&Path| folder.join(".git").is_file() || folder.join(".git/HEAD").is_file();
        let root = Path::new(folder).ancestors().find(is_root)?;
        let main_root = || {
            let own = git_dir(root)?;
            let common = own.join(text_of(own.join("commondir"))?.trim()).canonicalize().ok()?;
            Some(common.to_str()?.strip_suffix("/.git")?.to_owned())
        };
        let own_root = root.to_string_lossy().into_owned();
        Some(Self { main_root: main_root().unwrap_or_else(|| own_root.clone()), root: own_root })
    }
}

fn text_of(file: PathBuf) -> Option<String> {
    file.is_file().then(|| fs::read_to_string(file).ok()).flatten()
}

fn git_dir(root: &Path) -> Option<PathBuf> {
    match text_of(root.join(".git")) {
        Some(link) => Some(root.join(link.strip_prefix("gitdir:")?.trim())),
        None => Some(root.join(".git")),
    }
}

/// From `HEAD`, since this runs at the end of every turn. Only git can read a repository with reftables.
pub async fn branch_of(cwd: &str) -> Option<String> {
    let head = text_of(git_dir(Repository::holding(&real_path(cwd))?.root.as_ref())?.join("HEAD"))?;
    match head.strip_prefix("ref: refs/heads/")?.trim_end() {
        ".invalid" => Git::at(cwd.as_ref()).run(&["symbolic-ref", "--quiet", "--short", "HEAD"]).await.ok(),
        branch => Some(excerpt(branch, limits::NOTE)),
    }
}

pub fn without_tilde(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.components().collect(),
    }
}

/// With `..` and symlinks resolved, as far as the path exists.
pub fn resolve(path: &Path) -> PathBuf {
    let existing =
        path.ancestors().find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?)));
    let (mut resolved, rest) = existing.unwrap_or((PathBuf::new(), path));
    for part in rest.components() {
        if part == Component::ParentDir { _ = resolved.pop() } else { resolved.push(part) }
    }
    resolved
}

/// `path` with `~` and symlinks resolved, as far as it exists, and with no slash at its end.
pub fn real_path(path: &str) -> String {
    let path = without_tilde(path.as_ref());
    if path.is_absolute() { resolve(&path) } else { path }.to_string_lossy().into_owned()
}

/// Where each project's repository is.
pub struct ProjectPaths(Vec<(Slug, String)>);

impl ProjectPaths {
    pub async fn load(db: &mut SqliteConnection) -> Result<Self> {
        let rows =
            sqlx::query!(r#"SELECT slug, real_path AS "path!" FROM project WHERE real_path IS NOT NULL"#);
        Ok(Self(rows.map(|row| (row.slug, row.path)).fetch_all(db).await?))
    }

    /// The innermost projects that hold the folder. There are several only if they share a path.
    pub fn holding(&self, cwd: &str, main_cwd: &str) -> Vec<&Slug> {
        let holds = |path: &str| [cwd, main_cwd].iter().any(|folder| Path::new(folder).starts_with(path));
        let innermost = self.0.iter().filter(|(_, path)| holds(path)).max_set_by_key(|(_, path)| path.len());
        innermost.into_iter().map(|(slug, _)| slug).collect()
    }

    pub fn project_of(&self, cwd: &str, main_cwd: &str) -> Option<Slug> {
        self.holding(cwd, main_cwd).into_iter().exactly_one().ok().cloned()
    }
}
