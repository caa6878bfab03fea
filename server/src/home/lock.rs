//! One server a home: its lock, and the address at which the other commands find it.

use std::{
    fs::{self, File},
    io::ErrorKind,
};

use anyhow::{Context, Result, bail};
use rustix::{
    fs::{FlockOperation, fcntl_lock},
    io::Errno,
    process::{Flock, FlockType, Pid, fcntl_getlk},
};
use serde::{Deserialize, Serialize};

use super::{
    Home,
    release::{RELEASE, Release},
};

const LOCK: &str = "server.lock";
const ADDRESS: &str = "server.json";

#[derive(Serialize, Deserialize)]
pub struct Address {
    pid: u32,
    pub url: String,
    /// Only of a server that was started in the background, which no one would miss.
    replaceable: Option<Release>,
}

impl Address {
    pub fn is_outdated(&self) -> bool {
        let ours = &*RELEASE;
        self.replaceable.as_ref().is_some_and(|theirs| theirs < ours)
    }
}

/// A POSIX lock, because others can ask who holds one without taking it. It ends with the process,
/// and also if that process closes any handle on the file: a server must not call `server_pid`.
pub struct ServerLock {
    home: Home,
    _file: File,
}

impl ServerLock {
    pub fn announce(&self, url: &str, in_background: bool) -> Result<()> {
        let address = Address {
            pid: std::process::id(),
            url: url.into(),
            replaceable: in_background.then(|| RELEASE.clone()),
        };
        self.home.draft(&serde_json::to_string(&address)?)?.persist(self.home.0.join(ADDRESS))?;
        Ok(())
    }
}

impl Drop for ServerLock {
    fn drop(&mut self) {
        _ = fs::remove_file(self.home.0.join(ADDRESS));
    }
}

impl Home {
    pub fn lock(&self) -> Result<ServerLock> {
        let file = File::create(self.0.join(LOCK))
            .with_context(|| format!("cannot write in {}", self.0.display()))?;
        match fcntl_lock(&file, FlockOperation::NonBlockingLockExclusive) {
            Ok(()) => Ok(ServerLock { home: self.clone(), _file: file }),
            Err(Errno::AGAIN | Errno::ACCESS) => bail!(
                "a server already runs on this home{}. Use it, or end it with `relaybay stop`",
                self.server_url()?.map(|url| format!(", at {url}")).unwrap_or_default(),
            ),
            Err(error) => Err(error).context("cannot lock the home"),
        }
    }

    /// The process that serves this home.
    pub fn server_pid(&self) -> Result<Option<Pid>> {
        let file = match File::open(self.0.join(LOCK)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        Ok(fcntl_getlk(file, &Flock::from(FlockType::WriteLock))?.and_then(|lock| lock.pid))
    }

    /// Where the server listens. An address that a killed one left behind is never returned:
    /// whatever has that port now must not be sent a token.
    pub fn server_address(&self) -> Result<Option<Address>> {
        let Some(pid) = self.server_pid()? else { return Ok(None) };
        let Ok(text) = fs::read(self.0.join(ADDRESS)) else { return Ok(None) };
        let address: Address = serde_json::from_slice(&text)?;
        Ok((address.pid.cast_signed() == pid.as_raw_pid()).then_some(address))
    }

    pub fn server_url(&self) -> Result<Option<String>> {
        Ok(self.server_address()?.map(|address| address.url))
    }
}
