//! Programs that the guard does not know, such as a project's own scripts. Their names and their
//! first words are all that tell of a change.

use itertools::Itertools;

use crate::domain::guard::{
    act::{Act, Effect, Rule},
    names::urls_in,
    shell::{Arguments, Command, UNKNOWN, is_one_of, program_of},
};

const HOST_OPTIONS: &str = "-h -H --host --context --kube-context";
const MIGRATES: &str = "migrate migration migrations seed loaddata backfill truncate flush";
const DEPLOYS: &str = "deploy redeploy release publish provision promote rollback rollout upgrade downgrade destroy \
    teardown drop purge wipe reset restore restart delete remove cleanup push apply scale ship";
/// After one of the first, these are changes too: `db execute`, `database update`, `schema:sync`.
const OF_A_DATABASE: (&str, &str) =
    ("db database schema ecto", "execute update sync load setup create import");
/// On the stand's own machine, so are these.
const ON_A_HOST: &str = "install sync start stop update up down clear collectstatic";
/// Even after a change, as in `migrate status`, these mean that it only looks.
const QUERIES: &str =
    "status list ls check show info logs history current plan diff help validate verify version heads pull";
const CHECKS: &str = "test tests pytest spec lint format get describe preview";

/// Their operands name scripts or tasks, word by word. Another program's first operand counts only whole.
const RUNNERS: &str = "make just task rake rails bundle npm yarn pnpm mix dotnet composer poetry uv pipenv doppler \
    sh bash zsh prisma typeorm sequelize knex drizzle-kit flask django-admin tsx ts-node go cargo mvn gradle sqlx atlas fab";
const INTERPRETERS: &str = "python node ruby perl php deno bun";
const MIGRATORS: &str =
    "dbmate goose flyway liquibase alembic migrate pgloader pg_repack pt-online-schema-change gh-ost";
/// Their operands are names of users, units and processes.
const OBSERVERS: &str =
    "id groups ps pgrep pidof journalctl systemctl service stern k9s last lsof getent top crontab";
const SCRIPT_FILES: &str = "sh bash py js mjs cjs ts rb pl php";

pub fn act(command: &Command) -> Act {
    let args = Arguments::of(&command.args, HOST_OPTIONS);
    let is_trial = is_rehearsal(&command.args)
        || args.has("--plan")
        || args.operands.last() == Some(&"help")
        || is_one_of(&command.program, "make sh bash") && args.has("-n");
    let act = match rule_of(command).filter(|_| !is_trial) {
        Some(rule) => Act::new(rule, Effect::Changes),
        None => Act::new(Rule::UNREADABLE, Effect::short_of_change(&command.program)),
    };
    // A migration goes where its database is, whatever else has been exported.
    let is_for_it = |value: &&String| act.rule.id != Rule::MIGRATION.id || !value.starts_with("http");
    let variables = command.environment.iter().map(|(_, value)| value).filter(is_for_it);
    let words = command.args.iter().filter(|arg| !arg.starts_with(UNKNOWN)).chain(variables).collect_vec();
    act.mentioning(words.iter().copied().chain(&command.around).chain([&command.path]))
        .mentioning(command.input.as_deref().filter(|_| is_interpreter(&command.program)))
        .aimed_at(args.values(HOST_OPTIONS))
        .connecting_to(words.iter().flat_map(|word| urls_in(word)))
}

/// What a container on this machine is started with.
pub fn in_container(command: &Command, verb: &str) -> Act {
    let runs = is_one_of(verb, "run exec");
    let args = command.args.iter().skip_while(|arg| *arg != verb).skip(1).filter(|_| runs).cloned().collect();
    act(&Command { args, program: "sh".into(), ..command.clone() })
}

