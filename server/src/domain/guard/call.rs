//! A tool call as the guard sees it, and the acts in it.

use heck::ToSnakeCase;
use itertools::Itertools;
use serde_json::Value;

use super::{
    act::{Act, Effect, Rule},
    names::{repository_of, urls_in},
    own_home::OwnHome,
    programs::{self, statements},
    shell::{self, is_one_of},
};
use crate::json;

const CHANGING_WORDS: &str = "create update delete remove apply deploy write exec execute run restart scale patch set \
    put post insert drop upload push merge rollback";
const READING_WORDS: &str = "get list describe read search show";
/// In a tool that is named with one of the first, the arguments of these names are prose.
const MESSAGES: (&str, &str) = (
    "issue message comment pull email mail note page ticket review",
    "title body text message description comment summary content subject",
);
const HOST_ARGUMENTS: &str = "host hostname context kube_context";

pub struct Call {
    pub tool: String,
    pub input: Input,
    pub cwd: Option<String>,
}

pub enum Input {
    Shell(String),
    /// The arguments of another MCP server's tool.
    Mcp(Value),
    /// The paths that a file tool opens.
    Files(Vec<String>),
    /// JSON that cannot be held, such as that with half an emoji in it.
    Unreadable(String),
}

pub struct Intent {
    pub acts: Vec<Act>,
    /// How it reaches for the owner's role.
    pub trespass: Option<String>,
}

impl Call {
    pub fn text(&self) -> String {
        match &self.input {
            Input::Shell(text) | Input::Unreadable(text) => text.clone(),
            Input::Mcp(arguments) => arguments.to_string(),
            Input::Files(paths) => paths.join(" "),
        }
    }

    pub(super) fn intent(&self, home: &OwnHome) -> Intent {
        let cwd = self.cwd.as_deref().unwrap_or("/");
        match &self.input {
            Input::Shell(script) => of_script(script, home, cwd),
            Input::Mcp(arguments) => of_mcp(&self.tool, arguments, home, cwd),
            Input::Files(paths) => Intent { acts: Vec::new(), trespass: home.opened(paths, cwd) },
            Input::Unreadable(text) => {
                Intent { acts: vec![programs::unreadable(text)], trespass: home.named_in(text) }
            }
        }
    }
}

fn of_script(script: &str, home: &OwnHome, cwd: &str) -> Intent {
    let reading = shell::read(script, &home.variables(cwd));
    let trespass = reading.commands.iter().find_map(|command| home.reached_by(command, cwd));
    let trespass = trespass.or_else(|| reading.unread.iter().find_map(|script| home.named_in(script)));
    Intent { acts: programs::acts(&reading), trespass }
}

fn of_mcp(tool: &str, arguments: &Value, home: &OwnHome, cwd: &str) -> Intent {
    let name = tool.splitn(3, "__").last().unwrap_or(tool).to_snake_case();
    let says = |list| name.split('_').any(|word| is_one_of(word, list));
    let only_reads =
        name.split('_').next().is_some_and(|verb| is_one_of(verb, READING_WORDS)) && !says("and or");

    let mut strings = json::strings(arguments).map(|(key, text)| (key.to_snake_case(), text)).collect_vec();
    strings.retain(|(key, text)| !(says(MESSAGES.0) && is_one_of(key, MESSAGES.1) && text.contains(' ')));
    let of = |keys| strings.iter().filter(move |(key, _)| is_one_of(key, keys)).map(|(_, text)| *text);
    let texts = || strings.iter().map(|(_, text)| *text);

    let act = |rule, effect| {
        Act { line: format!("{tool}\n{}", texts().join("\n")), ..Act::new(rule, effect) }
            .mentioning(texts())
            .mentioning(texts().filter(|text| text.ends_with(".git")).map(repository_of))
            .mentioning(of("owner").zip(of("repo")).map(|(owner, repo)| format!("github.com/{owner}/{repo}")))
            .aimed_at(of(HOST_ARGUMENTS))
            .connecting_to(texts().flat_map(urls_in))
    };
    let is_a_write = |text: &str| {
        text.contains(' ') && statements::sql(text) == Effect::Changes
            || is_one_of(&text.to_lowercase(), "flushall flushdb")
    };
    let sends = of("method").any(|method| is_one_of(&method.to_uppercase(), "POST PUT PATCH DELETE"));
    let mut intent = Intent {
        acts: vec![
            act(Rule::MCP_TOOL, Effect::changes_if(says(CHANGING_WORDS) && !only_reads)),
            act(Rule::SQL, Effect::changes_if(texts().any(is_a_write))),
            act(Rule::HTTP, Effect::changes_if(sends)),
        ],
        trespass: texts().find_map(|text| home.named_in(text)),
    };
    intent.acts.retain(|act| act.rule.id == Rule::MCP_TOOL.id || act.effect == Effect::Changes);
    for script in of("command cmd script").map(|script| of_script(script, home, cwd)) {
        intent.acts.extend(script.acts);
        intent.trespass = intent.trespass.or(script.trespass);
    }
    intent
}
