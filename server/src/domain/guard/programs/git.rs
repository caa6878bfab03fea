//! git and GitHub's CLI. A name in a message, a branch or a path is text.

use std::path::Path;

use super::scripts::is_rehearsal;
use crate::domain::guard::{
    act::{Act, Effect, Rule},
    names::repository_of,
    shell::{Arguments, Command, is_one_of},
};

/// What the script has cloned or added as a remote so far, for a later push that names no address.
#[derive(Default)]
pub struct Repositories {
    by_folder: Vec<(String, String)>,
    by_remote: Vec<(String, String)>,
}

impl Repositories {
    pub fn act(&mut self, command: &Command) -> Option<Act> {
        if command.program == "gh" { self.github(command) } else { self.git(command) }
    }

    fn git(&mut self, command: &Command) -> Option<Act> {
        let (options, rest) = Arguments::leading(&command.args, "-C -c --git-dir --work-tree");
        let args = Arguments::of(rest, "-o --push-option -b --branch --depth --repo --prefix -P");
        let reads =
            |address| Some(Act::new(Rule::GIT_PUSH, Effect::Reads).mentioning([repository_of(address)]));
        match args.operands.strip_prefix(&["subtree"]).unwrap_or(&args.operands) {
            ["push", operands @ ..] => {
                let remote = args.value("--repo").or(operands.first().copied()).unwrap_or("origin");
                let folder = Path::new(&command.folder).join(options.value("-C").unwrap_or_default());
                let cloned = self.by_folder.iter().filter(|(name, _)| {
                    remote == "origin" && folder.iter().any(|part| part == name.as_str())
                });
                let earlier = cloned.chain(self.by_remote.iter().filter(|(name, _)| name == remote));
                let act =
                    Act::new(Rule::GIT_PUSH, Effect::changes_if(!is_rehearsal(rest) && !args.has("-n")));
                let act = act
                    .mentioning([repository_of(remote)])
                    .mentioning(earlier.map(|(_, repository)| repository));
                Some(act.connecting_to(remote.contains(':').then_some(remote)))
            }
            ["remote", "add" | "set-url", name, address] => {
                self.by_remote.push(((*name).into(), repository_of(address)));
                None
            }
            ["clone", address, folder @ ..] => {
                self.note_clone(repository_of(address), folder.first().copied());
                reads(address)
            }
            ["fetch" | "pull" | "ls-remote", address, ..] if address.contains(':') => reads(address),
            _ => None,
        }
    }

    fn note_clone(&mut self, repository: String, folder: Option<&str>) {
        let name = Path::new(folder.unwrap_or(&repository)).file_name().unwrap_or_default();
        self.by_folder.push((name.to_string_lossy().into(), repository));
    }

    fn github(&mut self, command: &Command) -> Option<Act> {
        const FIELDS: &str = "-f -F --field --raw-field --input";
        let args = Arguments::of(
            &command.args,
            &format!("-R --repo -X --method -H --header -q --jq -t --title -b --body {FIELDS}"),
        );
        let repository = |name: &str| {
            repository_of(&if name.contains('.') { name.into() } else { format!("github.com/{name}") })
        };
        let by_address = args.operands.iter().copied().find(|operand| operand.contains("://"));
        let named = args.value("-R --repo").or(by_address).or(command.variable("GH_REPO")).map(repository);
        let on = |repository, changes| {
            Act::new(Rule::GIT_PUSH, Effect::changes_if(changes)).mentioning([repository])
        };
        match *args.operands.as_slice() {
            ["workflow", "run", ..] => {
                Some(Act::new(Rule::CLOUD, Effect::Changes).mentioning(named).mentioning(args.values(FIELDS)))
            }
            ["api", path, ..] => {
                let changes =
                    args.value("-X --method").map_or(args.has(FIELDS), |it| !it.eq_ignore_ascii_case("get"));
                Some(on(format!("github.com/{}", path.split_once("repos/")?.1), changes))
            }
            ["repo", verb, name, ref folder @ ..] => {
                if verb == "clone" {
                    self.note_clone(repository(name), folder.first().copied());
                }
                Some(on(repository(name), is_one_of(verb, "delete edit rename archive sync")))
            }
            // A pull request or an issue changes nothing until it is merged.
            [group, verb, ..] => {
                let edits = is_one_of(verb, "create delete edit set upload rerun")
                    && !is_one_of(group, "pr issue label");
                Some(on(named?, edits || verb == "merge"))
            }
            _ => None,
        }
    }
}
