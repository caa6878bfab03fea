//! Which commands a script would run, found by following it as a shell would and running nothing.

mod arguments;
mod builtins;
mod expand;
mod redirect;
mod scope;
mod syntax;
mod walk;
mod wrappers;

use std::{iter::once, rc::Rc};

use itertools::Itertools;

use self::walk::Shell;
pub use self::{
    arguments::{Arguments, is_one_of},
    wrappers::{Ssh, is_wrapper},
};

/// Stands for what only running the script would tell, such as an inherited variable's value. It is
/// no part of any name, so it also divides the values of a word that could be one of several.
pub const UNKNOWN: char = '\u{FFFC}';

/// One run of one program, with its words expanded.
#[derive(Clone, Default)]
pub struct Command {
    /// The program as it was typed.
    pub path: String,
    /// Its name alone, in lower case.
    pub program: String,
    pub args: Vec<String>,
    /// The variables that the script itself passes to it.
    pub environment: Vec<(String, String)>,
    /// What it is fed through a pipe or a redirection.
    pub input: Option<Rc<str>>,
    /// The files that its redirections read, and those that they write.
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// Where the script has gone with `cd`; empty if nowhere.
    pub folder: String,
    /// The words of a program that runs this one, such as `aws-vault exec live`.
    pub around: Vec<String>,
    /// The machines that it runs on or behind, if ssh takes it there.
    pub hosts: Vec<String>,
    /// Those are an app or a project, as a host's own CLI names them.
    pub is_hosted: bool,
}

#[derive(Default)]
pub struct Reading {
    pub commands: Vec<Command>,
    /// Each script that could not be followed to its end.
    pub unread: Vec<String>,
}

/// `known` are the inherited variables whose values matter.
pub fn read(script: &str, known: &[(&str, &str)]) -> Reading {
    let mut shell = Shell::new(known);
    shell.script(script, &Command::default());
    shell.reading
}

impl Command {
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.iter().rfind(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }

    /// Its words, and below them its input.
    pub fn line(&self) -> String {
        let words = once(&self.program).chain(&self.args).join(" ");
        once(words.as_str()).chain(self.input.as_deref()).join("\n")
    }
}

/// `kubectl` for `/usr/bin/kubectl`, and `vercel` for `vercel@latest`.
pub fn program_of(path: &str) -> String {
    let file = path.rsplit('/').next().unwrap_or_default();
    file.trim_end_matches("@latest").trim_end_matches(".exe").to_lowercase()
}

/// One word for an unknown text that was made from `source`, and so may hold the names in it.
fn made_from(source: &str) -> String {
    let kept = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { UNKNOWN };
    once(UNKNOWN).chain(source.chars().map(kept)).chain([UNKNOWN]).collect()
}
