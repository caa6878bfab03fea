//! What each command does, by what is known of its program.

mod clis;
mod cloud;
mod databases;
mod git;
pub mod kubeconfig;
mod remote;
mod scripts;
pub mod statements;
mod web;

use std::collections::HashMap;

use self::kubeconfig::Kubeconfig;
use super::{
    act::{Act, Effect, Rule},
    shell::{self, Command, Reading, Ssh, is_one_of},
};

/// To these, a stand's name is only text, or a local file's name.
const INERT: &str = ": true false echo printf test [ cd pushd popd pwd read mapfile readarray set shift alias type \
    which whereis man sleep wait exit return date seq yes grep egrep fgrep rg ag ack cat bat head tail less more sed \
    awk gawk jq yq sort uniq cut tr wc tee diff cmp comm paste column fold nl rev tac envsubst base64 md5sum shasum \
    sha256sum xxd od strings ls tree find fd stat file du df basename dirname realpath readlink mkdir rmdir touch cp \
    mv rm ln chmod chown tar zip unzip gzip gunzip zcat patch apply_patch vi vim nvim nano code pbcopy xclip say \
    notify-send logger history ssh-keygen ssh-add prettier eslint yamllint shellcheck shfmt ruff black gsed sd zgrep claude codex relaybay";

/// Whether the program can change a stand, and the guard knows how.
pub fn is_known(program: &str) -> bool {
    clis::find(program).is_some()
        || databases::find(program).is_some()
        || [cloud::PROGRAMS, web::PROGRAMS, remote::PROGRAMS, "git relaybay"]
            .iter()
            .any(|names| is_one_of(program, names))
}

pub fn is_database_client(program: &str) -> bool {
    databases::find(program).is_some()
}

pub fn is_inert(program: &str) -> bool {
    is_one_of(program, INERT) || shell::is_wrapper(program)
}

/// From which of its arguments on the command may hold another one.
pub fn carries_from(command: &Command) -> Option<usize> {
    let after = |words| command.args.iter().position(|arg| is_one_of(arg, words)).map(|at| at + 1);
    match command.program.as_str() {
        "docker" | "podman" | "docker-compose" | "railway" | "heroku" => after("run exec"),
        program if clis::find(program).is_some() || is_one_of(program, cloud::PROGRAMS) => after("--"),
        program => (!is_known(program) && !is_inert(program)).then_some(0),
    }
}

/// What earlier commands of the script have set up for later ones.
#[derive(Default)]
struct Memory {
    repositories: git::Repositories,
    planned: HashMap<String, Vec<String>>,
}

pub fn acts(reading: &Reading, mut kubeconfig: Kubeconfig) -> Vec<Act> {
    let mut memory = Memory::default();
    let mut acts = Vec::new();
    for command in &reading.commands {
        let mut own = own_acts(command, &mut memory);
        kubeconfig.follow(command);
        for act in own.iter_mut().filter(|act| act.aims.is_empty() && act.effect > Effect::Reads) {
            act.aims.extend(kubeconfig.context_of(command));
        }
        if !command.hosts.is_empty() {
            own.push(remote::on_host(command, &own));
        }
        acts.extend(own.into_iter().map(|act| Act { line: command.line(), ..act }));
    }
    if !reading.unread.is_empty() {
        acts.iter_mut().for_each(|act| act.effect = act.effect.max(Effect::Unclear));
    }
    acts.extend(reading.unread.iter().map(|script| unreadable(script)));
    acts
}

pub fn unreadable(text: &str) -> Act {
    Act { line: text.into(), ..Act::new(Rule::UNREADABLE, Effect::Unclear).mentioning([text]) }
}

fn own_acts(command: &Command, memory: &mut Memory) -> Vec<Act> {
    let program = command.program.as_str();
    if is_inert(program) {
        Vec::new()
    } else if let Some(ssh) = Ssh::of(command).filter(|_| program != "ansible") {
        remote::connection(&ssh)
    } else if let Some(cli) = clis::find(program) {
        vec![cli.act(command, &mut memory.planned)]
    } else if is_one_of(program, cloud::PROGRAMS) {
        cloud::act(command)
    } else if let Some(client) = databases::find(program) {
        vec![client.act(command)]
    } else if is_one_of(program, web::PROGRAMS) {
        vec![web::act(command)]
    } else if is_one_of(program, remote::PROGRAMS) {
        remote::copying(command)
    } else if is_one_of(program, "git gh") {
        memory.repositories.act(command).into_iter().collect()
    } else {
        vec![scripts::act(command)]
    }
}
