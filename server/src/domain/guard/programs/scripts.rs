//! Programs that the guard does not know, such as a project's own scripts. Their names and their
//! first words are all that tell of a change.

use crate::domain::guard::{
    act::{Act, Effect, Rule},
    names::urls_in,
    shell::{Arguments, Command, is_one_of, program_of},
};

const HOST_OPTIONS: &str = "-h --host --context --kube-context";
const MIGRATES: &str = "migrate migration migrations seed loaddata backfill truncate flush dbmate goose flyway liquibase alembic";
const DEPLOYS: &str = "deploy redeploy release publish provision promote rollback rollout upgrade downgrade destroy \
    teardown drop purge wipe reset restore restart delete remove cleanup push apply";
const ONLY_LOOKS: &str = "status list ls check show info logs history current plan diff help test tests lint validate \
    verify get describe preview version heads pull spec";
const SCRIPT_FILES: &str = "sh bash py js mjs cjs ts rb pl php";

pub fn act(command: &Command) -> Act {
    let args = Arguments::of(&command.args, HOST_OPTIONS);
    let operands = args.operands.iter().copied().take_while(|operand| !super::is_known(&program_of(operand)));
    let mut words = words_of_file(&command.program);
    words.extend(operands.take(6).flat_map(words_of_operand));
    let says = |list| words.iter().any(|word| is_one_of(word, list));

    let act =
        if says(ONLY_LOOKS) || is_rehearsal(&command.args) || command.program == "make" && args.has("-n") {
            Act::new(Rule::UNREADABLE, Effect::Reads)
        } else if says(MIGRATES) {
            Act::new(Rule::MIGRATION, Effect::Changes)
        } else if says(DEPLOYS) {
            Act::new(Rule::SCRIPT, Effect::Changes)
        } else {
            Act::new(Rule::UNREADABLE, Effect::short_of_change(&command.program))
        };
    let variables = command.environment.iter().map(|(_, value)| value);
    act.or_anywhere_in(command, command.args.iter().chain([&command.path]))
        .mentioning(command.input.as_deref().filter(|_| is_interpreter(&command.program)))
        .aimed_at(args.values(HOST_OPTIONS))
        .connecting_to(command.args.iter().chain(variables).flat_map(|word| urls_in(word)))
}

/// What a container on this machine is started with.
pub fn in_container(command: &Command, verb: &str) -> Act {
    let runs = is_one_of(verb, "run exec");
    let args = command.args.iter().skip_while(|arg| *arg != verb).skip(1).filter(|_| runs).cloned().collect();
    act(&Command { args, ..command.clone() })
}

/// Whether an option says that nothing is really to be done.
pub fn is_rehearsal(args: &[String]) -> bool {
    const OPTIONS: &str = "--dry-run --dry-run=client --dry-run=server --dry-run=true --dryrun --help -help --check \
        --what-if --syntax-check --list-hosts --list-tasks --pretend --preview-only --plan --list";
    args.iter().any(|arg| is_one_of(arg, OPTIONS))
}

fn is_interpreter(program: &str) -> bool {
    is_one_of(
        program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'),
        "python node ruby perl php deno bun",
    )
}

fn words_of_file(name: &str) -> Vec<String> {
    name.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
}

/// The words of `scripts/deploy_all.py`, of `db:migrate` and of `deploy-live`, but not those of a host's name.
fn words_of_operand(operand: &str) -> Vec<String> {
    if operand.rsplit_once('.').is_some_and(|(_, extension)| is_one_of(extension, SCRIPT_FILES))
        && !operand.contains(' ')
    {
        return words_of_file(&program_of(operand));
    }
    let is_plain = operand.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c));
    let first_words = operand.split(':').filter_map(|part| part.split(['-', '_']).next());
    first_words.filter(|_| is_plain).map(str::to_lowercase).collect()
}
