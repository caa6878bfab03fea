//! `relaybay serve`.

use std::io::{IsTerminal, stderr, stdout};

use anstream::println;
use anyhow::Result;
use shared::Role;
use tracing_subscriber::EnvFilter;

use super::open::sign_in_link;
use crate::{VERSION, domain::sign_in, home::Home, server::Server, settings::Settings};

#[derive(clap::Args, Default, PartialEq)]
pub struct Args {
    /// The address to listen on [default: 127.0.0.1]
    #[arg(long)]
    host: Option<String>,
    /// The port to listen on; 0 picks a free one [default: 8765]
    #[arg(long)]
    port: Option<u16>,
    /// Leave the session of the command that started this server, so as to outlive it
    #[arg(long, hide = true)]
    detach: bool,
}

#[tokio::main]
pub async fn run(home: Home, args: Args) -> Result<()> {
    if args.detach {
        rustix::process::setsid()?;
    }
    let mut settings = Settings::load(&home.config())?;
    settings.host = args.host.unwrap_or(settings.host);
    settings.in_background = args.detach;
    settings.port = args.port.unwrap_or(settings.port);

    start_logging();
    let server = Server::start(home, settings).await?;
    print_addresses(&server)?;
    println!("Next: `relaybay setup` connects your agents, and `relaybay open` signs you in.");
    server.run().await
}

pub fn start_logging() {
    let filter = EnvFilter::try_from_env("RELAYBAY_LOG").unwrap_or_else(|_| "warn,relaybay=info".into());
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(stderr)
        // On a full disk, the report that the log cannot be written would panic.
        .log_internal_errors(false)
        .with_ansi(stderr().is_terminal())
        .init();
}

pub fn print_addresses(Server { app, url, .. }: &Server) -> Result<()> {
    println!(
        "relaybay {VERSION}\nBoard:   {url}\nMCP:     {url}/mcp\nHome:    {}",
        app.home.path().display()
    );
    // Anywhere else, the output may be a log or an agent's transcript.
    if stdout().is_terminal() {
        println!("Sign in: {}", sign_in_link(url, &sign_in::issue(app, Role::Owner)?));
    }
    Ok(())
}
