//! Programs that run another: `sudo`, `bash -c`, `xargs`, `ssh` and their like.

use itertools::Itertools;

use super::{
    Arguments, Command, UNKNOWN, is_one_of, program_of,
    walk::{Output, Shell},
};
use crate::domain::guard::programs;

/// The programs, their options that take a value, and how many operands come before the command.
#[rustfmt::skip]
const PREFIXES: [(&str, &str, usize); 9] = [
    ("sudo doas", "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir", 0),
    ("env cross-env", "-u -C --unset --chdir", 0),
    ("timeout gtimeout", "-s -k --signal --kill-after", 1),
    ("flock chroot taskset", "-w -E --timeout", 1),
    ("nice ionice stdbuf", "-n -c -i -o -e --adjustment", 0),
    ("time strace exec", "-a -e -f* -o --format --output", 0),
    ("sshpass proxychains proxychains4", "-p -f -d -P", 0),
    ("npx bunx pnpx uvx", "-p --package --from --with", 0),
    ("nohup command builtin setsid caffeinate chronic unbuffer torsocks busybox noglob coproc", "", 0),
];
const SHELLS: &str = "sh bash zsh dash ksh ash fish";
/// Any of their arguments that holds a space is a script.
const SCRIPT_TAKERS: &str =
    "su runuser sg script tmux screen trap concurrently hyperfine nix-shell entr at batch";
const OTHERS: &str = "eval watch source . xargs parallel";

/// Whether the program itself reaches nothing.
pub fn is_wrapper(program: &str) -> bool {
    let lists = PREFIXES.iter().map(|(names, ..)| *names).chain([SCRIPT_TAKERS, OTHERS]);
    lists.into_iter().any(|names| is_one_of(program, names))
}

/// A command line that runs something on another machine.
pub struct Ssh<'a> {
    pub hosts: Vec<&'a str>,
    /// The machines that it only passes through or forwards to.
    pub on_the_way: Vec<&'a str>,
    script: String,
}

impl<'a> Ssh<'a> {
    pub fn of(command: &'a Command) -> Option<Self> {
        match command.program.as_str() {
            "ssh" | "autossh" | "mosh" => Self::plain(&command.args),
            "gcloud" | "fly" | "flyctl" => {
                let (own, after) = command
                    .args
                    .split(|arg| arg == "--")
                    .collect_tuple()
                    .unwrap_or((&command.args[..], &[][..]));
                let args = Arguments::of(own, "--command -C --project -a --app");
                let script = args.value("--command -C").map_or_else(|| after.join(" "), String::from);
                let hosts = args.values("--project -a --app").chain(args.operands.iter().copied()).collect();
                args.operands.contains(&"ssh").then_some(Self { hosts, on_the_way: Vec::new(), script })
            }
            "pssh" | "parallel-ssh" | "pdsh" | "clush" => {
                let (args, script) = Arguments::leading(&command.args, "-H -w -h -l -p -t -o -e");
                let hosts = args.values("-H -w").flat_map(|hosts| hosts.split([' ', ','])).collect();
                Some(Self { hosts, on_the_way: Vec::new(), script: script.join(" ") })
            }
            "ansible" => {
                let args = Arguments::of(&command.args, "-i -m -a --args -u -e -l");
                let script = args
                    .value("-a --args")
                    .filter(|_| args.value("-m").is_none_or(|it| is_one_of(it, "command shell raw")))?;
                Some(Self { script: script.into(), hosts: args.operands, on_the_way: Vec::new() })
            }
            _ => None,
        }
    }

