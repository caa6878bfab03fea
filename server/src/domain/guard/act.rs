//! What a tool call would do, in terms that need no knowledge of the stands.

use shared::Capability;

use super::{
    names::host_of,
    shell::{Command, UNKNOWN},
};

/// One thing that a call does somewhere.
#[derive(Clone)]
pub struct Act {
    /// Where it connects. Here even a name that is a bare word counts.
    pub aims: Vec<String>,
    /// Other text, in which a name with a dot, dash or slash counts.
    pub mentions: Vec<String>,
    /// The rule that covers the program, whether or not this use of it changes anything.
    pub rule: Rule,
    pub effect: Effect,
    /// What the policy's own patterns are tried on.
    pub line: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Reads,
    /// It depends on what the guard cannot see, such as a file of SQL.
    Unclear,
    Changes,
}

impl Effect {
    pub fn changes_if(changes: bool) -> Self {
        if changes { Self::Changes } else { Self::Reads }
    }

    /// For the word that decides, when it is none of those that change something.
    pub fn short_of_change(word: &str) -> Self {
        if word.starts_with(UNKNOWN) { Self::Unclear } else { Self::Reads }
    }
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub id: &'static str,
    pub capability: Option<Capability>,
    pub reach: Reach,
}

/// Which of a stand's names a rule counts for, beside its URL's host and those of the rule's capability.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    NoOthers,
    /// Any machine that the program connects to: a database's host can be reached with ssh too.
    Machines,
    All,
}

macro_rules! rules {
    ($($name:ident = $id:literal, $capability:expr, $reach:ident;)+) => {
        impl Rule {
            $(pub const $name: Self = Self { id: $id, capability: $capability, reach: Reach::$reach };)+
            pub const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

rules! {
    KUBECTL = "kubectl-change", Some(Capability::Kubectl), NoOthers;
    HELM = "helm-change", Some(Capability::Deploy), All;
    TERRAFORM = "terraform-change", Some(Capability::Deploy), All;
    CLOUD = "cloud-change", Some(Capability::Deploy), All;
    SCRIPT = "deploy-script", Some(Capability::Deploy), All;
    GIT_PUSH = "git-push", Some(Capability::Deploy), Machines;
    DOCKER = "docker-change", Some(Capability::Ssh), All;
    SSH = "ssh-remote-change", Some(Capability::Ssh), Machines;
    SCP = "scp-to-host", Some(Capability::Ssh), Machines;
    SFTP = "sftp-session", Some(Capability::Ssh), Machines;
    SQL = "sql-change", Some(Capability::Db), Machines;
    MIGRATION = "db-migration", Some(Capability::Db), All;
    HTTP = "http-change", None, Machines;
    MCP_TOOL = "mcp-tool-name", None, All;
}

impl Rule {
    /// For what no rule covers. It cannot be disabled.
    pub const UNREADABLE: Self = Self { id: "unreadable", capability: None, reach: Reach::All };
}

impl Act {
    pub fn new(rule: Rule, effect: Effect) -> Self {
        Self { aims: Vec::new(), mentions: Vec::new(), rule, effect, line: String::new() }
    }

    pub fn aimed_at(mut self, aims: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.aims.extend(aims.into_iter().map(Into::into));
        self
    }

    /// Aimed at the hosts of addresses such as `user@host:22` or `https://host/path`.
    pub fn connecting_to<'a>(self, addresses: impl IntoIterator<Item = &'a str>) -> Self {
        self.aimed_at(addresses.into_iter().map(host_of))
    }

    pub fn mentioning(mut self, texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.mentions.extend(texts.into_iter().map(Into::into));
        self
    }

    /// Unless the command says where it goes, a name anywhere in or around it may be that.
    pub fn or_anywhere_in<'a>(self, command: &'a Command, own: impl IntoIterator<Item = &'a String>) -> Self {
        if self.aims.iter().any(|aim| !aim.contains(UNKNOWN)) {
            return self;
        }
        let variables = command.environment.iter().map(|(_, value)| value);
        self.mentioning(own.into_iter().chain(&command.around).chain(variables))
    }
}
