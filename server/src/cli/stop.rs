//! `relaybay stop`.

use std::{
    thread,
    time::{Duration, Instant},
};

use anstream::println;
use anyhow::{Context, Result, ensure};
use rustix::process::{Signal, kill_process};

use crate::home::Home;

const PATIENCE: Duration = Duration::from_secs(10);

pub fn run(home: &Home) -> Result<()> {
    let Some(pid) = home.server_pid()? else {
        println!("No server is running.");
        return Ok(());
    };
    kill_process(pid, Signal::TERM).context("cannot signal the server")?;
    let asked = Instant::now();
    while home.server_pid()? == Some(pid) {
        ensure!(asked.elapsed() < PATIENCE, "the server (process {pid}) has not stopped. See its log");
        thread::sleep(Duration::from_millis(2));
    }
    println!("Stopped.");
    Ok(())
}
