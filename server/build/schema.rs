//! An empty, migrated database, against which sqlx checks every query at compile time.

use std::{fs, path::Path};

use anyhow::Result;
use sqlx::{ConnectOptions, Connection, migrate::Migrator, sqlite::SqliteConnectOptions};

pub fn prepare(migrations: &Path, out: &Path) -> Result<()> {
    let file = out.join("schema.db");
    fs::write(&file, [])?;
    let options = SqliteConnectOptions::new().filename(file);
    tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
        let mut db = options.connect().await?;
        Migrator::new(migrations).await?.run(&mut db).await?;
        anyhow::Ok(db.close().await?)
    })?;
    // Set for the compiler, so that the builder's own values of these have no effect.
    println!("cargo::rustc-env=DATABASE_URL={}", options.to_url_lossy());
    println!("cargo::rustc-env=SQLX_OFFLINE=false");
    Ok(())
}
