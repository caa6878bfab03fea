//! Starting a server in the background, for the commands that need one.

use std::{
    env,
    fs::{self, File},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};

use crate::{home::Home, settings::Settings};

/// All that a background server inherits, with `RELAYBAY_*` and `pass_env`. It outlives the
/// terminal that started it, so that terminal's credentials must not stay in it.
const INHERITED: [&str; 10] = [
    "HOME",
    "USER",
    "PATH",
    "LANG",
    "SHELL",
    "TERM",
    "TMPDIR",
    "HANDOFF_DIR",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
];

/// The URL of the home's server, which is started if none runs. Of several that start at once,
/// one gets the home's lock and the others exit.
pub fn ensure_running(home: &Home, patience: Duration) -> Result<String> {
    if let Some(url) = home.server_url()? {
        return Ok(url);
    }
    let settings = Settings::load(&home.config())?;
    home.create()?;
    let log = File::options().create(true).append(true).open(home.log())?;
    let inherited = env::vars_os().filter(|(name, _)| {
        let name = name.to_str().unwrap_or_default();
        INHERITED.contains(&name)
            || name.starts_with("RELAYBAY_")
            || settings.pass_env.iter().any(|it| it == name)
    });
    let mut server = Command::new(env::current_exe()?)
        .args(["serve", "--detach", "--home"])
        .arg(home.path())
        .current_dir(home.path())
        .env_clear()
        .envs(inherited)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(log)
        .spawn()
        .context("cannot start the server")?;

    let deadline = Instant::now() + patience;
    while Instant::now() < deadline {
        if let Some(url) = home.server_url()? {
            // A bridge lives on, and would otherwise keep a server that has ended as a zombie.
            thread::spawn(move || server.wait());
            return Ok(url);
        }
        if server.try_wait()?.is_some() && home.server_pid()?.is_none() {
            let log = fs::read_to_string(home.log())?;
            bail!("the server did not start. {}", log.lines().last().unwrap_or_default());
        }
        thread::sleep(Duration::from_millis(2));
    }
    bail!("the server is still starting. Try again, or see {}", home.log().display())
}
