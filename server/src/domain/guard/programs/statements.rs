//! Whether what a database is told would change it.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::domain::guard::{
    act::Effect,
    shell::{UNKNOWN, is_one_of},
};

/// A statement that starts with one of these is a change.
const SQL_CHANGES: &str = "insert update delete drop alter create truncate grant revoke merge replace upsert rename \
    comment call exec execute do vacuum reindex cluster refresh optimize repair load lock kill flush reassign \
    shutdown purge flushall flushdb .import .restore";
/// So is one of the first before one of the others, wherever it stands: T-SQL needs no semicolon.
const SQL_DEFINITIONS: (&str, &str) = (
    "drop alter create truncate",
    "table index view database schema procedure proc function trigger sequence user role login",
);
const SQL_FUNCTIONS: &str = "pg_terminate_backend pg_cancel_backend pg_reload_conf pg_promote setval";
const SQL_INCLUDES: &str = "\\i \\ir \\include \\gexec \\. source .read";

const REDIS_READS: &str = "get mget getrange getbit strlen exists type ttl pttl keys scan dbsize info ping echo time \
    select auth hello quit exit monitor subscribe psubscribe pubsub dump object randomkey role lastsave slowlog \
    latency memory command hget hmget hgetall hkeys hvals hlen hexists hscan lrange llen lindex lpos smembers \
    sismember scard sscan srandmember sinter sunion sdiff zrange zrevrange zrangebyscore zrevrangebyscore zscore \
    zcard zcount zrank zrevrank zscan xrange xrevrange xlen xinfo xread xpending pfcount bitcount hstrlen zrangebylex zlexcount ft.search ft.info json.get multi exec";
/// These read if the word after them is one of the others.
const REDIS_GROUPS: (&str, &str) =
    ("config client cluster acl script", "get list info nodes slots whoami exists");

pub fn sql(text: &str) -> Effect {
    static TEXT_AND_COMMENTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"'(?:[^'\\]|\\[^']|\\'[a-zA-Z]|\\)*'|"[^"]*"|`[^`]*`|--[^\n]*|(?s:/\*.*?\*/)|(?m:^\s*#.*)"#,
        )
        .expect("the pattern is valid")
    });
    let code = TEXT_AND_COMMENTS.replace_all(text, " ").to_lowercase();
    // A client's own command, such as `\c shop` or `GO`, ends with its line.
    let is_own = |line: &str| line.trim_start().starts_with(['\\', '.']) || line.trim() == "go";
    let code =
        code.lines().map(|line| if is_own(line) { format!(";{line};") } else { line.into() }).join("\n");
    code.split(';').map(sql_statement).max().unwrap_or(Effect::Reads)
}

fn sql_statement(statement: &str) -> Effect {
    let words = statement.split(|c: char| !(c.is_alphanumeric() || "_\\.".contains(c) || c == UNKNOWN));
    let words = words.filter(|word| !word.is_empty()).collect_vec();
    let Some(&first) = words.first() else { return Effect::Reads };
    let holds = |list| words.iter().any(|word| is_one_of(word, list));
    let holds_a_write = || {
        words
            .iter()
            .tuple_windows()
            .any(|pair| matches!(pair, (&"insert" | &"merge", &"into") | (&"delete", &"from")))
            || words.iter().skip_while(|word| **word != "update").any(|word| *word == "set")
    };
    let defines = || {
        words
            .iter()
            .tuple_windows()
            .any(|(verb, object)| is_one_of(verb, SQL_DEFINITIONS.0) && is_one_of(object, SQL_DEFINITIONS.1))
    };
    let changes = match first {
        "explain" => holds("analyze analyse") && holds_a_write(),
        "show" | "describe" | "\\echo" => false,
        "select"
            if words
                .iter()
                .tuple_windows()
                .any(|(a, b)| *a == "into" && !is_one_of(b, "outfile dumpfile"))
                && !statement.contains('@') =>
        {
            true
        }
        "copy" | "\\copy" => !holds("to"),
        "set" => holds("global persist"),
        _ => is_one_of(first, SQL_CHANGES) || holds_a_write() || defines() || holds(SQL_FUNCTIONS),
    };
    let unseen = if holds("\\gexec") || is_one_of(first, SQL_INCLUDES) {
        Effect::Unclear
    } else {
        Effect::short_of_change(first)
    };
    Effect::changes_if(changes).max(unseen)
}

pub fn mongo(text: &str) -> Effect {
    static WRITES: LazyLock<Regex> = LazyLock::new(|| {
        let methods = "insert|update|delete|drop|remove|replaceOne|create|rename|save|bulkWrite|findOneAnd|findAndModify|grant|revoke|shutdown|killOp|stepDown";
        Regex::new(&format!(r#"\.\s*(?:{methods})[A-Za-z]*\s*\(|\$(?:out|merge)["']?\s*:|Command\(\s*\{{\s*["']?(?:{methods})"#))
            .expect("the pattern is valid")
    });
    Effect::changes_if(WRITES.is_match(text)).max(Effect::short_of_change(text.trim_start()))
}

/// Redis has far more commands that write than that read, so any other than these counts.
pub fn redis(text: &str) -> Effect {
    let command = |line: &str| {
        let mut words = line.split_whitespace();
        match (words.next()?, words.next().unwrap_or_default()) {
            (first, _) if first.starts_with(UNKNOWN) => Some(Effect::Unclear),
            (first, second) if is_one_of(first, REDIS_GROUPS.0) => {
                Some(Effect::changes_if(!is_one_of(second, REDIS_GROUPS.1)))
            }
            (first, _) => Some(Effect::changes_if(!is_one_of(first, REDIS_READS))),
        }
    };
    text.to_lowercase().lines().filter_map(command).max().unwrap_or(Effect::Reads)
}
