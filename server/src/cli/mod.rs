//! The command line, a file a subcommand. They print with `anstream`, which lets a reader such as `head` leave early.

mod data;
mod demo;
mod doctor;
mod hook;
mod mcp;
mod open;
mod serve;
mod setup;
mod stop;
mod token;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};

use crate::{client::Remote, home::Home, settings::BadSettings};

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
    /// Connect Claude Code and Codex: show the changes to their settings, and with --apply make them
    Setup(setup::Args),
    /// Check the server and each client, and say how to mend what is wrong
    Doctor(doctor::Args),
    /// Serve MCP on stdio, through the server, which is started if none runs
    Mcp(Remote),
    /// Forward one hook event from stdin
    Hook(hook::Args),
    /// Print the agents' token
    Token(token::Args),
    /// Stop the server
    Stop,
    /// Write all data to one new file, also while the server runs
    Backup { file: PathBuf },
    /// Put a backup in place of the home's data, which is kept
    Restore { file: PathBuf },
    /// Write everything to a new folder, as Markdown and JSON
    Export { folder: PathBuf },
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Serve example projects from a throwaway home
    Demo(demo::Args),
}

pub fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("relaybay: {error:#}");
        ExitCode::from(if error.is::<BadSettings>() { 2 } else { 1 })
    })
}

fn run(cli: Cli) -> Result<ExitCode> {
    if cli.command.is_some() && cli.serve != serve::Args::default() {
        Cli::command().error(ErrorKind::ArgumentConflict, "put --host and --port after the command").exit();
    }
    let home = Home::locate(cli.home)?;
    match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(args) => serve::run(home, args)?,
        Command::Open(args) => open::run(&home, &args)?,
        Command::Setup(args) => setup::run(&home, &args)?,
        Command::Doctor(args) => return doctor::run(&home, &args),
        Command::Mcp(remote) => mcp::run(home, remote),
        Command::Hook(args) => return Ok(hook::run(&home, &args)),
        Command::Token(args) => token::run(&home, &args)?,
        Command::Stop => stop::run(&home)?,
        Command::Backup { file } => data::backup(&home, &file)?,
        Command::Restore { file } => data::restore(&home, &file)?,
        Command::Export { folder } => data::export(&home, &folder)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "relaybay", &mut script);
            anstream::print!("{}", String::from_utf8(script)?);
        }
        Command::Demo(args) => demo::run(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}
