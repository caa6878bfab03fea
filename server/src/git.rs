//! The one way to run git. An agent can write a repository's config and the server is outside every
//! sandbox, so nothing that the config names may run.

use std::{path::Path, process::Stdio, time::Duration};

use tokio::{process::Command, time::timeout};

const TIME_LIMIT: Duration = Duration::from_secs(2);

/// What git printed, or `None` if it is missing, failed or took too long. Only for commands that
/// read no file of the work tree: others would need the repository's filters turned off as well.
pub async fn run(folder: &Path, args: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    git.args([
        "--no-optional-locks",
        "--no-pager",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.hooksPath=/dev/null",
    ])
    .args(args)
    .current_dir(folder)
    .env_clear()
    .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"))
    .stdin(Stdio::null())
    .kill_on_drop(true);
    let output = timeout(TIME_LIMIT, git.output()).await.ok()?.ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
