//! `relaybay open`.

use std::time::Duration;

use anstream::println;
use anyhow::{Context, Result};
use shared::{Role, SignInCode};

use crate::{
    client::{self, Endpoint},
    home::Home,
};

#[derive(clap::Args)]
pub struct Args {
    /// Print the sign-in link instead of opening it
    #[arg(long)]
    print: bool,
    /// Where the browser reaches the server, if through a proxy or a tunnel on another port
    #[arg(long, value_name = "URL", value_parser = web_address)]
    at: Option<String>,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let url = client::ensure_running(home, Duration::from_secs(30))?;
    let owner = Endpoint::new(url.clone(), &home.token(Role::Owner)?);
    let url = args.at.clone().unwrap_or(url);
    let link = sign_in_link(&url, &owner.call("POST", "/api/v1/sign-in/codes")?);
    if args.print {
        println!("{link}");
    } else {
        open::that_detached(link)
            .context("cannot open a browser. `relaybay open --print` prints the link")?;
        println!("Opening {url}. If no browser appears, `relaybay open --print` prints the link.");
    }
    Ok(())
}

fn web_address(text: &str) -> Result<String> {
    let origin = url::Url::parse(text).map(|url| url.origin()).ok().filter(url::Origin::is_tuple);
    Ok(origin.context("give the whole address, such as https://board.example.com")?.ascii_serialization())
}

/// The code is in the fragment, which browsers send to no server.
pub fn sign_in_link(url: &str, code: &SignInCode) -> String {
    format!("{url}/#code={}", code.code)
}
