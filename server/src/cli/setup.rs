//! `relaybay setup`.

use anstream::println;
use anyhow::{Result, ensure};
use itertools::Itertools;
use shared::{Client, Integration};

use crate::{
    agents::setup::{self, Edit, Registration},
    client::Remote,
    home::Home,
};

#[derive(clap::Args)]
pub struct Args {
    /// Write the changes, after backing up each file
    #[arg(long)]
    apply: bool,
    /// Take relaybay out of the clients' settings, after backing up each file
    #[arg(long, conflicts_with = "waking")]
    remove: bool,
    /// Wake idle sessions when you comment, if the client's version supports it
    #[arg(long, group = "waking")]
    wake: bool,
    /// Wake them whatever the client's version
    #[arg(long, conflicts_with_all = ["no_wake", "remove"])]
    force_wake: bool,
    /// Do not wake them: they get comments with their next prompt
    #[arg(long, group = "waking")]
    no_wake: bool,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let found = Client::ALL.iter().map(|client| setup::inspect(*client)).filter(|it| it.found).collect_vec();
    ensure!(
        !found.is_empty(),
        "found neither Claude Code nor Codex. Install one, or set CLAUDE_CONFIG_DIR or CODEX_HOME"
    );

    // Every file is read before any is written, so that one bad file changes nothing.
    let (mut edits, mut notes) = (Vec::new(), Vec::new());
    for integration in &found {
        let client = integration.client;
        let wanted = if args.remove {
            None
        } else {
            Some(Registration::new(home, &args.remote, wakes(args, integration)?)?)
        };
        let of_client = setup::edits(client, wanted.as_ref())?;
        if wanted.as_ref().is_some_and(|wanted| !wanted.wake) && !args.no_wake {
            notes.push(format!(
                "{}: idle sessions are not woken. `--wake` turns that on where the version allows.",
                client.label()
            ));
        }
        if client == Client::Codex && !args.remove && !of_client.is_empty() {
            notes.push("Codex asks once whether to trust new hooks. Start `codex` and accept; until then it skips them.".into());
        }
        notes.extend(
            integration
                .error
                .iter()
                .filter(|_| !args.remove)
                .map(|error| format!("{}: {error}.", client.label())),
        );
        edits.extend(of_client);
    }

    edits.iter().for_each(|edit| println!("{}", edit.diff()));
    if edits.is_empty() {
        println!("Nothing to change for {}.", found.iter().map(|it| it.client.label()).join(" and "));
    } else if args.apply || args.remove {
        edits.iter().try_for_each(apply)?;
        println!("Restart running sessions, so that they load the change.");
    } else {
        println!("Nothing was written. Run this again with --apply to make these changes.");
    }
    notes.iter().for_each(|note| println!("{note}"));
    Ok(())
}

fn apply(edit: &Edit) -> Result<()> {
    let backup = edit.apply()?.map(|backup| format!(" (backup: {})", backup.display()));
    println!("Changed {}{}", edit.path.display(), backup.unwrap_or_default());
    Ok(())
}

/// With no flag, an earlier setup's choice stands.
fn wakes(args: &Args, integration: &Integration) -> Result<bool> {
    if args.force_wake || args.no_wake {
        return Ok(args.force_wake);
    }
    if integration.hooks && (integration.wakes || !args.wake) {
        return Ok(integration.wakes);
    }
    let supported = setup::supports_waking(integration.client);
    ensure!(
        supported || !args.wake || integration.client == Client::Codex,
        "waking needs Claude Code 2.1.309 or later: an older one would hang at the end of each turn. \
         Upgrade it, or add --force-wake if you know that yours is new enough",
    );
    Ok(supported)
}
