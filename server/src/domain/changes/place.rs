//! Where a task's work is, and what it is compared with.

use itertools::Itertools;
use shared::excerpt;

use super::unreadable;
use crate::{
    domain::{
        App,
        folders::{Repository, branch_of, real_path},
        projects, tasks,
    },
    error::{Error, Result},
    git::Git,
};

/// What a repository's main line may be called.
const MAIN_LINES: [&str; 8] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
    "refs/heads/develop",
    "refs/remotes/origin/develop",
];

pub struct Place {
    pub root: String,
    pub branch: Option<String>,
    /// The branch's commit, where no worktree has it checked out.
    pub tip: Option<String>,
    pub base: String,
}

impl Place {
    /// The task's `branch`, else its handoff's worktree, else the checkout of its session, else the project's.
    pub async fn of(app: &App, task: &str) -> Result<Self> {
        let (card, of_project, of_session) = {
            let db = &mut *app.store.pool().acquire().await?;
            let card = tasks::find(db, &app.settings, task).await?;
            let of_project = projects::find(db, &card.project.0).await?.repo_path.as_deref().map(real_path);
            let session = card.session.as_ref().map(|session| session.id);
            let cwd = sqlx::query_scalar!(
                "SELECT cwd FROM terminal WHERE session_id = ? AND NOT is_remote",
                session
            );
            (card, of_project, cwd.fetch_optional(db).await?.flatten())
        };
        let [of_project, of_session] = [of_project, of_session].map(|folder| Repository::holding(&folder?));
        let of_session = of_session
            .filter(|own| of_project.as_ref().is_none_or(|project| project.main_root == own.main_root));
        let Some(Repository { root, .. }) = of_session.or(of_project) else {
            return Err(Error::not_found(
                "No git repository is known for this task. Give its project a repository path.",
            ));
        };

        let git = Git::at(root.as_ref());
        let worktrees = git.list(&["worktree", "list", "--porcelain", "-z"]).await.map_err(unreadable)?;
        let holding = |branch: &str| {
            let at =
                worktrees.iter().position(|line| line.strip_prefix("branch refs/heads/") == Some(branch))?;
            worktrees[..at]
                .iter()
                .rev()
                .find_map(|line| line.strip_prefix("worktree "))
                .filter(|path| Repository::holding(path).is_some_and(|it| it.root == *path))
        };
        let of_handoff = card
            .handoff
            .map(|handoff| format!("handoff/{}", handoff.id))
            .filter(|branch| holding(branch).is_some());
        let (root, branch, tip) = match card.branch.or(of_handoff) {
            None => (root.clone(), branch_of(&root).await, None),
            Some(branch) => match holding(&branch) {
                Some(worktree) => (worktree.into(), Some(branch), None),
                None => (root.clone(), Some(branch.clone()), Some(tip_of(&git, &branch).await?)),
            },
        };
        let base = merge_base(&Git::at(root.as_ref()), branch.as_deref(), tip.as_deref())
            .await
            .map_err(unreadable)?;
        Ok(Self { root, branch, tip, base })
    }
}

/// `show-ref --verify` takes only a whole ref, so the name can be neither an option nor an expression.
async fn tip_of(git: &Git<'_>, branch: &str) -> Result<String> {
    for place in ["refs/heads", "refs/remotes/origin", "refs/remotes"] {
        if let Ok(commit) = git.run(&["show-ref", "--verify", "--hash", &format!("{place}/{branch}")]).await {
            return Ok(commit);
        }
    }
    Err(Error::not_found(format!(
        "The repository has no branch `{}`. Correct the task's branch, under Details.",
        excerpt(branch, 100)
    )))
}

/// With the main line, or with any other branch if the repository has none by a usual name.
async fn merge_base(git: &Git<'_>, branch: Option<&str>, tip: Option<&str>) -> anyhow::Result<String> {
    let tip = match tip {
        Some(tip) => tip.into(),
        None => git.head().await?,
    };
    let own = format!("refs/heads/{}", branch.unwrap_or_default());
    let refs = git.run(&["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes/origin"]).await?;
    let (mains, others): (Vec<_>, Vec<_>) =
        refs.lines().filter(|name| *name != own).partition(|name| MAIN_LINES.contains(name));
    let rivals = match MAIN_LINES.contains(&own.as_str()) {
        true => mains.into_iter().filter(|name| name.starts_with("refs/remotes")).collect(),
        false if mains.is_empty() => {
            others.into_iter().filter(|name| name.starts_with("refs/heads")).take(100).collect()
        }
        false => mains,
    };
    if rivals.is_empty() {
        return Ok(tip);
    }
    match git.run(&["merge-base", &tip].into_iter().chain(rivals).collect_vec()).await {
        Ok(base) => Ok(base),
        Err(_) => git.empty_tree().await,
    }
}
