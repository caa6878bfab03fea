//! The CLIs of clouds and hosts. They have too many commands to list, so the verb is found among
//! the parts of their words: `delete-db-instance`, `ps:scale`, `run services list`.

use itertools::Itertools;

use super::{scripts::is_rehearsal, statements};
use crate::domain::guard::{
    act::{Act, Effect, Rule},
    shell::{Arguments, Command, is_one_of},
};

pub const PROGRAMS: &str = "aws gcloud gsutil bq az doctl linode-cli hcloud scw oci eksctl fly flyctl heroku netlify \
    firebase vercel vc wrangler railway render supabase serverless sls sam cdk sst copilot eb amplify kamal cap nomad \
    consul vault pscale neonctl dokku rclone s3cmd mc etcdctl rabbitmqadmin rabbitmqctl kafka-topics kafka-topics.sh";
/// Each of their commands has a verb, so one that is not known here could be anything.
const ALWAYS_A_VERB: &str = "gcloud gsutil bq az doctl linode-cli hcloud scw oci eksctl rclone s3cmd";
/// An operand is an app's name, even a bare word.
const TAKE_APPS: &str = "fly flyctl heroku dokku";

const AIMS: &str = "--profile --project --project_id -P --project-ref --subscription --account -a --app --site --scope \
    --stage -e --env --environment --cluster --context AWS_PROFILE CLOUDSDK_CORE_PROJECT FLY_APP HEROKU_APP VAULT_ADDR NOMAD_ADDR";
const VALUED: &str = "--region --zone --output --format --query --filter --name -g --resource-group --exclude \
    --include --endpoint-url -c --command";

const CHANGES: &str = "create delete update put set unset add remove rm rb mb mk mv move cp copy scp sync rsync upload \
    load apply destroy terminate stop start restart reboot reset resize modify patch replace attach detach associate \
    disassociate register deregister enable disable revoke authorize grant invoke execute send publish push up down \
    promote rollback restore import purge drop kill suspend pause resume deallocate failover submit change write \
    untag upgrade migrate cancel rotate swap redeploy exec drain on off use link get-credentials del clone extend killall";
const READS: &str = "get list ls lsd describe show tail status info view read cat head scan search check validate diff \
    synth preview history whoami version help download presign wait lookup filter pull plan dump open serve inspect \
    du stat size exists print login query proxy";
/// These are also the names of groups, so they decide only if no other verb follows.
const WEAK_CHANGES: &str = "deploy run release scale rollout tag console";
const WEAK_READS: &str = "logs log releases dev local build";
/// What follows goes to a database.
const DATABASE_SHELLS: &str = "psql connect query";
const AWS_READS: &str =
    "assume-role start-query stop-query start-live-tail simulate generate estimate select decode test detect";

pub fn act(command: &Command) -> Vec<Act> {
    let words = command.args.split(|arg| arg == "--").next().unwrap_or_default();
    let args = Arguments::of(words, &format!("{AIMS} {VALUED}"));
    let path = path_of(words);
    let effect = match command.program.as_str() {
        _ if is_rehearsal(words) => Effect::Reads,
        "aws" if words.last().is_some_and(|last| last == "help") => Effect::Reads,
        "aws" => of_aws(&path),
        _ if args.has("--set --create --alter --delete") && !args.operands.contains(&"sync") => {
            Effect::Changes
        }
        _ => of_database_shell(command, &args, &path).unwrap_or_else(|| of_path(&command.program, &path)),
    };

    let mut aims = args.values(AIMS).collect_vec();
    aims.extend(
        AIMS.split(' ').filter_map(|name| command.variable(name)).filter(|_| aims.is_empty()).collect_vec(),
    );
    // A profile can hold several stands, so a resource's name still counts. A value or a message does not.
    let is_value = |word: &String| {
        !aims.is_empty() && (word.contains(' ') || word.contains("http") && word.contains("://"))
    };
    let (source, target) = copied(&args.operands).unzip();
    let names = words.iter().filter(|word| !is_value(word) && Some(word.as_str()) != source);
    let apps = args
        .operands
        .iter()
        .copied()
        .filter(|word| is_one_of(&command.program, TAKE_APPS) && !word.contains('='));
    let is_download = target.is_some_and(|target: &str| !target.contains(':'))
        && source.is_some_and(|source| source.contains(':'));

    let own = Act::new(Rule::CLOUD, if is_download { Effect::Reads } else { effect });
    let own = own
        .mentioning(names.chain([&command.folder]))
        .mentioning(command.around.iter().filter(|_| aims.is_empty()));
    vec![own.aimed_at(aims).aimed_at(apps), Act::new(Rule::CLOUD, Effect::Reads).mentioning(source)]
}

