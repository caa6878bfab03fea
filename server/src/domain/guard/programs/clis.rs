//! The programs that take a verb: Kubernetes, containers, infrastructure, clouds and hosting.

use std::path::Path;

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
    valued: "-n --namespace -l --selector -o --output -f --filename -c --container --user --as --kubeconfig",
    changes: "apply create delete edit patch replace scale set label annotate drain cordon uncordon taint exec cp \
        restart undo pause resume run expose autoscale attach debug approve deny reconcile promote abort rsh rsync \
        use-context use ctx",
    reads: "get describe logs top explain diff status history view can-i whoami version cluster-info events wait \
        api-resources port-forward proxy kustomize get-contexts current-context view-last-applied help",
    acts_alone: false,
};

/// For these, `delete-db-instance` and `ps:scale` count by their parts.
const CLOUD: Cli = Cli {
    programs: "aws gcloud gsutil bq az doctl linode-cli hcloud scw oci eksctl fly flyctl heroku netlify firebase \
        wrangler railway render supabase serverless sls sam cdk sst copilot eb amplify kamal cap nomad consul vault \
        pscale neonctl dokku rclone s3cmd",
    rule: Rule::CLOUD,
    aims: "--profile --project -P --project-ref --subscription --account -a --app --site --stage --env --environment \
        --cluster --context AWS_PROFILE CLOUDSDK_CORE_PROJECT FLY_APP HEROKU_APP",
    valued: "--region --zone --output --format --query --filter --name -g --resource-group",
    changes: "create delete update put set unset add remove rm rb mb mv cp copy sync upload apply destroy terminate \
        stop start restart reboot reset resize modify patch replace attach detach associate disassociate register \
        deregister enable disable revoke authorize grant invoke execute send publish push up down promote rollback \
        restore import purge drop kill suspend resume failover submit change write tag untag upgrade migrate cancel \
        rotate swap redeploy exec console drain on off use link",
    reads: "get list ls describe show logs log tail status info view read cat head scan query search check validate \
        diff synth preview history releases whoami version help download presign wait lookup filter pull plan dump \
        open dev local serve build",
    acts_alone: false,
};

/// Verbs that are also the names of groups, as in `gcloud run services list`.
const WEAK_VERBS: &str = "deploy run release scale rollout";

static CLIS: [Cli; 10] = [
    KUBECTL,
    CLOUD,
    Cli { programs: "kubectx kubectl-ctx kubeswitch", changes: "", reads: "", acts_alone: true, ..KUBECTL },
    Cli {
        programs: "helm helmfile",
        rule: Rule::HELM,
        aims: "--kube-context --kube-apiserver HELM_KUBECONTEXT",
        valued: "-n --namespace -f --values --set -e --environment --kubeconfig",
        changes: "upgrade install uninstall delete del un rollback test sync apply destroy",
        reads: "list ls get status history template lint show diff search repo dependency plugin package version help",
        acts_alone: false,
    },
    Cli {
        programs: "flux argocd argo skaffold istioctl linkerd velero kapp tilt",
        aims: "--context --kube-context --server",
        changes: "sync create delete set unset patch edit rollback reconcile suspend resume bootstrap install \
            uninstall upgrade apply deploy run dev up down submit add rm restart terminate-op",
        reads: "get list diff logs history status describe manifests check export tree analyze render version help",
        rule: Rule::CLOUD,
        ..KUBECTL
    },
    Cli {
        programs: "terraform tofu terragrunt cdktf pulumi",
        rule: Rule::TERRAFORM,
        aims: "--stack -s TF_WORKSPACE",
        valued: "-var -var-file -target",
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
    Cli {
        programs: "vercel vc",
        aims: "--scope --target",
        reads: "ls list logs inspect pull dev build whoami help",
        acts_alone: true,
        ..CLOUD
    },
    Cli {
        programs: "ansible-playbook ansible-pull",
        aims: "-l --limit",
        changes: "",
        reads: "",
        acts_alone: true,
        ..CLOUD
    },
    Cli {
        programs: "ansible",
        aims: "-l --limit",
        valued: "-a --args",
        changes: "",
        reads: "ping setup",
        acts_alone: true,
        ..CLOUD
    },
];

pub fn find(program: &str) -> Option<&'static Cli> {
    CLIS.iter().find(|cli| is_one_of(program, cli.programs))
}

impl Cli {
    pub fn act(&self, command: &Command) -> Act {
        let words = command.args.split(|arg| arg == "--").next().unwrap_or_default();
        let args = Arguments::of(words, &format!("{} {}", self.aims, self.valued));
        let (verb, effect) = self.effect(&args);
        let mut act = Act::new(self.rule, if scripts::is_rehearsal(words) { Effect::Reads } else { effect });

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

        let files =
            args.values("--kubeconfig -var-file -i --inventory").chain(command.variable("KUBECONFIG"));
        let stems: Vec<String> =
            files.filter_map(|file| Path::new(file).file_stem()?.to_str()).map(Into::into).collect();
        match self.rule.capability {
            // A local container changes no stand by what it is told of one, but what runs in it may.
            _ if self.rule.id == Rule::DOCKER.id && act.aims.is_empty() && command.hosts.is_empty() => {
                scripts::in_container(command, verb)
            }
            Some(shared::Capability::Kubectl) => act.or_anywhere_in(command, words.iter().chain(&stems)),
            _ if self.rule.id == Rule::HELM.id => act.or_anywhere_in(command, words.iter().chain(&stems)),
            // A profile or a project can hold several stands, so the rest of the command still counts.
            _ => {
                let anywhere = Act::new(self.rule, effect)
                    .or_anywhere_in(command, words.iter().chain(&stems).chain([&command.folder]));
                act.mentioning(anywhere.mentions)
            }
        }
    }

    /// With the verb that decides.
    fn effect<'a>(&self, args: &Arguments<'a>) -> (&'a str, Effect) {
        let by_parts = self.changes == CLOUD.changes;
        let parts = args.operands.iter().filter(|operand| !operand.contains('/')).flat_map(|operand| {
            operand
                .split(move |c| by_parts && c == ':')
                .map(move |part| part.split(|c| by_parts && c == '-').next().unwrap_or(part))
        });
        let mut so_far = Effect::changes_if(self.acts_alone);
        for (index, verb) in parts.enumerate() {
            if is_one_of(verb, self.reads) || args.values("-m").any(|module| is_one_of(module, self.reads)) {
                return (verb, Effect::Reads);
            }
            if is_one_of(verb, self.changes) {
                return (verb, Effect::changes_if(!(by_parts && is_download(verb, &args.operands))));
            }
            so_far = so_far.max(Effect::changes_if(by_parts && is_one_of(verb, WEAK_VERBS)));
            if index < 2 {
                so_far = so_far.max(Effect::short_of_change(verb));
            }
        }
        ("", so_far)
    }
}

/// Such as `aws s3 cp s3://bucket/file .`.
fn is_download(verb: &str, operands: &[&str]) -> bool {
    let paths = operands.iter().skip_while(|operand| **operand != verb).skip(1).take(2);
    is_one_of(verb, "cp copy sync") && paths.map(|path| path.contains(':')).eq([true, false])
}
