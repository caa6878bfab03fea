//! Other machines: copying to them, and what counts as a change in a command that ssh runs there.

use super::scripts::is_rehearsal;
use crate::domain::guard::{
    act::{Act, Effect, Reach, Rule},
    shell::{Arguments, Command, Ssh, UNKNOWN, is_one_of},
};

pub const PROGRAMS: &str = "ssh scp rsync sftp ssh-copy-id";

const ALWAYS_CHANGE: &str = "rm rmdir unlink mv cp dd ln tee touch mkdir truncate shred install patch rsync scp pkill \
    killall reboot shutdown halt poweroff chmod chown chgrp sudo doas su passwd useradd userdel usermod adduser \
    deluser umount mkfs swapoff vi vim nano logrotate";
/// They change something unless their first operand, or an option, is one of these.
#[rustfmt::skip]
const MOSTLY_CHANGE: [(&str, &str); 7] = [
    ("apt apt-get yum dnf apk pip pip3 npm yarn pnpm gem composer snap ufw certbot",
     "list ls show info search policy freeze outdated audit view status certificates --version"),
    ("crontab fdisk iptables", "-l -L -S"),
    ("unzip gzip gunzip", "-l -t -c -p"),
    ("kill", "-0 -l"),
    ("mount hostnamectl timedatectl", "-l status show"),
    ("wget", "--spider -O"),
    ("git", "status log diff show branch tag rev-parse describe remote blame grep ls-files config reflog fetch --version"),
];
/// They change something if one of these is among their arguments.
#[rustfmt::skip]
const SOMETIMES_CHANGE: [(&str, &str); 9] = [
    ("systemctl service rc-service supervisorctl pm2 launchctl caddy apachectl nginx pg_ctl pg_ctlcluster",
     "start stop restart reload enable disable kill mask unmask daemon-reload try-restart reload-or-restart reboot \
      poweroff isolate delete update flush graceful quit"),
    ("find", "-delete"),
    ("npm pnpm yarn git", "--fix -D --delete --unset set-url expire"),
    ("tmux", "kill-server kill-session kill-window"),
    ("sysctl", "-w"),
    ("fuser", "-k"),
    ("dpkg rpm", "-i -r -P -U -e --install --remove --purge"),
    ("journalctl", "--rotate --vacuum-time --vacuum-size"),
    ("curl", "-O --remote-name"),
];

pub fn connection(ssh: &Ssh) -> Vec<Act> {
    let looks = Act::new(Rule::SSH, Effect::Reads);
    vec![looks.connecting_to(ssh.hosts.iter().copied()).aimed_at(ssh.on_the_way.iter().copied())]
}

/// A host's CLI names an app or a project where ssh names a machine.
fn rule_for(command: &Command) -> Rule {
    if command.is_hosted { Rule { reach: Reach::All, ..Rule::SSH } } else { Rule::SSH }
}

/// What `command` does to the machine that it runs on, given its `own` acts.
pub fn on_host(command: &Command, own: &[Act]) -> Act {
    let ssh = rule_for(command);
    let act = match own.iter().max_by_key(|act| act.effect) {
        _ if changes_machine(command) => Act::new(ssh, Effect::Changes),
        Some(inner) if inner.rule.id == Rule::DOCKER.id => Act::new(ssh, inner.effect),
        Some(inner) => Act::new(Rule { reach: ssh.reach, ..inner.rule }, inner.effect),
        None => Act::new(ssh, Effect::Reads),
    };
    act.connecting_to(command.hosts.iter().map(String::as_str))
}

fn changes_machine(command: &Command) -> bool {
    let program = command.program.as_str();
    let says = |words| command.args.iter().any(|arg| is_one_of(arg.split('=').next().unwrap_or(arg), words));
    let args = Arguments::of(&command.args, if program == "git" { "-C -c" } else { "-e -f -o* -O" });
    let only_looks = |words| {
        args.has(words)
            || args.operands.first().is_some_and(|verb| is_one_of(verb, words))
            || args.operands.get(1) == Some(&"list")
    };
    let is_a_file = |file: &str| !is_one_of(file, "- /dev/null /dev/stdout");
    let saves = is_one_of(program, "curl wget")
        && Arguments::of(&command.args, "-o -O --output").values("-o -O --output").any(is_a_file);
    !command.writes.is_empty()
        || saves
        || is_one_of(program.split('.').next().unwrap_or(program), ALWAYS_CHANGE)
        || MOSTLY_CHANGE.iter().any(|(programs, words)| {
            is_one_of(program, programs)
                && !only_looks(words)
                && (!args.operands.is_empty() || program == "crontab" || program == "iptables")
        })
        || SOMETIMES_CHANGE.iter().any(|(programs, words)| is_one_of(program, programs) && says(words))
        || program == "npm" && args.operands.starts_with(&["audit", "fix"])
        || is_one_of(program, "sed perl yq") && args.has("-i --in-place")
        || program == "tar"
            && (args.has("-x --extract") || command.args.first().is_some_and(|it| it.starts_with('x')))
}

pub fn copying(command: &Command) -> Vec<Act> {
    let valued = match command.program.as_str() {
        "rsync" => {
            "-e --rsh -f --filter --exclude --include --exclude-from --files-from --rsync-path --chmod --port \
            --chown --timeout --bwlimit --backup-dir --log-file --max-size"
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
