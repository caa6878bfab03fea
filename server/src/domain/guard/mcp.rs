//! What a call to another server's MCP tool would do, by the tool's name and all its strings.

use std::sync::LazyLock;

use heck::ToSnakeCase;
use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use super::{
    act::{Act, Effect, Rule},
    names::{repository_of, urls_in},
    programs::statements,
    shell::is_one_of,
};
use crate::json;

const CHANGING_WORDS: &str = "create update delete remove apply deploy write exec execute run restart scale patch set \
    put post insert drop upload push merge rollback";
const READING_WORDS: &str = "get list describe read search show";
/// A tool that is named with one of these only talks about things.
const TALK: &str = "issue message comment pull email mail note page ticket review";
/// In such a tool, or one that writes a file, the arguments of these names are prose.
const PROSE: &str = "title body text message description comment summary content subject";

pub struct ToolCall<'a> {
    tool: &'a str,
    /// The tool's own name, in snake case.
    name: String,
    /// Each with the name of its argument.
    strings: Vec<(String, &'a str)>,
}

impl<'a> ToolCall<'a> {
    pub fn new(tool: &'a str, arguments: &'a Value) -> Self {
        let mut call = Self {
            tool,
            name: tool.splitn(3, "__").last().unwrap_or(tool).to_snake_case(),
            strings: Vec::new(),
        };
        let has_prose = call.says(TALK) || call.says("file");
        let strings = json::strings(arguments).map(|(key, text)| (key.to_snake_case(), text));
        call.strings = strings
            .filter(|(key, text)| !(has_prose && is_one_of(key, PROSE) && text.contains(' ')))
            .collect();
        call
    }

    fn says(&self, words: &str) -> bool {
        self.name.split('_').any(|word| is_one_of(word, words))
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.strings.iter().map(|(_, text)| *text)
    }

    fn values(&self, keys: &'static str) -> impl Iterator<Item = &'a str> {
        self.strings.iter().filter(move |(key, _)| is_one_of(key, keys)).map(|(_, text)| *text)
    }

    /// The shell commands that it carries, each as it would be run from here.
    pub fn scripts(&self) -> impl Iterator<Item = String> {
        self.values("command cmd script").map(|script| {
            let words = self.values("host hostname").next().map(|host| ["ssh", host, script]);
            words.and_then(|words| shlex::try_join(words).ok()).unwrap_or_else(|| script.into())
        })
    }

    pub fn acts(&self) -> Vec<Act> {
        let only_reads = self.name.split('_').next().is_some_and(|verb| is_one_of(verb, READING_WORDS))
            && !self.says("and or");
        let has_a_verb = self
            .values("command action operation verb")
            .any(|verb| is_one_of(&verb.to_lowercase(), CHANGING_WORDS));
        let sends =
            self.values("method").any(|method| is_one_of(&method.to_uppercase(), "POST PUT PATCH DELETE"));
        let writes = self
            .values("sql statement")
            .chain(self.texts().filter(|text| looks_like_sql(text)))
            .any(|sql| statements::sql(sql) == Effect::Changes);

        let by_name = self
            .act(Rule::MCP_TOOL, Effect::changes_if(self.says(CHANGING_WORDS) && !only_reads || has_a_verb));
        let others = [(Rule::SQL, writes), (Rule::HTTP, sends)].into_iter().filter(|(_, changes)| *changes);
        [by_name].into_iter().chain(others.map(|(rule, _)| self.act(rule, Effect::Changes))).collect()
    }

    fn act(&self, rule: Rule, effect: Effect) -> Act {
        let changes_code = !self.says(TALK) || self.says("merge");
        let on_github = self.values("owner").zip(self.values("repo")).filter(|_| changes_code);
        Act { line: format!("{}\n{}", self.tool, self.texts().join("\n")), ..Act::new(rule, effect) }
            .mentioning(self.texts())
            .mentioning(self.texts().filter(|text| text.ends_with(".git")).map(repository_of))
            .mentioning(on_github.map(|(owner, repo)| format!("github.com/{owner}/{repo}")))
            .aimed_at(self.values("host hostname context kube_context"))
            .connecting_to(self.texts().flat_map(urls_in))
    }
}

/// Prose may start with "Update" or "Create" too.
fn looks_like_sql(text: &str) -> bool {
    static WRITE: LazyLock<Regex> = LazyLock::new(|| {
        let objects = "table|index|unique|view|schema|database|user|role|function|trigger|sequence|extension|type|materialized|or";
        Regex::new(&format!(r"(?i-u)\b(insert\s+into|update\s+[[:graph:]]+\s+set|delete\s+from|(drop|alter|create)\s+({objects})\s|truncate\s|(grant|revoke)\s|flushall|flushdb)")).expect("the pattern is valid")
    });
    WRITE.is_match(text)
}
