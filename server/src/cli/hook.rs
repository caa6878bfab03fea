//! `relaybay hook`. Whatever goes wrong, it exits 0 and shows no error: the client would show one at
//! every event, and the next event puts the status right. Only the guard does without the server.

use std::{
    env,
    io::{self, Read},
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Map, Value};
use shared::Client;

use crate::{
    agents::process::Process,
    client::{self, Remote},
    domain::{comments::LONGEST_WAIT, guard, sessions::Terminal},
    home::{Home, random_bytes},
    hooks::{HookEvent, guarded},
};

/// The agent waits for this command twice in every tool call.
const PATIENCE: Duration = Duration::from_millis(300);
/// Only a session's start may start a server.
const START_PATIENCE: Duration = Duration::from_secs(2);
/// What makes Claude Code wake the session, with this command's stderr.
const WAKE: u8 = 2;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value = "claude-code", value_parser = client_parser())]
    client: Client,
    /// Wait for the owner's comments, and wake the idle session with them (Claude Code)
    #[arg(long)]
    wait: bool,
    /// Never wake this session with `codex queue` (Codex)
    #[arg(long)]
    no_wake: bool,
    #[command(flatten)]
    remote: Remote,
}

fn client_parser() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::ALL.iter().map(|client| client.as_str()))
        .try_map(|name| Client::parse(&name).ok_or("unknown"))
}

pub fn run(home: &Home, args: &Args) -> ExitCode {
    let mut event = Vec::new();
    let done = io::stdin()
        .read_to_end(&mut event)
        .map_err(Into::into)
        .and_then(|_| if args.wait { wait(home, args, &event) } else { forward(home, args, &event) });
    done.unwrap_or(ExitCode::SUCCESS)
}

fn forward(home: &Home, args: &Args, bytes: &[u8]) -> Result<ExitCode> {
    let event: HookEvent = serde_json::from_slice(bytes)?;
    let terminal = terminal(args, &event.hook_event_name);
    let answer = send(home, args, &terminal, bytes, &event.hook_event_name).unwrap_or_else(|_| {
        let (origin, call) = event.guarded_call(args.client, &terminal)?;
        guarded::answer(&guard::offline::judge(home, &origin, &call), None)
    });
    answer.into_iter().for_each(|answer| println!("{answer}"));
    Ok(ExitCode::SUCCESS)
}

fn send(home: &Home, args: &Args, terminal: &Terminal, event: &[u8], name: &str) -> Result<Option<Value>> {
    let (starts, patience) = match name {
        "SessionStart" => (true, START_PATIENCE),
        "PermissionRequest" => (false, LONGEST_WAIT),
        _ => (false, PATIENCE),
    };
    let deadline = Instant::now() + patience;
    let endpoint = args.remote.endpoint(home, starts.then_some(START_PATIENCE))?;
    if patience == LONGEST_WAIT {
        // A server that does not answer at all must not hold the agent.
        endpoint.call::<Value>("GET", "/healthz")?;
    }
    let path = format!("/hooks/{}?{}", args.client, serde_urlencoded::to_string(terminal)?);
    let http = client::agent(Some(deadline.saturating_duration_since(Instant::now()).max(PATIENCE)));
    let mut response = endpoint.post(&http, &path).send(event)?;
    match response.status().as_u16() {
        200 => Ok(Some(response.body_mut().read_json::<Map<String, Value>>()?.into())),
        204 => Ok(None),
        status => bail!("the server answered {status}"),
    }
}

/// Once it has reached the server, it keeps waiting across that server's restarts.
fn wait(home: &Home, args: &Args, event: &[u8]) -> Result<ExitCode> {
    let terminal = terminal(args, "Stop");
    // `claude -p` would not exit until this command does.
    if terminal.unattended {
        return Ok(ExitCode::SUCCESS);
    }
    let client = terminal.process.as_deref().and_then(Process::parse);
    let (http, deadline) = (client::agent(Some(LONGEST_WAIT)), Instant::now() + LONGEST_WAIT);
    // At a session's start, the other hook may still be starting the server.
    let starts = serde_json::from_slice::<HookEvent>(event)?.hook_event_name == "SessionStart";
    args.remote.endpoint(home, starts.then_some(START_PATIENCE))?.call::<Value>("GET", "/healthz")?;

    while Instant::now() < deadline
        && client.as_ref().is_none_or(Process::is_running)
        && home_remains(home, args)
    {
        let answer = args
            .remote
            .endpoint(home, None)
            .and_then(|it| Ok(it.post(&http, "/hooks/claude-code/wait").send(event)?));
        match answer {
            Ok(mut response) if response.status() == 200 => {
                eprintln!(
                    "{}",
                    response.body_mut().read_json::<Value>()?["wake"].as_str().unwrap_or_default()
                );
                return Ok(WAKE.into());
            }
            Ok(response) if !response.status().is_server_error() => break,
            _ => thread::sleep(Duration::from_millis(500)),
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn home_remains(home: &Home, args: &Args) -> bool {
    args.remote.url.is_some() || home.path().exists()
}

fn terminal(args: &Args, event: &str) -> Terminal {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let mut terminal =
        Terminal { remote: args.remote.url.is_some(), no_wake: args.no_wake, ..Terminal::default() };
    if event.contains("ToolUse") {
        let kubeconfig = guard::own_kubeconfig().filter(|_| !terminal.remote);
        return Terminal { attempt: Some(hex::encode(random_bytes::<8>())), kubeconfig, ..terminal };
    }
    match args.client {
        Client::ClaudeCode => {
            // A process that cannot be seen from here still tells one session from another.
            let process = |pid: String| {
                pid.parse().ok().and_then(Process::find).map_or(pid, |(found, _)| found.to_string())
            };
            terminal.process = variable("CLAUDE_PID").map(process);
            terminal.tmux_pane = variable("TMUX_PANE");
            terminal.desktop_id = variable("CLAUDE_CODE_HOST_SESSION_ID");
            terminal.unattended = variable("CLAUDE_CODE_SESSION_ATTENDED").as_deref() == Some("0");
        }
        // Codex may have inherited Claude's variables, and its daemon has the pane of whichever
        // terminal started it. If its process goes, though, so do its sessions.
        Client::Codex => {
            terminal.process =
                Process::parent().filter(|(_, name)| name == "codex").map(|(process, _)| process.to_string());
        }
    }
    terminal
}
