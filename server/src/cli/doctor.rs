//! `relaybay doctor`.

use std::{os::unix::fs::PermissionsExt, process::ExitCode};

use anstream::println;
use anyhow::{Result, anyhow, ensure};
use serde::Serialize;
use serde_json::{Value, json};
use shared::{Client, Integration, Role};

use crate::{
    VERSION,
    agents::setup,
    client::{Endpoint, Remote},
    home::Home,
    settings::Settings,
};

const SET_UP: &str = "Run `relaybay setup --apply`, then restart your sessions.";

#[derive(clap::Args)]
pub struct Args {
    /// Print the checks as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pass,
    Warn,
    Fail,
}

#[derive(Serialize)]
struct Check {
    name: String,
    status: Status,
    message: String,
    remedy: Option<String>,
}

#[derive(Default)]
struct Report(Vec<Check>);

impl Report {
    /// `finding` says what is so, or what is wrong; in that case the check gets `status` and `remedy`.
    fn check(&mut self, name: &str, finding: Result<String>, status: Status, remedy: &str) {
        let (status, message, remedy) = match finding {
            Ok(message) => (Status::Pass, message, None),
            Err(error) => (status, format!("{error:#}"), Some(remedy.into())),
        };
        self.0.push(Check { name: name.into(), status, message, remedy });
    }
}

/// Changes nothing, and starts no server.
pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let mut report = Report::default();
    report.check(
        "home",
        check_home(home),
        Status::Fail,
        "`relaybay open` makes the folder and closes it to other users.",
    );
    let settings = Settings::load(&home.config()).map(|_| "valid".into());
    report.check("settings", settings, Status::Fail, "Correct or remove that setting.");
    let is_remote = Client::ALL.iter().any(|client| setup::inspect(*client).url.is_some());
    let heard = if is_remote { None } else { check_server(&mut report, home)? };
    for &client in Client::ALL {
        check_client(&mut report, home, client, heard.as_deref());
    }

    let worst = report.0.iter().map(|check| check.status).max();
    if args.json {
        println!("{:#}", json!({ "status": worst, "version": VERSION, "checks": report.0 }));
    } else {
        for Check { name, status, message, remedy } in &report.0 {
            println!("{}  {name}: {message}", json!(status).as_str().unwrap_or_default());
            remedy.iter().for_each(|remedy| println!("      {remedy}"));
        }
    }
    Ok(if worst == Some(Status::Fail) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn check_home(home: &Home) -> Result<String> {
    let path = home.path().display();
    let mode = home.path().metadata().map_err(|error| anyhow!("{path}: {error}"))?.permissions().mode();
    ensure!(mode & 0o077 == 0, "other users can get into {path}");
    Ok(path.to_string())
}

/// Returns what the server has heard from each client, if it answers.
fn check_server(report: &mut Report, home: &Home) -> Result<Option<Vec<Integration>>> {
    let start = "`relaybay open` starts it, and so does the next session that is set up.";
    let Some(url) = home.server_url()? else {
        report.check("server", Err(anyhow!("not running")), Status::Fail, start);
        return Ok(None);
    };
    let as_role = |role| home.token(role).map(|token| Endpoint::new(url.clone(), &token));
    let restart = "Run `relaybay stop`, then `relaybay open`.";
    let version = Endpoint::new(url.clone(), "")
        .call::<Value>("GET", "/healthz")
        .map(|health| health["version"].clone());
    let matches = version.as_ref().ok().map(|theirs| match theirs == VERSION {
        true => Ok(VERSION.to_owned()),
        false => Err(anyhow!("the server is {theirs} and this binary is {VERSION}")),
    });
    report.check("server", version.map(|_| format!("running at {url}")), Status::Fail, restart);
    let Some(matches) = matches else { return Ok(None) };
    report.check("version", matches, Status::Fail, restart);

    let accepted = as_role(Role::Agent)
        .and_then(|agent| agent.call::<Value>("GET", "/api/v1/rules"))
        .map(|_| "accepted".into());
    report.check("token", accepted, Status::Fail, "Run `relaybay token --rotate`.");
    Ok(as_role(Role::Owner).and_then(|owner| owner.call("GET", "/api/v1/integrations")).ok())
}

fn check_client(report: &mut Report, home: &Home, client: Client, heard: Option<&[Integration]>) {
    let installed = setup::inspect(client);
    let name = format!("{client} registration");
    if !installed.found {
        return report.check(&name, Ok("the client is not installed".into()), Status::Pass, "");
    }
    if let Some(error) = installed.error {
        return report.check(&name, Err(anyhow!(error)), Status::Fail, "Correct that file.");
    }
    if let Some(leftover) = setup::leftover(client) {
        report.check(
            &format!("{client} relayos"),
            Err(anyhow!(leftover)),
            Status::Warn,
            "relaybay keeps its history and its config.",
        );
    }
    if let Some(url) = installed.url {
        let answers = Endpoint::new(url.clone(), "")
            .call::<Value>("GET", "/healthz")
            .map(|_| format!("set up for {url}"));
        return report.check(
            &name,
            answers,
            Status::Fail,
            "Check the tunnel or proxy, and that the server runs there.",
        );
    }
    let registered = installed.hooks && installed.mcp;
    let current = || {
        let wanted =
            setup::Registration::new(home, &Remote { url: None, token_file: None }, installed.wakes)?;
        let outdated = setup::edits(client, Some(&wanted))?;
        ensure!(installed.hooks, "its settings lack relaybay's hooks");
        ensure!(installed.mcp, "its settings lack relaybay's MCP server");
        match outdated.first() {
            Some(edit) => Err(anyhow!(
                "{} is not as setup would write it for this binary and home",
                edit.path.display()
            )),
            None => {
                Ok(format!("hooks and MCP server, waking {}", if installed.wakes { "on" } else { "off" }))
            }
        }
    };
    report.check(&name, current(), if registered { Status::Warn } else { Status::Fail }, SET_UP);

    if let Some(heard) = heard.into_iter().flatten().find(|it| it.client == client) {
        let remedy = match client {
            Client::Codex if registered => "Start `codex`, trust the hooks when it asks, and send a prompt.",
            Client::ClaudeCode if registered => "Start a new session: running ones keep their old hooks.",
            _ => SET_UP,
        };
        let last = heard
            .last_hook
            .as_ref()
            .map(|at| format!("last seen {at}"))
            .ok_or_else(|| anyhow!("none seen yet"));
        report.check(&format!("{client} hooks"), last, Status::Warn, remedy);
    }
}
