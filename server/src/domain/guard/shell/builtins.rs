//! Running one command: what it does to the shell itself, and what it prints.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::{
    Arguments, Command, UNKNOWN,
    expand::interpret_escapes,
    is_one_of, made_from, program_of,
    walk::{Output, Shell},
};
use crate::domain::guard::programs;

/// The variable in which the working folder is kept, so that a subshell's `cd` is undone.
const FOLDER: &str = ".";
/// Their output is taken to be their input.
const FILTERS: &str = "sort uniq grep egrep head tail tr sed envsubst tac pv cut";

impl Shell {
    /// The program's name is still the first of `command.args`.
    pub fn run_words(&mut self, mut command: Command) -> Output {
        command.path = if command.args.is_empty() { ":".into() } else { command.args.remove(0) };
        command.program = program_of(&command.path);
        command.folder = self.scope.get(FOLDER).unwrap_or_default().concat();
        if programs::is_database_client(&command.program) {
            self.inline_file(&mut command);
        }
        let variables = command.environment.iter().map(|(_, value)| value);
        let words = command.args.iter().chain(&command.around).chain(variables);
        if !words.map(String::len).chain(command.input.as_ref().map(|it| it.len())).all(|it| self.afford(it))
        {
            return Output::new();
        }
        self.nested(|shell| {
            let output = shell.call(&command).or_else(|| shell.unwrap(&command));
            let output = output.or_else(|| shell.builtin(&command));
            let output = output.unwrap_or_else(|| made_from(&command.args.join(" ")));
            shell.reading.commands.push(command);
            output
        })
    }

    /// From where the script began, with `.` and `..` worked out as far as that goes.
    pub fn path(&self, path: &str) -> String {
        let mut plain = PathBuf::new();
        for part in Path::new(&self.scope.get(FOLDER).unwrap_or_default().concat()).join(path).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
                part => plain.push(part),
            }
        }
        plain.to_string_lossy().into()
    }

    /// A file of statements that the script wrote is as good as piped in.
    fn inline_file(&mut self, command: &mut Command) -> Option<()> {
        let at = command.args.iter().position(|arg| is_one_of(arg, "-f --file"))? + 1;
        command.input = Some(self.file(command.args.get(at)?)?.into());
        command.args[at] = "-".into();
        Some(())
    }

    /// Runs `script` as a function's body or a file is run, with `args` as `$1` and on.
    pub fn with_arguments(&mut self, script: &str, args: &[String], outer: &Command) -> Output {
        let before = self.scope.get("@").map(<[String]>::to_vec);
        self.scope.set("@", args.to_vec());
        let output = self.script(script, outer);
        self.scope.set("@", before.unwrap_or_else(|| vec![UNKNOWN.into()]));
        output
    }

    /// A function, an alias, or a file that the script wrote.
    fn call(&mut self, command: &Command) -> Option<Output> {
        let (name, outer) = (&command.path, command.inherited());
        // It is out of reach while it runs, so that one which wraps the program of its name ends.
        if let Some(body) = self.functions.remove(name) {
            let output = self.with_arguments(&body, &command.args, &outer);
            self.functions.insert(name.clone(), body);
            return Some(output);
        }
        let script = self.file(name).filter(|_| name.contains('/'))?;
        Some(self.in_subshell(|shell| shell.with_arguments(&script, &command.args, &outer)))
    }

    fn builtin(&mut self, command: &Command) -> Option<Output> {
        let input = || command.input.as_deref().map(String::from);
        let operands = || Arguments::of(&command.args, "").operands;
        match command.program.as_str() {
            "echo" => {
                let (options, words) = Arguments::leading(&command.args, "");
                let line = words.join(" ") + "\n";
                return Some(if options.has("-e") { interpret_escapes(&line) } else { line });
            }
            "printf" if command.args.first().is_some_and(|flag| flag == "-v") => {
                let [_, name, format, args @ ..] = command.args.as_slice() else { return None };
                let text = self.printf(format, args);
                self.scope.set(name, vec![text]);
            }
            "printf" => return command.args.split_first().map(|(format, args)| self.printf(format, args)),
            "cat" if operands().is_empty() => return input(),
            "cat" => return operands().into_iter().map(|path| self.file(path)).collect(),
            "tee" => {
                let (text, appends) = (input()?, Arguments::of(&command.args, "").has("-a"));
                operands().into_iter().for_each(|path| self.write_file(path, &text, appends));
                return Some(text);
            }
            filter if is_one_of(filter, FILTERS) => {
                let text = input()?;
                return Some(if text.contains(UNKNOWN) {
                    text + &made_from(&command.args.join(" "))
                } else {
                    text
                });
            }
            "cd" | "pushd" => {
                let home = self.scope.get("HOME").unwrap_or_default().concat();
                let folder = self.path(operands().first().copied().unwrap_or(&home));
                self.afford(folder.len());
                self.scope.set(FOLDER, vec![folder]);
            }
            // A loop reads each line in turn, so the variable could be any of them.
            "read" | "mapfile" | "readarray" => {
                let any = input()?.split_whitespace().join(&UNKNOWN.to_string());
                for name in Arguments::of(&command.args, "-p -d -n -t -u").operands {
                    self.scope.set(name, vec![any.clone()]);
                    self.afford(any.len()).then_some(())?;
                }
            }
            "set" => {
                let dashes = command.args.iter().position(|arg| arg == "--")?;
                self.scope.set("@", command.args[dashes + 1..].to_vec());
            }
            "shift" => self.scope.set("@", self.scope.get("@")?.iter().skip(1).cloned().collect()),
            "alias" => {
                let aliases = command.args.iter().filter_map(|arg| arg.split_once('='));
                self.functions
                    .extend(aliases.map(|(name, text)| (name.into(), format!("{text} \"$@\"").into())));
            }
            ":" | "true" | "false" => {}
            _ => return None,
        }
        Some(Output::new())
    }

    /// Every conversion prints its argument as it is.
    fn printf(&mut self, format: &str, args: &[String]) -> Output {
        let (format, mut args, mut output) = (interpret_escapes(format), args.iter(), Output::new());
        while self.afford(format.len()) {
            let mut pieces = format.split('%');
            output.extend(pieces.next());
            for piece in pieces {
                let after = piece.trim_start_matches(|c: char| !c.is_ascii_alphabetic()).get(1..);
                output.extend([args.next().map_or("", String::as_str), after.unwrap_or_default()]);
            }
            if args.len() == 0 || !format.contains('%') {
                break;
            }
        }
        output
    }
}

impl Command {
    /// What a command that this one starts has of it.
    pub(super) fn inherited(&self) -> Self {
        Self {
            environment: self.environment.clone(),
            input: self.input.clone(),
            around: self.around.clone(),
            hosts: self.hosts.clone(),
            is_hosted: self.is_hosted,
            ..Self::default()
        }
    }
}
