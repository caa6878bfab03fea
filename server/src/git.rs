//! The one way to run git. An agent can write a repository's config and the server is outside every
//! sandbox, so nothing that the config names may run.

use std::{path::Path, process::Stdio, time::Duration};

use anyhow::{Context, Result, ensure};
use tokio::{process::Command, time::timeout};

/// git takes a larger file for a binary one.
pub const LARGEST_DIFFED: u64 = 1 << 20;
const OFF: [(&str, &str); 6] = [
    ("core.bigFileThreshold", "1m"),
    ("diff.suppressBlankEmpty", "false"),
    ("core.fsmonitor", "false"),
    ("core.hooksPath", "/dev/null"),
    ("diff.ignoreSubmodules", "dirty"),
    ("submodule.recurse", "false"),
];

pub struct Git<'a> {
    pub folder: &'a Path,
    config: Vec<(String, String)>,
    time_limit: Duration,
}

impl<'a> Git<'a> {
    /// For quick commands that read no file of the work tree.
    pub fn at(folder: &'a Path) -> Self {
        let config = OFF.iter().map(|(key, value)| ((*key).into(), (*value).into())).collect();
        Self { folder, config, time_limit: Duration::from_secs(2) }
    }

    /// For any command. The repository's own filters are off; the user's, such as Git LFS, stay.
    pub async fn on_files(folder: &'a Path) -> Result<Self> {
        let mut git = Self::at(folder);
        let keys = git.list(&["config", "--list", "--show-scope", "--name-only", "-z"]).await?;
        for [scope, key] in keys.as_chunks().0 {
            if key.starts_with("filter.") && !matches!(scope.as_str(), "global" | "system") {
                git.config.push((key.clone(), if key.ends_with(".required") { "false" } else { "" }.into()));
            }
        }
        Ok(Self { time_limit: Duration::from_secs(40), ..git })
    }

    /// A diff otherwise writes the index, to note which files were only touched.
    pub fn leaving_the_index(mut self) -> Self {
        self.config.push(("diff.autoRefreshIndex".into(), "false".into()));
        self
    }

    /// What git printed. A diff also needs `--no-ext-diff` and `--no-textconv`.
    pub async fn run(&self, args: &[&str]) -> Result<String> {
        let settings = self.config.iter().enumerate().flat_map(|(index, (key, value))| {
            [(format!("GIT_CONFIG_KEY_{index}"), key), (format!("GIT_CONFIG_VALUE_{index}"), value)]
        });
        // By its whole path, or std would fork the server, with all its memory, to look for it.
        let mut git = Command::new(which::which("git").context("cannot find git")?);
        git.args(["--no-optional-locks", "--no-pager"])
            .args(args)
            .current_dir(self.folder)
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"))
            .envs(settings)
            .env("GIT_CONFIG_COUNT", self.config.len().to_string())
            // A partial clone would fetch what it lacks, through whatever program its config names.
            .env("GIT_ALLOW_PROTOCOL", "")
            .stdin(Stdio::null())
            .kill_on_drop(true);
        let output = timeout(self.time_limit, git.output())
            .await
            .context("git took too long")?
            .context("cannot run git")?;
        ensure!(output.status.success(), "git failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
    }

    /// The empty tree stands in for a first commit that is yet to come.
    pub async fn head(&self) -> Result<String> {
        match self.run(&["rev-parse", "--verify", "HEAD"]).await {
            Ok(commit) => Ok(commit),
            Err(_) => self.empty_tree().await,
        }
    }

    pub async fn empty_tree(&self) -> Result<String> {
        self.run(&["hash-object", "-t", "tree", "/dev/null"]).await
    }

    /// For a command with `-z`.
    pub async fn list(&self, args: &[&str]) -> Result<Vec<String>> {
        Ok(self.run(args).await?.split_terminator('\0').map(Into::into).collect())
    }
}