/// Whether an option says that nothing is really to be done.
pub fn is_rehearsal(args: &[String]) -> bool {
    const OPTIONS: &str = "--dry-run --dry-run=client --dry-run=server --dry-run=true --dryrun --help -help --check \
        --what-if --syntax-check --list-hosts --list-tasks --pretend --preview-only --list";
    args.iter().any(|arg| is_one_of(arg, OPTIONS)) || args.last().is_some_and(|last| last == "-h")
}

fn is_interpreter(program: &str) -> bool {
    is_one_of(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), INTERPRETERS)
}

fn rule_of(command: &Command) -> Option<Rule> {
    let mut is_of_a_database = command.variable("DATABASE_URL").is_some();
    let mut rule = Some(Rule::MIGRATION).filter(|_| is_one_of(&command.program, MIGRATORS));
    for word in words_of(command) {
        let is = |list| is_one_of(&word, list);
        // Each of make's targets stands alone.
        if (is(QUERIES) || is(CHECKS) && rule.is_none()) && command.program != "make" {
            return None;
        }
        is_of_a_database |= is(OF_A_DATABASE.0);
        if is(MIGRATES) || is(MIGRATORS) || is_of_a_database && (is(OF_A_DATABASE.1) || is(DEPLOYS)) {
            rule = rule.or(Some(Rule::MIGRATION));
        } else if is(DEPLOYS) || is(ON_A_HOST) && !command.hosts.is_empty() {
            rule = rule.or(Some(Rule::SCRIPT));
        }
    }
    rule
}

/// The words that say what it does, in order.
fn words_of(command: &Command) -> Vec<String> {
    let program = command.program.as_str();
    let is_script =
        is_script_file(program) || command.path.starts_with('.') || command.path.contains("scripts/");
    let operands = own_operands(command);
    let phrases = if is_script || is_one_of(program, MIGRATORS) {
        [program].into_iter().chain(operands).collect()
    } else if is_one_of(program, RUNNERS) || is_interpreter(program) {
        // A package manager's own verbs are about packages.
        let is_its_own = is_one_of(program, "npm yarn pnpm cargo uv poetry")
            && operands.first().is_some_and(|verb| is_one_of(verb, "remove upgrade publish"));
        if is_its_own || program == "perl" && Arguments::of(&command.args, "-e").has("-i") {
            Vec::new()
        } else {
            operands
        }
    } else {
        operands
            .into_iter()
            .take(1)
            .filter(|verb| !is_one_of(program, OBSERVERS) && verb.chars().all(char::is_alphabetic))
            .collect()
    };
    let is_a_name = |phrase: &str| phrase.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
    let phrases = phrases
        .into_iter()
        .map(|phrase| if is_script_file(phrase) { program_of(phrase) } else { phrase.to_lowercase() });
    let words = |phrase: String| {
        // In a name such as `acme-test`, a later word is no reason to think that nothing changes.
        let words = phrase.split(|c: char| !c.is_alphanumeric()).enumerate();
        words
            .filter(|(at, word)| *at == 0 || is_script_file(&phrase) || !is_one_of(word, CHECKS))
            .map(|(_, word)| word.to_owned())
            .collect_vec()
    };
    phrases.filter(|phrase| is_a_name(phrase)).take(8).flat_map(words).collect()
}

/// Without what may be an option's value, and without a known program that it carries.
fn own_operands(command: &Command) -> Vec<&str> {
    let takes_a_value =
        |word: &str| word.starts_with("--") && !word.contains('=') && !is_one_of(word, "-- --rm --silent");
    let before = [""].into_iter().chain(command.args.iter().map(String::as_str));
    let operands =
        before.zip(&command.args).filter(|(before, word)| !word.starts_with('-') && !takes_a_value(before));
    operands.map(|(_, word)| word.as_str()).take_while(|word| !super::is_known(&program_of(word))).collect()
}

fn is_script_file(word: &str) -> bool {
    !word.contains(' ')
        && word.rsplit_once('.').is_some_and(|(_, extension)| is_one_of(extension, SCRIPT_FILES))
}
