//! `relaybay backup`, `restore` and `export`.

use std::path::{Path, absolute};

use anstream::println;
use anyhow::{Context, Result, ensure};

use super::serve::start_logging;
use crate::{backup, export, home::Home};

#[tokio::main]
pub async fn backup(home: &Home, file: &Path) -> Result<()> {
    ensure!(
        !file.is_dir() && !file.to_string_lossy().ends_with('/'),
        "name a file in that folder, such as relaybay.tar"
    );
    ensure!(!file.exists(), "{} exists already. Name a new file", file.display());
    let packed = backup::pack(home, &absolute(file)?.with_file_name("")).await.context("cannot back up")?;
    packed.persist_noclobber(file)?;
    println!("Backed up to {}. `relaybay restore` puts it back.", file.display());
    Ok(())
}

#[tokio::main]
pub async fn restore(home: &Home, file: &Path) -> Result<()> {
    start_logging();
    let kept = backup::restore(home, file).await?;
    println!("Restored. `relaybay open` shows the board.");
    kept.iter().for_each(|kept| {
        println!("What was there before is in {}, which is a home of its own.", kept.display())
    });
    Ok(())
}

#[tokio::main]
pub async fn export(home: &Home, folder: &Path) -> Result<()> {
    start_logging();
    export::write(home, &absolute(folder)?).await?;
    println!("Exported to {}.", folder.display());
    Ok(())
}
