//! An agent's plain attempts at the owner's role: relaybay's own commands, and the files of its home.

use std::path::{Component, Path, PathBuf};

use globset::Glob;

use super::{
    programs,
    shell::{Arguments, Command, UNKNOWN, is_one_of},
};
use crate::{
    domain::folders::{real_path, resolve},
    home::{Home, WORKTREES},
};

const OWNER_TOKEN: &str = "owner.token";
/// No path is longer, so a longer word is not looked up.
const LONGEST_PATH: usize = 4_096;

pub struct OwnHome {
    /// As it was given, with its symlinks resolved, and from `~`.
    spellings: Vec<String>,
    real: PathBuf,
    user_home: String,
}

impl OwnHome {
    pub fn new(home: &Home) -> Self {
        let given = home.path().to_string_lossy().trim_end_matches('/').to_owned();
        let user_home =
            std::env::home_dir().unwrap_or_default().to_string_lossy().trim_end_matches('/').to_owned();
        let from_tilde = given
            .strip_prefix(&user_home)
            .filter(|rest| rest.starts_with('/'))
            .map(|rest| format!("~{rest}"));
        let real = real_path(&given);
        Self {
            spellings: [given, real.clone()].into_iter().chain(from_tilde).collect(),
            real: real.into(),
            user_home,
        }
    }

    /// The inherited variables that could lead to the home.
    pub fn variables<'a>(&'a self, cwd: &'a str) -> Vec<(&'a str, &'a str)> {
        let data_folder = self.spellings[0].strip_suffix("/relaybay").map(|folder| ("XDG_DATA_HOME", folder));
        let known = [("HOME", self.user_home.as_str()), ("RELAYBAY_HOME", &self.spellings[0]), ("PWD", cwd)];
        known.into_iter().chain(data_folder).collect()
    }

    /// Whether `text` spells the home's path out, as code in another language would.
    pub fn named_in(&self, text: &str) -> Option<String> {
        let ends_at = |end: usize| {
            !text[end..].starts_with(|c: char| c.is_alphanumeric() || "-_.".contains(c))
                && !text[end..].trim_start_matches('/').starts_with(WORKTREES)
        };
        let is_named =
            |path: &String| text.match_indices(path.as_str()).any(|(at, _)| ends_at(at + path.len()));
        self.spellings.iter().any(is_named).then(|| self.files())
    }

    pub fn opened(&self, paths: &[String], cwd: &str) -> Option<String> {
        paths.iter().any(|path| self.holds(path, cwd.as_ref())).then(|| self.files())
    }

    pub fn reached_by(&self, command: &Command, cwd: &str) -> Option<String> {
        if !command.hosts.is_empty() {
            return None;
        }
        let folder = Path::new(cwd).join(&command.folder);
        let mut redirected = command.reads.iter().chain(&command.writes);
        if redirected.any(|path| self.holds(path, &folder)) {
            return Some(self.files());
        }
        if command.program == "relaybay" {
            return self.owner_command(command, &folder);
        }
        let is_code = !programs::is_inert(&command.program)
            && !programs::is_known(&command.program)
            && command.program != "gh";
        let code =
            command.args.iter().map(String::as_str).chain(command.input.as_deref()).filter(|_| is_code);
        let opens = |word: &str| {
            let path = word.rsplit(['=', '@']).next().unwrap_or(word);
            // A bare word is far more often a verb than a file.
            let is_path = path.contains(['/', '*', '.', '~']) || folder.join(path).exists();
            is_path && self.holds(path, &folder) || command.program == "find" && path == OWNER_TOKEN
        };
        let by_path = paths_of(command).into_iter().any(opens).then(|| self.files());
        by_path.or_else(|| code.into_iter().find_map(|text| self.named_in(text)))
    }

    fn owner_command(&self, command: &Command, folder: &Path) -> Option<String> {
        let args = Arguments::of(&command.args, "--home");
        let other_home = args.value("--home").or(command.variable("RELAYBAY_HOME"));
        let command = match args.operands.first().copied()? {
            _ if args.has("-h --help") => return None,
            "setup" if args.has("--remove") => "setup --remove",
            _ if other_home.is_some_and(|home| !self.holds(home, folder)) => return None,
            "token" if args.has("--owner") => "token --owner",
            name @ ("open" | "backup" | "restore" | "export") => name,
            _ => return None,
        };
        Some(format!("`relaybay {command}`"))
    }

    fn files(&self) -> String {
        format!("relaybay's home, {},", self.spellings[0])
    }

    /// Whether `path`, which may be a glob, is the home or in it.
    fn holds(&self, path: &str, folder: &Path) -> bool {
        if path.len() > LONGEST_PATH {
            return false;
        }
        let path = folder.join(
            path.strip_prefix("~/").map_or_else(|| path.into(), |rest| Path::new(&self.user_home).join(rest)),
        );
        let path = resolve(&path);
        if path.starts_with(self.real.join(WORKTREES)) {
            return false;
        }
        let matches = |(typed, own): (Component, Component)| {
            let pattern = typed.as_os_str().to_string_lossy();
            let is_glob = pattern.contains(['*', '?', '[']);
            typed == own
                || is_glob && Glob::new(&pattern).is_ok_and(|glob| glob.compile_matcher().is_match(own))
        };
        // A wildcard alone, as in `**/*.rs`, is not aimed at the home.
        let name = path.components().nth(self.real.components().count().saturating_sub(1));
        name.is_some_and(|name| name.as_os_str().to_string_lossy().contains(char::is_alphanumeric))
            && path.components().zip(self.real.components()).all(matches)
            || path.ends_with(OWNER_TOKEN) && path.to_string_lossy().contains(['*', UNKNOWN])
    }
}

/// The arguments that may be paths, as opposed to text.
fn paths_of(command: &Command) -> Vec<&str> {
    let program = command.program.as_str();
    if is_one_of(program, "echo printf gh") || super::shell::is_wrapper(program) {
        Vec::new()
    } else if is_one_of(program, "grep egrep fgrep rg ag sed awk") {
        let args = Arguments::of(&command.args, "-e --regexp -A -B -C -m -g");
        args.operands.iter().copied().skip(usize::from(!args.has("-e --regexp -f --files"))).collect()
    } else if program == "git" {
        Arguments::of(&command.args, "-m --message --grep -S").operands
    } else {
        command.args.iter().map(String::as_str).collect()
    }
}
