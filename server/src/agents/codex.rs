//! Waking an idle Codex session.

use std::{process::Stdio, time::Duration};

use anyhow::{Context, Result, ensure};
use shared::{Client, excerpt};
use tokio::{process::Command, time::timeout};

/// Codex takes a queued message as the user's own, so nothing that anyone wrote goes in it.
const WAKE_UP: &str = "There are new messages for you on the relaybay board.";
const TIME_LIMIT: Duration = Duration::from_secs(20);

pub async fn queue_wake_up(thread: &str) -> Result<()> {
    // Anything else would be taken as a flag, or as another session's name.
    ensure!(thread.parse::<uuid::Uuid>().is_ok(), "its id is not a Codex thread's.");
    let mut codex = Command::new(super::program(Client::Codex));
    codex.args(["queue", "--thread", thread, "--message", WAKE_UP]).stdin(Stdio::null()).kill_on_drop(true);
    let output = timeout(TIME_LIMIT, codex.output())
        .await
        .context("`codex queue` did not finish")?
        .context("the server cannot run `codex`; start it from a terminal that can")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "`codex queue` failed: {}",
        excerpt(said.lines().last().unwrap_or_default(), 200)
    );
    Ok(())
}
