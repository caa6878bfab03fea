//! Where a Kubernetes command goes when it names no context.

use std::{env, fs, path::Path};

use serde::Deserialize;

use crate::domain::{
    folders::without_tilde,
    guard::shell::{Arguments, Command, is_one_of},
};

const READERS: &str =
    "kubectl k oc kubecolor kubectl-argo-rollouts helm flux argo istioctl linkerd velero kapp kn";
/// After one of these programs or words, the file no longer says what it says now.
const SWITCHERS: &str = "kubectx kubectl-ctx kubeswitch kind minikube k3d";
const SWITCHES: &str = "use-context use ctx update-kubeconfig get-credentials";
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
}

impl<'a> Kubeconfig<'a> {
    pub fn new(inherited: Option<&'a str>, cwd: &'a str) -> Self {
        Self { inherited, cwd: cwd.as_ref() }
    }

    pub fn follow(&mut self, command: &Command) {
        if is_one_of(&command.program, SWITCHERS) || command.args.iter().any(|arg| is_one_of(arg, SWITCHES)) {
            self.inherited = None;
        }
    }

    /// The first file that has a current context decides.
    pub fn context_of(&self, command: &Command) -> Option<String> {
        let is_local = command.hosts.is_empty() && command.around.is_empty();
        let inherited = self.inherited.filter(|_| is_local && is_one_of(&command.program, READERS))?;
        let args = Arguments::of(&command.args, "--kubeconfig");
        let files = args.value("--kubeconfig").or(command.variable("KUBECONFIG")).unwrap_or(inherited);
        let (folder, edits_the_file) =
            (self.cwd.join(&command.folder), args.operands.first() == Some(&"config"));
        env::split_paths(files)
            .filter(|_| !edits_the_file)
            .find_map(|file| context_in(&folder.join(without_tilde(&file))))
    }
}

fn context_in(file: &Path) -> Option<String> {
    file.metadata().ok().filter(|it| it.is_file() && it.len() <= LARGEST_FILE)?;
    let config: Config = serde_saphyr::from_slice(&fs::read(file).ok()?).ok()?;
    Some(config.context).filter(|context| !context.is_empty())
}
