//! Which binary a process runs, so that a newer one can tell an older server.

use std::{env, path::PathBuf, sync::LazyLock, time::SystemTime};

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::VERSION;

/// Of two builds of one version, the one that was installed later is the newer.
#[derive(Clone, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Release {
    version: Version,
    installed: Option<SystemTime>,
}

/// As it was when first asked for: once the file is replaced, Linux names a deleted one.
pub static PROGRAM: LazyLock<PathBuf> =
    LazyLock::new(|| env::current_exe().unwrap_or_else(|_| "relaybay".into()));

pub static RELEASE: LazyLock<Release> = LazyLock::new(|| Release {
    version: VERSION.parse().expect("Cargo checks the version"),
    installed: PROGRAM.metadata().and_then(|file| file.modified()).ok(),
});
