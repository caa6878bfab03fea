//! A client's process. Its start time tells it from a later one with the same id.

use std::{fmt, fs, io, process::Command};

use rustix::process::{Pid, Signal, kill_process_group};
use sysinfo::{ProcessRefreshKind, RefreshKind, System, UpdateKind};
use waitpid_any::WaitHandle;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Process {
    pid: i32,
    started: String,
}

impl fmt::Display for Process {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.pid, self.started)
    }
}

impl Process {
    pub fn parse(text: &str) -> Option<Self> {
        let (pid, started) = text.split_once('@')?;
        Some(Self { pid: pid.parse().ok().filter(|pid| *pid > 0)?, started: started.into() })
    }

    /// The process that has this id now, and its program's name.
    pub fn find(pid: i32) -> Option<(Self, String)> {
        let (started, name) = if cfg!(target_os = "linux") { from_proc(pid) } else { from_ps(pid) }?;
        Some((Self { pid, started }, name))
    }

    pub fn parent() -> Option<(Self, String)> {
        Self::find(rustix::process::getppid()?.as_raw_pid())
    }

    pub fn is_running(&self) -> bool {
        Self::find(self.pid).is_some_and(|(found, _)| found == *self)
    }

    /// Ends the process group that it leads, if it is still the same process.
    pub fn kill_group(&self) {
        if let Some(group) = Pid::from_raw(self.pid).filter(|_| self.is_running()) {
            _ = kill_process_group(group, Signal::KILL);
        }
    }

    /// Blocks until it is gone.
    pub fn wait(&self) -> io::Result<()> {
        // Opened first, so that the id cannot pass to another process after the check.
        let handle = WaitHandle::open(self.pid);
        if self.is_running() { handle?.wait() } else { Ok(()) }
    }
}

/// Ends every other process whose environment holds this `NAME=value`.
pub fn kill_all_with(variable: &str) {
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    let system = System::new_with_specifics(RefreshKind::nothing().with_processes(wanted));
    for (pid, process) in system.iter().flat_map(System::processes) {
        if pid.as_u32() != std::process::id() && process.environ().iter().any(|it| it == variable) {
            process.kill();
        }
    }
}

/// The start is in ticks since boot, which no change of the clock moves. See proc_pid_stat(5).
fn from_proc(pid: i32) -> Option<(String, String)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let (name, fields) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    Some((format!("{}+{}", boot.get(..8)?, fields.split(' ').nth(19)?), name.into()))
}

fn from_ps(pid: i32) -> Option<(String, String)> {
    let mut ps = Command::new("/bin/ps");
    let output = ps
        .args(["-o", "lstart=,comm=", "-p", &pid.to_string()])
        .envs([("LC_ALL", "C"), ("TZ", "UTC")])
        .output();
    let line = String::from_utf8(output.ok()?.stdout).ok()?;
    let (started, path) = line.split_at_checked("Sat Jan  2 13:34:23 2027".len())?;
    Some((started.into(), path.trim().rsplit('/').next()?.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sources_name_a_process_until_it_is_gone() {
        let mut child = Command::new("sleep").arg("60").spawn().unwrap();
        let pid = child.id().cast_signed();
        let (process, name) = Process::find(pid).unwrap();
        assert_eq!([name, from_ps(pid).unwrap().1], ["sleep", "sleep"]);
        assert!(Process::parse(&process.to_string()).unwrap().is_running());
        assert!(!Process { pid, started: "earlier".into() }.is_running());

        child.kill().unwrap();
        child.wait().unwrap();
        assert!(!process.is_running() && from_ps(pid).is_none());
    }
}