/// The operands up to the first option that follows a verb. Later ones may be options' values.
fn path_of(mut words: &[String]) -> Vec<&str> {
    let (mut path, valued) = (Vec::new(), format!("{AIMS} {VALUED}"));
    while !words.is_empty()
        && !parts(&path).any(|part| verb(part).or(weak_verb(part)).is_some())
        && path.len() < 16
    {
        let rest = Arguments::leading(words, &valued).1;
        let run = rest.iter().take_while(|word| !word.starts_with('-')).count();
        path.extend(rest[..run].iter().map(String::as_str).filter(|word| !word.contains('/')));
        words = &rest[run..];
    }
    path
}

fn parts<'a>(path: &[&'a str]) -> impl Iterator<Item = &'a str> {
    path.iter().flat_map(|word| word.split(':'))
}

fn first_word(part: &str) -> &str {
    part.split('-').find(|word| !is_one_of(word, "batch admin transact")).unwrap_or(part)
}

fn verb(part: &str) -> Option<Effect> {
    let changes = is_one_of(part, CHANGES) || is_one_of(first_word(part), CHANGES);
    (changes || is_one_of(first_word(part), READS)).then_some(Effect::changes_if(changes))
}

fn weak_verb(part: &str) -> Option<Effect> {
    let changes = is_one_of(first_word(part), WEAK_CHANGES);
    (changes || is_one_of(part, WEAK_READS)).then_some(Effect::changes_if(changes))
}

fn of_path(program: &str, path: &[&str]) -> Effect {
    parts(path).find_map(verb).or_else(|| parts(path).find_map(weak_verb)).unwrap_or_else(|| match program {
        "vercel" | "vc" => Effect::Changes,
        _ if is_one_of(program, ALWAYS_A_VERB) && !path.is_empty() => Effect::Unclear,
        _ => path.iter().take(2).map(|word| Effect::short_of_change(word)).max().unwrap_or(Effect::Reads),
    })
}

/// `aws SERVICE OPERATION`, of which only the reads follow a pattern.
fn of_aws(path: &[&str]) -> Effect {
    match *path {
        ["configure" | "sso", ..] | [] | [_] => Effect::Reads,
        [_, operation, ..]
            if is_one_of(operation, AWS_READS) || is_one_of(first_word(operation), AWS_READS) =>
        {
            Effect::Reads
        }
        [_, operation, ..] if Effect::short_of_change(operation) == Effect::Unclear => Effect::Unclear,
        [_, operation, ..] => verb(operation).unwrap_or(Effect::Changes),
    }
}

fn of_database_shell(command: &Command, args: &Arguments, path: &[&str]) -> Option<Effect> {
    parts(path).find(|part| is_one_of(part, DATABASE_SHELLS))?;
    let inline = args.operands.iter().copied().filter(|operand| operand.contains(' '));
    let given = args.values("-c --command").chain(inline).chain(command.input.as_deref());
    Some(given.map(statements::sql).max().unwrap_or(Effect::Reads))
}

/// The source and the target of `cp` and its like. The source is only read.
fn copied<'a>(operands: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let mut paths =
        operands.iter().copied().skip_while(|operand| !is_one_of(operand, "cp copy scp sync rsync")).skip(1);
    // A lone dash, for the standard output, is no operand.
    Some((paths.next()?, paths.next().unwrap_or("-")))
}
