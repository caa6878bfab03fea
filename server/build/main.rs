//! Prepares what the server is compiled against: the database schema and the board.

mod board;
mod schema;

use std::{env, path::Path};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let manifest_dir = env::var("CARGO_MANIFEST_DIR")?;
    let workspace = Path::new(&manifest_dir).parent().context("the server has no workspace")?;
    let out = env::var("OUT_DIR")?;

    // Each of these must exist: a missing path would rerun this script on every build.
    for input in ["Cargo.lock", "Cargo.toml", "app", "migrations", "server/sqlx.toml", "shared", "style"] {
        println!("cargo::rerun-if-changed={}", workspace.join(input).display());
    }
    schema::prepare(&workspace.join("migrations"), Path::new(&out))?;
    board::build(workspace, Path::new(&out))
}
