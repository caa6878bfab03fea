//! The names by which a command can reach a stand, and finding them in an act.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use shared::{AccessKind, Capability, Stand, StandId};

use super::act::{Act, Reach, Rule};

pub const SHORTEST: usize = 3;

/// The fields of an `other` entry that name the stand to a cloud's or a host's own CLI.
const OTHER_NAMES: [&str; 8] =
    ["app", "project", "profile", "subscription", "cluster", "stack", "site", "bucket"];

#[derive(Clone)]
pub struct Name {
    pub text: String,
    /// That of the entry which holds it; `None` for the host of the stand's URL.
    pub capability: Option<Capability>,
    pub stand: StandId,
}

impl Name {
    pub fn all_of(id: StandId, stand: &Stand) -> Vec<Self> {
        let of_entries = stand.access.iter().flat_map(|entry| {
            entry.fields.iter().filter_map(|(field, value)| {
                let text = match (entry.kind, field.as_str()) {
                    (AccessKind::Ssh, "alias" | "host") | (AccessKind::Db, "host") => {
                        host_of(value.text()?).into()
                    }
                    (AccessKind::Kubectl, "context") => value.text()?.into(),
                    (AccessKind::Gitops, "repo") => repository_of(value.text()?),
                    (AccessKind::Other, field) if OTHER_NAMES.contains(&field) => value.text()?.into(),
                    _ => return None,
                };
                Some((text, Some(entry.kind.capability().unwrap_or(Capability::Deploy))))
            })
        });
        let names = stand.base_url.iter().map(|url| (host_of(url).to_owned(), None)).chain(of_entries);
        names
            .map(|(text, capability)| (text.to_lowercase(), capability))
            .filter(|(text, _)| text.chars().count() >= SHORTEST)
            .unique()
            .map(|(text, capability)| Self { text, capability, stand: id })
            .collect()
    }

    /// Whether what `rule` sees as a change is one to the thing of this name.
    pub fn agrees_with(&self, rule: Rule, is_aim: bool) -> bool {
        let is_machine = matches!(self.capability, Some(Capability::Ssh | Capability::Db));
        self.capability.is_none_or(|own| rule.capability == Some(own))
            || rule.reach == Reach::All
            || rule.reach == Reach::Machines && is_machine && is_aim
    }
}

/// Every stand's names, found in one pass over a text.
#[derive(Clone)]
pub struct Index {
    finder: AhoCorasick,
    /// By the finder's pattern: several stands may share a name.
    names: Vec<Vec<Name>>,
}

impl Index {
    pub fn new(names: impl Iterator<Item = Name>) -> Self {
        let names = names.into_group_map_by(|name| name.text.clone()).into_iter().collect::<BTreeMap<_, _>>();
        let finder = AhoCorasick::new(names.keys()).expect("the names are few and short");
        Self { finder, names: names.into_values().collect() }
    }

    /// Each name in the act, with all who bear it, and whether the act is aimed at it.
    pub fn find(&self, act: &Act) -> impl Iterator<Item = (&[Name], bool)> {
        let mut found = BTreeMap::new();
        for (texts, is_aim) in [(&act.mentions, false), (&act.aims, true)] {
            for text in texts.iter().map(|text| text.to_lowercase()) {
                let hits = self.finder.find_overlapping_iter(&text).filter(|hit| {
                    let is_bare = !text[hit.range()].contains(['.', '-', '/']);
                    (is_aim || !is_bare)
                        && is_edge(text[..hit.start()].chars().rev())
                        && is_edge(text[hit.end()..].chars())
                });
                found.extend(hits.map(|hit| (hit.pattern().as_usize(), is_aim)));
            }
        }
        found.into_iter().map(|(pattern, is_aim)| (self.names[pattern].as_slice(), is_aim))
    }
}

/// Whether a token ends where these characters begin. A full stop ends one only if nothing goes on after it.
fn is_edge(mut beyond: impl Iterator<Item = char>) -> bool {
    let goes_on = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    match beyond.next() {
        Some('.') => !beyond.next().is_some_and(goes_on),
        next => !next.is_some_and(goes_on),
    }
}

/// `host` of `host:22`, `user@host:path` or `scheme://user:word@host/path`; of several hosts, all.
pub fn host_of(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    // A password that holds one of those ends the authority too early, and leaves no port after its colon.
    let is_cut = address.contains("://")
        && authority.split_once(':').is_some_and(|(_, it)| !it.contains('@') && it.parse::<u16>().is_err());
    let host = match rest.rsplit_once('@').filter(|_| is_cut) {
        Some((_, after)) => after.split(['/', '?', '#']).next().unwrap_or_default(),
        None => authority.rsplit('@').next().unwrap_or_default(),
    };
    match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next().unwrap_or_default(),
        None if host.contains(',') || host.parse::<std::net::Ipv6Addr>().is_ok() => host,
        None => host.split(':').next().unwrap_or_default(),
    }
}

pub fn urls_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "'\"()<>".contains(c)).filter(|word| word.contains("://"))
}

/// `host/org/repo`, however the repository's address is written.
pub fn repository_of(address: &str) -> String {
    let path = match address.split_once("://") {
        Some((_, rest)) => rest.split_once('/'),
        None => address.split_once([':', '/']),
    };
    let path = path.map_or("", |(_, path)| path).trim_matches('/').trim_end_matches(".git");
    [host_of(address), path].iter().filter(|part| !part.is_empty()).join("/")
}
