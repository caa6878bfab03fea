//! A throwaway home, and running the binary in it with nothing from the real environment.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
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

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_relaybay"));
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
        command.envs(folders.map(|(name, folder)| (name, self.path(folder))));
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::from(&mut self.command(args))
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
        let options =
            SqliteConnectOptions::new().filename(self.path("home/relaybay.db")).create_if_missing(true);
        futures::executor::block_on(async {
            let mut db = options.connect().await.unwrap();
            sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut db).await.unwrap();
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
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}
