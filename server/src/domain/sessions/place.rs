//! Where a session runs: its folder, branch, pane and process.

use shared::{Change, Client, Role};

use super::{Moment, Observation, Terminal, Tracked, names};
use crate::{
    domain::{
        App, Write,
        folders::{self, Folder},
    },
    error::Result,
};

pub async fn describe(
    w: &mut Write<'_>,
    session: &Tracked,
    seen: &Observation,
    folder: Option<&Folder>,
) -> Result<()> {
    let Terminal { process, tmux_pane, remote, no_wake, .. } = &seen.terminal;
    // A compaction happens wherever the agent has gone since, but a resume needs where it started.
    let compacts =
        matches!(&seen.moment, Moment::Start { source } if source == "compact") && session.cwd.is_some();
    let folder = folder.filter(|_| !compacts);
    sqlx::query!(
        "UPDATE terminal SET client = ?, process = ?, tmux_pane = ?, is_remote = ?, queueable = ?,
             cwd = coalesce(?, cwd), main_cwd = coalesce(?, main_cwd), repo = coalesce(?, repo),
             branch = coalesce(?, branch)
         WHERE session_id = ?",
        seen.client,
        process,
        tmux_pane,
        remote,
        seen.client == Client::Codex && !remote && !no_wake,
        folder.map(|folder| &folder.cwd),
        folder.map(|folder| &folder.main_cwd),
        folder.map(|folder| &folder.repo),
        folder.and_then(|folder| folder.branch.as_ref()),
        session.id,
    )
    .execute(&mut w.tx.db)
    .await?;
    Ok(())
}

/// After a turn, off the hook's path.
pub async fn follow_branch(app: App, session: Tracked, cwd: String) -> Result<()> {
    let branch = folders::branch_of(&cwd).await;
    if branch != session.branch {
        app.write(Role::Agent.into(), async move |w| {
            w.act_as(session.to_ref(&w.app.settings));
            sqlx::query!("UPDATE terminal SET branch = ? WHERE session_id = ?", branch, session.id)
                .execute(&mut w.tx.db)
                .await?;
            names::log_on_its_tasks(w, session.id, Change::BranchChanged { session: session.id, branch })
                .await
        })
        .await?;
    }
    Ok(())
}
