//! Other machines: copying to them, and what counts as a change in a command that ssh runs there.

use super::scripts::is_rehearsal;
use crate::domain::guard::{
    act::{Act, Effect, Reach, Rule},
    shell::{Arguments, Command, Ssh, UNKNOWN, is_one_of},
};

pub const PROGRAMS: &str = "ssh scp rsync sftp ssh-copy-id";

const ALWAYS_CHANGE: &str = "rm rmdir mv cp dd ln tee touch mkdir truncate shred install patch unzip rsync scp kill \
    pkill killall reboot shutdown halt poweroff chmod chown chgrp sudo doas su passwd useradd userdel usermod \
    adduser deluser umount mkfs fdisk swapoff vi vim nano logrotate";
/// They change something unless one of these words is among their arguments.
const MOSTLY_CHANGE: (&str, &str) = (
    "apt apt-get yum dnf apk pip pip3 npm yarn pnpm gem composer snap crontab iptables ufw certbot",
    "list ls show info search policy freeze outdated view status certificates -l -L -S -v --version",
);
/// They change something if one of these is.
#[rustfmt::skip]
const SOMETIMES_CHANGE: [(&str, &str); 8] = [
    ("systemctl service rc-service supervisorctl pm2 launchctl caddy apachectl nginx",
     "start stop restart reload enable disable kill mask unmask daemon-reload try-restart reload-or-restart reboot \
      poweroff isolate delete update flush graceful quit"),
    ("git", "pull checkout switch reset clean merge rebase stash restore commit clone apply revert"),
    ("docker-compose", "up down"),
    ("find", "-delete"),
    ("sysctl", "-w"),
    ("dpkg rpm", "-i -r -P -U -e --install --remove --purge"),
    ("journalctl", "--rotate --vacuum-time --vacuum-size"),
    ("curl wget", "-O --remote-name"),
];

pub fn connection(ssh: &Ssh) -> Vec<Act> {
    let looks = Act::new(Rule::SSH, Effect::Reads);
    vec![looks.connecting_to(ssh.hosts.iter().copied()).aimed_at(ssh.on_the_way.iter().copied())]
}

/// What `command` does to the machine that it runs on, given its `own` acts.
pub fn on_host(command: &Command, own: &[Act]) -> Act {
    let worst = own.iter().max_by_key(|act| act.effect).filter(|act| act.effect > Effect::Reads);
    let act = match worst {
        _ if changes_machine(command) => Act::new(Rule::SSH, Effect::Changes),
        Some(inner) if inner.rule.id != Rule::DOCKER.id => {
            Act::new(Rule { reach: Reach::Machines, ..inner.rule }, inner.effect)
        }
        inner => Act::new(Rule::SSH, inner.map_or(Effect::Reads, |inner| inner.effect)),
    };
    act.connecting_to(command.hosts.iter().map(String::as_str))
}

fn changes_machine(command: &Command) -> bool {
    let program = command.program.as_str();
    let says = |words| command.args.iter().any(|arg| is_one_of(arg.split('=').next().unwrap_or(arg), words));
    let args = Arguments::of(&command.args, "-e -f");
    !command.writes.is_empty()
        || is_one_of(program, ALWAYS_CHANGE)
        || is_one_of(program, MOSTLY_CHANGE.0) && !says(MOSTLY_CHANGE.1)
        || SOMETIMES_CHANGE.iter().any(|(programs, words)| is_one_of(program, programs) && says(words))
        || is_one_of(program, "sed perl") && args.has("-i --in-place")
        || program == "tar"
            && (args.has("-x --extract") || command.args.first().is_some_and(|it| it.starts_with('x')))
}

pub fn copying(command: &Command) -> Vec<Act> {
    let valued = match command.program.as_str() {
        "rsync" => {
            "-e --rsh -f --filter --exclude --include --exclude-from --files-from --rsync-path --chmod --port"
        }
        _ => "-b -c -F -i -J -l -o -P -S",
    };
    let args = Arguments::of(&command.args, valued);
    let Some((last, sources)) = args.operands.split_last() else { return Vec::new() };
    let is_remote = |path: &&str| path.split('/').next().is_some_and(|start| start.contains([':', UNKNOWN]));
    let on = |rule, changes, paths: &[&str]| {
        Act::new(rule, Effect::changes_if(changes)).connecting_to(paths.iter().copied().filter(is_remote))
    };
    let is_real =
        !(command.program == "rsync" && (is_rehearsal(&command.args) || args.has("-n --list-only")));
    match command.program.as_str() {
        "sftp" => vec![Act::new(Rule::SFTP, Effect::Changes).connecting_to(args.operands.first().copied())],
        "ssh-copy-id" => vec![Act::new(Rule::SCP, Effect::Changes).connecting_to([*last])],
        _ => vec![
            on(Rule::SCP, is_real && !sources.is_empty(), &[last]),
            on(Rule::SCP, is_real && args.has("--remove-source-files"), sources),
        ],
    }
}
