//! Which repository and project a folder belongs to, through subfolders, symlinks and git worktrees.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use shared::Slug;
use sqlx::SqliteConnection;

use crate::{error::Result, git};

#[derive(Debug, Clone)]
pub struct Folder {
    pub cwd: String,
    /// The same place in the repository's main worktree.
    pub main_cwd: String,
    /// The root of that worktree, or else the folder itself.
    pub repo: String,
    pub branch: Option<String>,
}

impl Folder {
    /// A folder of which only the path is known, as on another machine.
    pub fn unseen(cwd: &str) -> Self {
        Self { cwd: cwd.into(), main_cwd: cwd.into(), repo: cwd.into(), branch: None }
    }

    pub async fn look_at(cwd: &str) -> Self {
        let cwd = real_path(cwd);
        let roots = git::run(
            cwd.as_ref(),
            &["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"],
        );
        let (roots, branch) = tokio::join!(roots, branch_of(&cwd));
        let Some((top, common)) = roots.as_deref().and_then(|roots| roots.lines().collect_tuple()) else {
            return Self::unseen(&cwd);
        };
        // A submodule keeps its git folder elsewhere, and is its own main worktree.
        let repo = common.strip_suffix("/.git").unwrap_or(top);
        let main_cwd = format!("{repo}{}", cwd.strip_prefix(top).unwrap_or_default());
        Self { cwd, main_cwd, repo: repo.into(), branch }
    }
}

pub async fn branch_of(cwd: &str) -> Option<String> {
    git::run(cwd.as_ref(), &["symbolic-ref", "--quiet", "--short", "HEAD"]).await
}

/// `path` with `~` and symlinks resolved, as far as it exists, and with no slash at its end.
pub fn real_path(path: &str) -> String {
    let path = match (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => Path::new(path).components().collect::<PathBuf>(),
    };
    let real = path.is_absolute().then(|| path.canonicalize().ok()).flatten();
    real.unwrap_or(path).to_string_lossy().into_owned()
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
