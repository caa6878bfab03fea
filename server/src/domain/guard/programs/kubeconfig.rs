//! Where a Kubernetes command goes when it names no context.

use std::{
    collections::HashMap,
    env, fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use crate::domain::{
    folders::without_tilde,
    guard::shell::{Arguments, Command, is_one_of},
};

const READERS: &str =
    "kubectl k oc kubecolor kubectl-argo-rollouts helm flux argo istioctl linkerd velero kapp kn";
/// Programs, and the words with which they change the current context.
const SWITCHES: [(&str, &str); 3] = [
    ("kubectl k oc kubecolor", "use-context use ctx"),
    ("aws gcloud az", "update-kubeconfig get-credentials"),
    ("kind k3d minikube", "create start"),
];
/// They change it to whichever they are given.
const SWITCHERS: &str = "kubectx kubectl-ctx kubeswitch";
const LARGEST_FILE: u64 = 4 << 20;

/// The files that this process's children would read, as `KUBECONFIG` lists them.
pub fn own_kubeconfig() -> Option<String> {
    let default = || Some(env::home_dir()?.join(".kube/config").to_string_lossy().into());
    env::var("KUBECONFIG").ok().filter(|files| !files.is_empty()).or_else(default)
}

#[derive(Deserialize)]
struct Config {
    #[serde(rename = "current-context")]
    context: String,
}

pub struct Kubeconfig<'a> {
    /// `None` if the script runs on another machine, or has switched the context.
    inherited: Option<&'a str>,
    cwd: &'a Path,
    /// Of each file that has been read.
    contexts: HashMap<PathBuf, Option<String>>,
}

impl<'a> Kubeconfig<'a> {
    pub fn new(inherited: Option<&'a str>, cwd: &'a str) -> Self {
        Self { inherited, cwd: cwd.as_ref(), contexts: HashMap::new() }
    }

    pub fn follow(&mut self, command: &Command) {
        let (program, operands) = (&command.program, command.args.iter().filter(|arg| !arg.starts_with('-')));
        let says = |words| operands.clone().any(|word| is_one_of(word, words));
        if is_one_of(program, SWITCHERS) && operands.clone().next().is_some()
            || SWITCHES.iter().any(|(programs, words)| is_one_of(program, programs) && says(words))
        {
            self.inherited = None;
        }
    }

    /// The first file that has a current context decides.
    pub fn context_of(&mut self, command: &Command) -> Option<String> {
        let is_local = command.hosts.is_empty() && command.around.is_empty();
        let inherited = self.inherited.filter(|_| is_local && is_one_of(&command.program, READERS))?;
        let args = Arguments::of(&command.args, "--kubeconfig");
        let files = args.value("--kubeconfig").or(command.variable("KUBECONFIG")).unwrap_or(inherited);
        let (folder, edits_the_file) =
            (self.cwd.join(&command.folder), args.operands.first() == Some(&"config"));
        env::split_paths(files).filter(|_| !edits_the_file).find_map(|file| {
            self.contexts
                .entry(folder.join(without_tilde(&file)))
                .or_insert_with_key(|file| context_in(file))
                .clone()
        })
    }
}

fn context_in(file: &Path) -> Option<String> {
    file.metadata().ok().filter(|it| it.is_file() && it.len() <= LARGEST_FILE)?;
    let config: Config = serde_saphyr::from_slice(&fs::read(file).ok()?).ok()?;
    Some(config.context).filter(|context| !context.is_empty())
}