    fn plain(args: &'a [String]) -> Option<Self> {
        const VALUED: &str = "-B -b -c -D -E -e -F -I -i -J -L -l -M -m -O -o -P -p -Q -R -S -W -w";
        let (before, rest) = Arguments::leading(args, VALUED);
        let (destination, rest) = rest.split_first()?;
        // ssh reads on after the destination, for more options.
        let (after, script) = Arguments::leading(rest, VALUED);
        let values = |names| before.values(names).chain(after.values(names));
        let setting = |name: &'static str| {
            let settings = values("-o").filter_map(|setting| setting.split_once(['=', ' ']));
            settings.filter(move |(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        Some(Self {
            hosts: setting("HostName").chain([destination.as_str()]).collect(),
            on_the_way: values("-J -L -W").chain(setting("ProxyJump")).collect(),
            script: setting("RemoteCommand").chain(script.iter().map(String::as_str)).join(" "),
        })
    }
}

impl Shell {
    /// Follows what `command` would run, and returns the output if it is just that one's.
    pub fn unwrap(&mut self, command: &Command) -> Option<Output> {
        let (program, args) = (command.program.as_str(), command.args.as_slice());
        if let Some((_, valued, operands)) = PREFIXES.iter().find(|(names, ..)| is_one_of(program, names)) {
            return self.prefixed(command, valued, *operands);
        }
        if let Some(ssh) = Ssh::of(command) {
            self.remote(&ssh, command);
            return None;
        }
        match program {
            "eval" => return Some(self.script(&args.join(" "), &command.inherited())),
            "watch" => {
                _ = self.script(&Arguments::leading(args, "-n --interval").1.join(" "), &command.inherited())
            }
            "source" | "." => return self.shell(command),
            shell if is_one_of(shell, SHELLS) => return self.in_subshell(|shell| shell.shell(command)),
            "xargs" | "parallel" => self.xargs(command),
            "find" => {
                for rest in args.split(|arg| is_one_of(arg, "-exec -execdir -ok")).skip(1) {
                    let words = rest.iter().take_while(|arg| !is_one_of(arg, "; +")).cloned().collect();
                    self.run_words(Command { args: words, ..command.inherited() });
                }
            }
            taker if is_one_of(taker, SCRIPT_TAKERS) => {
                let scripts = args.iter().map(String::as_str).filter(|arg| arg.contains(' '));
                for script in scripts.chain(command.input.as_deref()) {
                    self.script(script, &Command { input: None, ..command.inherited() });
                }
                self.carried(command);
            }
            "doppler" | "infisical" | "sops" if args.iter().any(|arg| arg == "--command") => {
                self.script(Arguments::of(args, "--command").value("--command")?, &command.inherited());
            }
            _ => self.carried(command),
        }
        None
    }

    fn prefixed(&mut self, command: &Command, valued: &str, operands: usize) -> Option<Output> {
        let (options, rest) = Arguments::leading(&command.args, valued);
        let (mut inner, mut rest) = (command.inherited(), rest.get(operands..)?);
        while let [first, others @ ..] = rest
            && let Some((name, value)) = first.split_once('=').filter(|(name, _)| !name.contains(' '))
        {
            inner.environment.push((name.into(), value.into()));
            rest = others;
        }
        match rest {
            _ if command.program == "command" && options.has("-v -V") => None,
            [] if options.has("-i -s") => Some(self.fed_script(&inner)),
            [] => None,
            [flag, script] if flag == "-c" => Some(self.script(script, &inner)),
            [script, ..] if options.has("-S") && command.program == "env" => {
                Some(self.script(script, &inner))
            }
            words => Some(self.run_words(Command { args: words.to_vec(), ..inner })),
        }
    }

    /// `None` for a script file that only the disk knows.
    fn shell(&mut self, command: &Command) -> Option<Output> {
        let (options, rest) = Arguments::leading(&command.args, "-o -O --rcfile");
        let inner = command.inherited();
        for (name, value) in &inner.environment {
            self.scope.set(name, vec![value.clone()]);
        }
        match rest {
            _ if options.has("-n") => Some(Output::new()),
            [script, args @ ..] if options.has("-c") => {
                Some(self.with_arguments(script, args.get(1..).unwrap_or_default(), &inner))
            }
            [file, args @ ..] if !options.has("-s") && file != "/dev/stdin" => {
                self.file(file).map(|script| self.with_arguments(&script, args, &inner))
            }
            args => {
                self.scope.set("@", args.to_vec());
                Some(self.fed_script(&inner))
            }
        }
    }

    fn fed_script(&mut self, outer: &Command) -> Output {
        self.script(outer.input.as_deref().unwrap_or_default(), &Command { input: None, ..outer.clone() })
    }

    fn remote(&mut self, ssh: &Ssh, command: &Command) {
        let hosts =
            command.hosts.iter().cloned().chain(ssh.hosts.iter().map(|host| (*host).into())).collect();
        let is_hosted = is_one_of(&command.program, "gcloud fly flyctl");
        let outer = Command { hosts, is_hosted, input: command.input.clone(), ..Command::default() };
        // The other machine has none of this shell's variables.
        let local = std::mem::take(&mut self.scope);
        if ssh.script.is_empty() {
            self.fed_script(&outer)
        } else {
            self.script(&ssh.script, &outer)
        };
        self.scope = local;
    }

    fn xargs(&mut self, command: &Command) {
        const VALUED: &str = "-I -i* -J -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter --jobs";
        let (options, rest) = Arguments::leading(&command.args, VALUED);
        let mut parts = rest.split(|arg| arg == ":::");
        let template = parts.next().unwrap_or_default();
        let listed = parts.flatten().join("\n");
        let items = if listed.is_empty() { command.input.as_deref().unwrap_or("\u{FFFC}") } else { &listed };
        let slot = options.value("-I -i -J --replace").filter(|slot| !slot.is_empty()).unwrap_or("{}");

        let has_slot = template.iter().any(|word| word.contains(slot));
        let is_one_at_a_time = has_slot || command.program == "parallel" || options.has("-n -L --max-args");
        for item in items.split(|c| is_one_at_a_time && c == '\n').filter(|item| !item.is_empty()) {
            if !self.afford(item.len() * template.iter().map(String::len).sum::<usize>()) {
                break;
            }
            let mut args = template.iter().map(|word| word.replace(slot, item)).collect_vec();
            args.extend(item.split_whitespace().filter(|_| !has_slot).map(String::from));
            let inner = Command { input: None, ..command.inherited() };
            match args.first() {
                Some(script) if script.contains(' ') => self.script(&args.join(" "), &inner),
                _ if template.is_empty() => Output::new(),
                _ => self.run_words(Command { args, ..inner }),
            };
        }
    }

    /// Any other program may carry one that is known, as `docker run postgres psql …` does.
    fn carried(&mut self, command: &Command) {
        let start = match programs::carries_from(command) {
            Some(start) if !command.program.contains(UNKNOWN) => start,
            _ => return,
        };
        let is_known = |arg: &String| {
            let program = program_of(arg);
            !arg.contains(':') && (programs::is_known(&program) || is_one_of(&program, SHELLS))
        };
        // An image or a container may have the name of the program that follows it.
        let Some(first) = command.args.iter().skip(start).position(is_known).map(|at| start + at) else {
            return;
        };
        let at = first + command.args[first + 1..].iter().take_while(|arg| is_known(arg)).count().min(1);
        let at = if is_one_of(&command.program, "docker podman docker-compose") { at } else { first };
        let (around, args) = command.args.split_at(at);
        self.run_words(Command { args: args.to_vec(), around: around.to_vec(), ..command.inherited() });
    }
}
