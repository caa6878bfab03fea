//! A throwaway home, and running the binary in it with nothing from the real environment.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
};

use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};
use tempfile::TempDir;

pub struct Sandbox {
    root: TempDir,
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(config: &str) -> Self {
        let sandbox = Self { root: TempDir::new().unwrap() };
        sandbox.write("home/config.toml", config);
        fs::create_dir(sandbox.path("bin")).unwrap();
        std::os::unix::fs::symlink(which::which("git").unwrap(), sandbox.path("bin/git")).unwrap();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().canonicalize().unwrap().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// A shell script that the binary finds on its PATH.
    pub fn program(&self, name: &str, script: &str) {
        // Written by another process: a file that this one had open may still be, in a sibling test's fork.
        self.write(&format!("bin/{name}.sh"), format!("#!/bin/sh\n{script}\n"));
        let (source, program) = (self.path(&format!("bin/{name}.sh")), self.path(&format!("bin/{name}")));
        assert!(Command::new("install").args([source, program]).status().unwrap().success());
    }

    /// Runs git in `folder`, which is made if it is missing.
    pub fn git(&self, folder: &str, args: &str) {
        fs::create_dir_all(self.path(folder)).unwrap();
        let mut git = Command::new("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"]).args(args.split(' '));
        assert_eq!(Ran::from(git.current_dir(self.path(folder)).env("HOME", self.path(""))).code, 0);
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.command_of(env!("CARGO_BIN_EXE_relaybay").as_ref(), args)
    }

    pub fn command_of(&self, binary: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(binary);
        command
            .args(args)
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .env_clear()
            .env("RELAYBAY_PORT", "0");
        let folders = [
            ("HOME", ""),
            ("TMPDIR", ""),
            ("RELAYBAY_HOME", "home"),
            ("HANDOFF_DIR", "handoff"),
            ("CLAUDE_CONFIG_DIR", "claude"),
            ("CODEX_HOME", "codex"),
        ];
        // Of the real programs, only git is to be found: never an installed client.
        command.env("PATH", self.path("bin"));
        command.envs(folders.map(|(name, folder)| (name, self.path(folder))));
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::from(&mut self.command(args))
    }

    /// Starts a command with `input` on its stdin.
    pub fn feed(&self, args: &[&str], variables: &[(&str, &str)], input: &str) -> Child {
        let mut command = self.command(args);
        command
            .envs(variables.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn output(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 0, "{args:?} failed: {}", ran.stderr);
        ran.stdout.trim_end().into()
    }

    /// Runs SQL on the database, as the owner's own SQLite client would.
    pub fn sql(&self, sql: &str) {
        self.sql_and_then(sql, || {});
    }

    /// The first column of each row, which must be text.
    pub fn rows(&self, sql: &str) -> Vec<String> {
        let options = SqliteConnectOptions::new().filename(self.path("home/relaybay.db")).read_only(true);
        futures::executor::block_on(async {
            let mut db = options.connect().await.unwrap();
            let rows = sqlx::query_scalar(sqlx::AssertSqlSafe(sql)).fetch_all(&mut db).await.expect(sql);
            db.close().await.unwrap();
            rows
        })
    }

    /// Keeps the server from writing while `action` runs.
    pub fn while_locked(&self, action: impl FnOnce()) {
        self.sql_and_then("BEGIN IMMEDIATE", action);
    }

    fn sql_and_then(&self, sql: &str, action: impl FnOnce()) {
        let options =
            SqliteConnectOptions::new().filename(self.path("home/relaybay.db")).create_if_missing(true);
        futures::executor::block_on(async {
            let mut db = options.connect().await.unwrap();
            sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut db).await.unwrap();
            action();
            db.close().await.unwrap();
        });
    }
}

/// Ends a server that a command started in the background.
impl Drop for Sandbox {
    fn drop(&mut self) {
        self.run(&["stop"]);
    }
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }
}

impl From<Child> for Ran {
    fn from(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}
