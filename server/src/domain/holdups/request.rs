//! A tool call that the owner is asked about: what makes two the same, and how one is shown.

use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use itertools::Itertools;
use serde_json::Value;
use shared::{Choice, Holdup, HoldupKind, Part, Ruling, SessionId, excerpt, limits};

use crate::{
    domain::secrets::{self, Hidden, Scan},
    json::Object,
};

/// A model words these anew each time, and they change nothing of what runs.
const REMARKS: [&str; 3] = ["description", "justification", "timeout"];

#[derive(Clone)]
pub struct Request {
    pub hook_id: String,
    pub subagent: Option<String>,
    pub tool: String,
    pub folder: Option<String>,
    pub input: Object,
}

impl Request {
    pub(super) fn kind(&self) -> HoldupKind {
        match self.tool.as_str() {
            "AskUserQuestion" => HoldupKind::Question,
            "ExitPlanMode" => HoldupKind::Plan,
            _ => HoldupKind::Permission,
        }
    }

    pub(super) fn command(&self) -> Option<&str> {
        self.input.get("command")?.as_str().filter(|_| self.tool == "Bash")
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        (&self.hook_id, &self.folder) == (&other.hook_id, &other.folder) && self.does_what(other)
    }

    /// A command may change the folder, and the owner's answers are added to a question's input.
    pub(super) fn led_to(&self, ran: &Self) -> bool {
        self.subagent == ran.subagent
            && (self.does_what(ran) || self.tool == ran.tool && self.kind() != HoldupKind::Permission)
    }

    fn does_what(&self, other: &Self) -> bool {
        let counts = |key: &&String| self.tool != "Bash" || !REMARKS.contains(&key.as_str());
        let mut keys = self.input.keys().chain(other.input.keys()).filter(counts);
        self.tool == other.tool && keys.all(|key| self.input.get(key) == other.input.get(key))
    }

    /// `can_answer`: the owner's answer would reach the agent. What is not shown whole cannot be allowed.
    pub(super) fn show(
        &self,
        kind: HoldupKind,
        session: SessionId,
        ruling: &Ruling,
        can_answer: bool,
    ) -> Holdup {
        let mut input = self.input.clone();
        let hidden = input.iter_mut().map(|(name, it)| secrets::mask_member(name, it, Scan::Thorough)).max();
        let mut parts = match kind {
            HoldupKind::Question => questions(&input),
            _ => input
                .iter()
                .sorted_by_key(|(name, _)| *name != "command")
                .map(|(name, value)| part(name, value))
                .collect(),
        };
        let fits = parts.iter().map(|part| part.text.len()).sum::<usize>() <= limits::RESULT;
        let is_whole = fits && hidden != Some(Hidden::More);
        for part in parts.iter_mut().filter(|part| !fits && part.text.len() > limits::NOTE) {
            part.text = format!("{}…", &part.text[..part.text.floor_char_boundary(limits::NOTE)]);
        }
        let is_a_call = matches!(kind, HoldupKind::Permission | HoldupKind::Guard);
        let may_stand = kind == HoldupKind::Permission && self.command().is_some() && !ruling.is_on_live;
        let choices = [
            (Choice::Allow, is_a_call && is_whole),
            (Choice::AllowForSession, may_stand && is_whole),
            (Choice::Deny, is_a_call),
            (Choice::Reply, !is_a_call),
        ];
        let choices = choices.into_iter().filter(|(_, holds)| can_answer && *holds).map(|(choice, _)| choice);
        Holdup {
            tool: Some(excerpt(&self.tool, limits::TITLE)),
            folder: self.folder.as_deref().map(|folder| secrets::keep(folder, limits::NOTE)),
            parts,
            touches: ruling.touches.clone(),
            choices: choices.chain([Choice::Dismiss]).collect(),
            ..super::blank(kind, session)
        }
    }
}

fn questions(input: &Object) -> Vec<Part> {
    let items = |list: Option<&Value>| list.and_then(Value::as_array).cloned().unwrap_or_default();
    let words = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let question = |it: &Value| {
        let options = items(it.get("options"))
            .into_iter()
            .map(|option| format!("• {}: {}", words(&option["label"]), words(&option["description"])));
        part("", &[words(&it["question"])].into_iter().chain(options).join("\n").into())
    };
    items(input.get("questions")).iter().map(question).collect()
}

fn part(name: &str, value: &Value) -> Part {
    let text = value.as_str().map_or_else(|| format!("{value:#}"), Into::into);
    Part { name: excerpt(name, limits::NAME), text: text.chars().map(visible).collect() }
}

/// A character that hides or reorders others would show another command than the one that runs.
fn visible(c: char) -> String {
    let hides = c.is_control() && !matches!(c, '\n' | '\t')
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c);
    if hides { c.escape_unicode().to_string() } else { c.into() }
}
