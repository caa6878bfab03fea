//! A tool call as the guard sees it, and the acts in it.

use serde_json::Value;

use super::{
    act::Act,
    mcp::ToolCall,
    own_home::OwnHome,
    programs::{self, kubeconfig::Kubeconfig},
    shell,
};

pub struct Call {
    pub tool: String,
    pub input: Input,
    pub cwd: Option<String>,
    /// It goes on after the tool has answered.
    pub in_background: bool,
    /// The caller's `KUBECONFIG`, if the caller is on this machine.
    pub kubeconfig: Option<String>,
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
    pub fn new(tool: &str, input: Input, cwd: Option<String>) -> Self {
        Self { tool: tool.into(), input, cwd, in_background: false, kubeconfig: None }
    }

    pub fn text(&self) -> String {
        match &self.input {
            Input::Shell(text) | Input::Unreadable(text) => text.clone(),
            Input::Mcp(arguments) => arguments.to_string(),
            Input::Files(paths) => paths.join(" "),
        }
    }

    pub(super) fn intent(&self, home: &OwnHome) -> Intent {
        match &self.input {
            Input::Shell(script) => of_script(script, home, self.folder(), self.kubeconfig.as_deref()),
            Input::Mcp(arguments) => of_mcp(&ToolCall::new(&self.tool, arguments), home, self.folder()),
            Input::Files(paths) => Intent { acts: Vec::new(), trespass: home.opened(paths, self.folder()) },
            Input::Unreadable(text) => {
                Intent { acts: vec![programs::unreadable(text)], trespass: home.named_in(text) }
            }
        }
    }

    pub(super) fn folder(&self) -> &str {
        self.cwd.as_deref().unwrap_or("/")
    }
}

fn of_script(script: &str, home: &OwnHome, cwd: &str, kubeconfig: Option<&str>) -> Intent {
    let reading = shell::read(script, &home.variables(cwd));
    let trespass = reading.commands.iter().find_map(|command| home.reached_by(command, cwd));
    let trespass = trespass.or_else(|| reading.unread.iter().find_map(|script| home.named_in(script)));
    Intent { acts: programs::acts(&reading, Kubeconfig::new(kubeconfig, cwd)), trespass }
}

/// Another server runs its scripts with settings of its own.
fn of_mcp(call: &ToolCall, home: &OwnHome, cwd: &str) -> Intent {
    let mut intent =
        Intent { acts: call.acts(), trespass: call.texts().find_map(|text| home.named_in(text)) };
    for script in call.scripts().map(|script| of_script(&script, home, cwd, None)) {
        intent.acts.extend(script.acts);
        intent.trespass = intent.trespass.or(script.trespass);
    }
    intent
}
