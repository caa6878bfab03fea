//! `relaybay token`.

use anstream::println;
use anyhow::Result;
use shared::Role;

use crate::home::Home;

#[derive(clap::Args)]
pub struct Args {
    /// The owner's token instead. Never give it to an agent
    #[arg(long)]
    owner: bool,
    /// Replace the token first. The old one stops working at once
    #[arg(long)]
    rotate: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let role = if args.owner { Role::Owner } else { Role::Agent };
    if args.rotate {
        home.rotate_token(role)?;
    }
    println!("{}", home.token(role)?);
    Ok(())
}
