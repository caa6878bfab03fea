//! git and GitHub's CLI. A name in a message, a branch or a path is text.

use super::scripts::is_rehearsal;
use crate::domain::guard::{
    act::{Act, Effect, Rule},
    names::repository_of,
    shell::{Arguments, Command, is_one_of},
};

/// Those that the script has cloned or added so far: a later push to `origin` may go to one.
#[derive(Default)]
pub struct Repositories(Vec<String>);

impl Repositories {
    pub fn act(&mut self, command: &Command) -> Option<Act> {
        if command.program == "gh" { self.github(command) } else { self.git(command) }
    }

    fn git(&mut self, command: &Command) -> Option<Act> {
        let (verb, rest) =
            Arguments::leading(&command.args, "-C -c --git-dir --work-tree").1.split_first()?;
        let args = Arguments::of(rest, "-o --push-option -b --branch --depth --repo");
        let addresses =
            args.operands.iter().filter(|operand| operand.contains(':')).map(|it| repository_of(it));
        match verb.as_str() {
            "push" => {
                let remote = args.value("--repo").or(args.operands.first().copied()).unwrap_or_default();
                let earlier = self.0.iter().filter(|_| !remote.contains([':', '/']));
                let effect = Effect::changes_if(!is_rehearsal(rest) && !args.has("-n"));
                Some(
                    Act::new(Rule::GIT_PUSH, effect)
                        .mentioning([repository_of(remote)])
                        .mentioning(earlier)
                        .connecting_to(remote.contains(':').then_some(remote)),
                )
            }
            "remote" => {
                self.0.extend(addresses);
                None
            }
            "clone" | "fetch" | "pull" | "ls-remote" => {
                self.0.extend(addresses.clone().filter(|_| verb == "clone"));
                Some(Act::new(Rule::GIT_PUSH, Effect::Reads).mentioning(addresses))
            }
            _ => None,
        }
    }

    fn github(&mut self, command: &Command) -> Option<Act> {
        const FIELDS: &str = "-f -F --field --raw-field --input";
        let args =
            Arguments::of(&command.args, &format!("-R --repo -X --method -t --title -b --body {FIELDS}"));
        let repository = |name: &str| {
            repository_of(&if name.contains('.') { name.into() } else { format!("github.com/{name}") })
        };
        let named = args.value("-R --repo").or(command.variable("GH_REPO")).map(repository);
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
            ["repo", verb, name, ..] => {
                self.0.extend((verb == "clone").then(|| repository(name)));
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
