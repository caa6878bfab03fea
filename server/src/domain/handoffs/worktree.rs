//! A handoff's own branch and git worktree.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use shared::{Assignment, Checkout, Envelope, HandoffId};

use super::scope::Listing;
use crate::{
    domain::{
        App,
        folders::{Repository, real_path},
    },
    error::{Error, Result},
    git::Git,
};

const REBUILT: [&str; 5] = ["node_modules", "__pycache__", ".venv", ".next", ".DS_Store"];

/// It starts from the folder's last commit, without what is uncommitted there.
pub async fn add(app: &App, id: &HandoffId, assignment: &Assignment) -> Result<Checkout> {
    let added = async {
        let folder = assignment.placing.working_dir.as_deref().context("no folder is known")?;
        let origin = Repository::holding(folder).context("its folder is in no git repository")?.root;
        std::fs::create_dir_all(app.home.worktrees())?;
        let path = format!("{}/{id}", real_path(&app.home.worktrees().to_string_lossy()));
        let branch = format!("handoff/{id}");
        Git::on_files(origin.as_ref())
            .await?
            .run(&["worktree", "add", "--quiet", "-b", &branch, &path, "HEAD"])
            .await?;
        let working_dir = format!("{path}{}", folder.strip_prefix(&origin).unwrap_or_default());
        std::fs::create_dir_all(&working_dir)?;

        let [own, theirs, title] =
            [&path, &origin, &assignment.task_title].map(|word| shlex::try_quote(word));
        let (own, theirs, title) = (own?, theirs?, title?);
        let merge_command = format!(
            "git -C {own} add -A && (git -C {own} diff --cached --quiet || git -C {own} commit -m {title}) && git -C {theirs} merge {branch}"
        );
        anyhow::Ok(Checkout { path, working_dir, branch, origin, merge_command, removed: false })
    };
    added.await.map_err(|error| Error::invalid(format!("No worktree can be made: {error:#}. Pass a `working_dir` in a repository that has a commit, or leave `worktree` out.")).coded("worktree_failed"))
}

/// Never one that holds work which is nowhere else.
pub async fn remove(envelope: &Envelope) -> Result<()> {
    let removed = async {
        let checkout =
            envelope.checkout.as_ref().filter(|checkout| !checkout.removed).context("it has none")?;
        ensure!(envelope.status.is_final(), "the handoff is still {}", envelope.status);
        let origin = Git::on_files(checkout.origin.as_ref()).await?;
        let mut tip = checkout.branch.clone();
        if Path::new(&checkout.path).exists() {
            let own = Git::on_files(checkout.path.as_ref()).await?;
            let changes = own
                .run(&["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty"])
                .await?;
            ensure!(changes.is_empty(), "it holds uncommitted work. Run its merge command first");
            let listing = Listing::of(&own).await?;
            if let Some(nested) = listing.nested.first() {
                bail!(
                    "it holds the repository {nested}, whose work would go with it. Save that, then use `git worktree remove --force`"
                );
            }
            let kept = listing.ignored.iter().filter(|path| !is_rebuilt(own.folder, path)).take(5).join(", ");
            ensure!(
                kept.is_empty(),
                "it holds files that git ignores, such as {kept}. Save what you need, then run `git -C {} clean -fdX`",
                shlex::try_quote(&checkout.path)?
            );
            tip = own.run(&["rev-parse", "HEAD"]).await?;
        }
        let unmerged = origin.run(&["rev-list", "--ignore-missing", "-1", &tip, "--not", "HEAD"]).await?;
        ensure!(unmerged.is_empty(), "its branch is not merged. Run its merge command first");
        origin.run(&["worktree", "remove", "--force", &checkout.path]).await?;
        // git keeps a branch that is not merged.
        _ = origin.run(&["branch", "-d", &checkout.branch]).await;
        anyhow::Ok(())
    };
    removed.await.map_err(|error| Error::conflict(format!("The worktree stays, because {error:#}.")))
}

/// Whether what git ignores at `path` is something that a tool makes again.
fn is_rebuilt(root: &Path, path: &str) -> bool {
    let name = Path::new(path).file_name().unwrap_or_default();
    REBUILT.iter().any(|it| name == *it) || root.join(path).join("CACHEDIR.TAG").is_file()
}
