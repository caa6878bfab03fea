//! Starting a server in the background, for the commands that need one.

use std::{
    env,
    fs::{self, File},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use shared::Role;

use super::Endpoint;
use crate::{
    home::{Home, PROGRAM},
    settings::Settings,
};

const PAUSE: Duration = Duration::from_millis(2);

/// The URL of the home's server, which is started if none runs, or in place of an older one. Of several that start at once,
/// one gets the home's lock and the others exit.
pub fn ensure_running(home: &Home, patience: Duration) -> Result<String> {
    let deadline = Instant::now() + patience;
    if let Some(server) = home.server_address()? {
        if !server.is_outdated() || retire(home, &server.url).is_err() {
            return Ok(server.url);
        }
        while home.server_address()?.is_some_and(|it| it.is_outdated())
            || home.server_pid()?.is_some() && home.server_url()?.is_none()
        {
            ensure!(Instant::now() < deadline, "the older server is still stopping. Try again");
            thread::sleep(PAUSE);
        }
    }
    let settings = Settings::load(&home.config())?;
    home.create()?;
    let log = File::options().create(true).append(true).open(home.log())?;
    let mut server = Command::new(&*PROGRAM)
        .args(["serve", "--detach", "--home"])
        .arg(home.path())
        .current_dir(home.path())
        .env_clear()
        .envs(settings.inherited())
        // It may have been relative to the folder that the server leaves.
        .envs(env::var_os("HANDOFF_DIR").map(|_| ("HANDOFF_DIR", &settings.handoff_dir)))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(log)
        .spawn()
        .context("cannot start the server")?;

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
        thread::sleep(PAUSE);
    }
    bail!("the server is still starting. Try again, or see {}", home.log().display())
}

/// Asks a server to stop, which it refuses while a handoff runs.
fn retire(home: &Home, url: &str) -> Result<()> {
    // With settings that this binary cannot read, no server would follow it.
    Settings::load(&home.config())?;
    Endpoint::new(url.into(), &home.token(Role::Owner)?).call("POST", "/retire")
}
