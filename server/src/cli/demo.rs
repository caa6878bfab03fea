//! `relaybay demo`.

use anstream::println;
use anyhow::Result;

use super::serve::{print_addresses, start_logging};
use crate::{demo, home::Home, server::Server, settings::Settings};

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on [default: a free one]
    #[arg(long)]
    port: Option<u16>,
}

/// Neither reads nor writes the user's own home.
#[tokio::main]
pub async fn run(args: &Args) -> Result<()> {
    let folder = tempfile::Builder::new().prefix("relaybay-demo-").tempdir()?;
    let home = folder.path().join("home");
    let settings = Settings {
        port: args.port.unwrap_or(0),
        require_tracker_log: true,
        handoff_dir: folder.path().join("handoff"),
        is_demo: true,
        ..Settings::default()
    };

    start_logging();
    let server = Server::start(Home::locate(Some(home.clone()))?, settings).await?;
    demo::fill(&server.app, &folder.path().canonicalize()?.join("code")).await?;
    print_addresses(&server)?;
    println!(
        "Next: `relaybay open --home {}` signs you in. Ctrl-C ends the demo and deletes it.",
        home.display()
    );
    server.run().await
}
