//! The programs that take a verb: Kubernetes, containers and infrastructure.

use std::{collections::HashMap, path::Path};

use super::scripts;
use crate::domain::guard::{
    act::{Act, Effect, Rule},
    shell::{Arguments, Command, is_one_of},
};

pub struct Cli {
    programs: &'static str,
    rule: Rule,
    /// The options and variables that say where it goes.
    aims: &'static str,
    /// Its other options that take a value, as far as that could be mistaken for a verb.
    valued: &'static str,
    /// The first operand that is in either list decides.
    changes: &'static str,
    reads: &'static str,
    /// It changes something even with no verb.
    acts_alone: bool,
}

const KUBECTL: Cli = Cli {
    programs: "kubectl k oc kubecolor microk8s.kubectl kubectl-argo-rollouts",
    rule: Rule::KUBECTL,
    aims: "--context --cluster --server -s",
    valued: "-n --namespace -l --selector --field-selector -o --output -f --filename -c --container --user --as --kubeconfig",
    changes: "apply create delete edit patch replace scale set label annotate drain cordon uncordon taint exec cp \
        restart undo pause resume run expose autoscale attach debug approve deny reconcile promote abort retry rsh rsync \
        use-context use ctx new-app start-build latest",
    reads: "get describe logs top explain diff status history view can-i whoami version cluster-info events wait \
        api-resources port-forward proxy kustomize get-contexts current-context view-last-applied help",
    acts_alone: false,
};

const ANSIBLE: Cli = Cli {
    programs: "ansible-playbook ansible-pull",
    rule: Rule::CLOUD,
    aims: "-l --limit",
    valued: "-i --inventory -e --extra-vars -u -m -a --args",
    changes: "",
    reads: "",
    acts_alone: true,
};

static CLIS: [Cli; 8] = [
    KUBECTL,
    ANSIBLE,
    Cli { programs: "ansible", reads: "ping setup", ..ANSIBLE },
    Cli {
        programs: "kubectx kubectl-ctx kubeswitch kubie",
        changes: "",
        reads: "",
        acts_alone: true,
        ..KUBECTL
    },
    Cli {
        programs: "helm helmfile",
        rule: Rule::HELM,
        aims: "--kube-context --kube-apiserver -e --environment HELM_KUBECONTEXT",
        valued: "-n --namespace -f --values --set --kubeconfig",
        changes: "upgrade install uninstall delete del un rollback test sync apply destroy",
        reads: "list ls get status history template lint show diff search repo dependency plugin package version help",
        acts_alone: false,
    },
    Cli {
        programs: "flux argocd argo skaffold istioctl linkerd velero kapp tilt kn",
        aims: "--context --kube-context --server",
        changes: "sync create delete set unset patch edit rollback reconcile suspend resume bootstrap install \
            uninstall upgrade apply deploy run dev up down submit add rm update restart terminate-op",
        reads: "get list diff logs history status describe manifests check export tree analyze render version help",
        rule: Rule::CLOUD,
        ..KUBECTL
    },
    Cli {
        programs: "terraform tofu terragrunt cdktf pulumi",
        rule: Rule::TERRAFORM,
        aims: "--stack -s TF_WORKSPACE",
        valued: "-var -var-file -backend-config -target",
        changes: "apply destroy import taint untaint refresh force-unlock rm mv push replace-provider select delete \
            deploy up update cancel set",
        reads: "plan show output validate fmt init list pull graph providers preview get ls history version help",
        acts_alone: false,
    },
    Cli {
        programs: "docker podman docker-compose",
        rule: Rule::DOCKER,
        aims: "--context -c -H --host DOCKER_HOST DOCKER_CONTEXT",
        valued: "-f --file -p --project-name --profile --env-file",
        changes: "rm rmi stop start restart run kill exec pull up down create update scale deploy rollback prune cp \
            pause unpause rename load build leave use",
        reads: "ps ls logs inspect images stats top config info version events history df port diff help",
        acts_alone: false,
    },
];

pub fn find(program: &str) -> Option<&'static Cli> {
    CLIS.iter().find(|cli| is_one_of(program, cli.programs))
}

impl Cli {
    /// `earlier` is what the program has been told before in the script, by folder.
    pub fn act(&self, command: &Command, earlier: &mut HashMap<String, Vec<String>>) -> Act {
        let words = command.args.split(|arg| arg == "--").next().unwrap_or_default();
        let args = Arguments::of(words, &format!("{} {}", self.aims, self.valued));
        let (verb, effect) = self.effect(&args);
        let mut act = Act::new(
            self.rule,
            if scripts::is_rehearsal(words) && verb != "exec"
                || self.programs == ANSIBLE.programs && args.has("-C")
            {
                Effect::Reads
            } else {
                effect
            },
        );

        let aims =
            if self.rule.id == Rule::DOCKER.id { &Arguments::leading(words, self.aims).0 } else { &args };
        act = act.aimed_at(aims.values(self.aims));
        if act.aims.is_empty() {
            act = act.aimed_at(self.aims.split(' ').filter_map(|name| command.variable(name)));
        }
        // Making a stand the default is aimed at it, and so is ansible's pattern of hosts.
        if is_one_of(verb, "use-context use ctx select")
            || self.changes.is_empty()
            || words.contains(&"current-context".into())
        {
            act = act.aimed_at(args.operands.last().copied().filter(|operand| !operand.contains(".y")));
        }

        act = act.aimed_at(args.operands.iter().copied().filter(|_| command.program == "argocd"));

        let files = args
            .values("--kubeconfig -var-file -backend-config -i --inventory")
            .chain(command.variable("KUBECONFIG"));
        let stems: Vec<String> =
            files.filter_map(|file| Path::new(file).file_stem()?.to_str()).map(Into::into).collect();
        match self.rule.id {
            // A local container changes no stand by what it is told of one, but what runs in it may.
            id if id == Rule::DOCKER.id && act.aims.is_empty() && command.hosts.is_empty() => {
                scripts::in_container(command, verb)
            }
            // A saved plan or a backend carries a stand over to the next command.
            id if id == Rule::TERRAFORM.id => {
                let earlier = earlier.entry(command.folder.clone()).or_default();
                let carried = if args.has("-var-file -var") { &[][..] } else { earlier.as_slice() };
                act = act.or_anywhere_in(
                    command,
                    words.iter().chain(&stems).chain(carried).chain([&command.folder]),
                );
                earlier.extend(
                    stems
                        .into_iter()
                        .filter(|_| verb == "init" || words.iter().any(|word| word.starts_with("-out"))),
                );
                act
            }
            _ => act.or_anywhere_in(command, words.iter().chain(&stems)),
        }
    }

    /// With the verb that decides.
    fn effect<'a>(&self, args: &Arguments<'a>) -> (&'a str, Effect) {
        // An ad-hoc command of ansible is followed as one that ssh runs.
        let module = args.value("-m").unwrap_or("command");
        if self.programs == "ansible"
            && (is_one_of(module, self.reads) || is_one_of(module, "command shell raw"))
        {
            return ("", Effect::Reads);
        }
        let is_verb = |word: &&&str| is_one_of(word, self.reads) || is_one_of(word, self.changes);
        match args.operands.iter().find(is_verb) {
            Some(verb) => (verb, Effect::changes_if(is_one_of(verb, self.changes))),
            None => {
                let unknown = args.operands.iter().take(2).map(|word| Effect::short_of_change(word));
                ("", unknown.fold(Effect::changes_if(self.acts_alone), Effect::max))
            }
        }
    }
}
