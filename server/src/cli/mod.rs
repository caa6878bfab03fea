//! The command line, a file a subcommand.

mod demo;
mod open;
mod serve;
mod stop;
mod token;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};

use crate::{home::Home, settings::BadSettings};

/// The local control room for one owner who runs many AI coding agents.
///
/// With no command, it serves.
#[derive(Parser)]
#[command(name = "relaybay", version)]
struct Cli {
    /// The folder for data and settings [default: relaybay in your data folder]
    #[arg(long, global = true, env = "RELAYBAY_HOME", value_name = "FOLDER")]
    home: Option<PathBuf>,
    #[command(flatten)]
    serve: serve::Args,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the board, MCP and the API
    Serve(serve::Args),
    /// Open the board, signed in, and start the server if none runs
    Open(open::Args),
    /// Print the agents' token
    Token(token::Args),
    /// Stop the server
    Stop,
    /// Serve example projects from a throwaway home
    Demo(demo::Args),
}

pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("relaybay: {error:#}");
            ExitCode::from(if error.is::<BadSettings>() { 2 } else { 1 })
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    if cli.command.is_some() && cli.serve != serve::Args::default() {
        Cli::command().error(ErrorKind::ArgumentConflict, "put --host and --port after the command").exit();
    }
    let home = Home::locate(cli.home)?;
    match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(args) => serve::run(home, args),
        Command::Open(args) => open::run(&home, &args),
        Command::Token(args) => token::run(&home, &args),
        Command::Stop => stop::run(&home),
        Command::Demo(args) => demo::run(&args),
    }
}
