//! The policy in force somewhere: each value, and the layer that set it.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use regex::Regex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shared::{Capability, Grant, GuardMode, Layer, Preset, Setting, SpawnPolicy, Stand, StandKind};

use super::layer::{self, MOST_ITEMS, PatternText};
use crate::{
    domain::secrets::Exemptions,
    error::{Error, Result},
};

/// Cheap to clone: a scope with no layer of its own shares all this with the one above.
#[derive(Clone)]
pub struct Policy {
    pub layers: Vec<String>,
    pub ignored: Vec<String>,
    settings: Arc<IndexMap<String, Setting>>,
    pub patterns: Arc<[Pattern]>,
    pub exemptions: Arc<Exemptions>,
}

pub struct Pattern {
    pub id: String,
    pub capability: Option<Capability>,
    command: Option<Regex>,
    change: Regex,
}

impl Pattern {
    pub fn matches(&self, line: &str) -> bool {
        self.command.iter().chain([&self.change]).all(|regex| regex.is_match(line))
    }
}

fn preset(preset: Preset) -> Value {
    let (test, live, mode, spawn, test_secrets) = match preset {
        Preset::Default => ("full", "read", "block", "allow", false),
        Preset::Strict => ("ask", "none", "block", "ask", false),
        Preset::Trusted => ("full", "full", "log", "allow", true),
    };
    json!({
        "preset": preset,
        "levels": { "local": { "default": "full" }, "test": { "default": test }, "live": { "default": live } },
        "guard": { "mode": mode, "disable": [], "patterns": [] },
        "secrets": {
            "disable": [],
            "allow": [],
            "test_secrets": { "local": test_secrets, "test": test_secrets },
            "expose_test_secrets_to_agents": false,
        },
        "handoffs": { "spawn": spawn },
    })
}

impl Policy {
    /// The preset that `text` chooses, with `text` over it.
    pub fn global(text: &str) -> Result<Self> {
        let layer = layer::parse(text, true)?;
        let chosen = layer.get("preset").and_then(Value::as_str).and_then(Preset::parse).unwrap_or_default();
        let blank = Self {
            layers: Vec::new(),
            ignored: Vec::new(),
            settings: Arc::default(),
            patterns: Arc::new([]),
            exemptions: Arc::default(),
        };
        let values = preset(chosen).as_object().cloned().unwrap_or_default();
        blank.under(format!("preset:{chosen}"), &values)?.under("global".into(), &layer)
    }

    pub fn try_with(&self, name: String, text: &str) -> Result<Self> {
        self.under(name, &layer::parse(text, false)?)
    }

    /// A broken layer is skipped, and listed.
    pub fn with(&self, name: String, text: &str) -> Self {
        self.try_with(name.clone(), text).unwrap_or_else(|error| {
            let mut policy = self.clone();
            policy.ignored.push(format!("{name}: {error}"));
            policy.layers.push(name);
            policy
        })
    }

    fn under(&self, name: String, layer: &Layer) -> Result<Self> {
        let mut policy = self.clone();
        if !layer.is_empty() {
            apply(Arc::make_mut(&mut policy.settings), "", layer, &name)?;
            policy.compile()?;
        }
        policy.layers.push(name);
        Ok(policy)
    }

    fn compile(&mut self) -> Result<()> {
        let pattern = |text: PatternText| {
            let compile = |regex: layer::RegexText| layer::compile("guard.patterns", &regex.0);
            let (command, change) = (text.command.map(compile).transpose()?, compile(text.change)?);
            Ok(Pattern { id: text.id, capability: text.capability, command, change })
        };
        self.patterns =
            self.get::<Vec<_>>("guard.patterns").into_iter().map(pattern).collect::<Result<_>>()?;
        let in_full = |regex: String| {
            layer::compile("secrets.allow", &regex)
                .and_then(|_| layer::compile("secrets.allow", &format!("^(?:{regex})$")))
        };
        let allowed = self.get::<Vec<_>>("secrets.allow").into_iter().map(in_full).collect::<Result<_>>()?;
        self.exemptions = Arc::new(Exemptions { disabled: self.get("secrets.disable"), allowed });
        Ok(())
    }

    pub fn settings(&self) -> impl Iterator<Item = &Setting> {
        self.settings.values()
    }

    /// For the keys that every preset sets.
    fn get<T: DeserializeOwned>(&self, key: &str) -> T {
        T::deserialize(&self.settings[key].value).expect("the layers were read against the schema")
    }

    pub fn preset(&self) -> Preset {
        self.get("preset")
    }

    pub fn mode(&self) -> GuardMode {
        self.get("guard.mode")
    }

    pub fn spawn(&self) -> SpawnPolicy {
        self.get("handoffs.spawn")
    }

    pub fn disabled_rules(&self) -> Vec<String> {
        self.get("guard.disable")
    }

    /// Each pattern as it was written.
    pub fn pattern_texts(&self) -> Vec<Value> {
        self.get("guard.patterns")
    }

    pub fn takes_test_secrets(&self, kind: StandKind) -> bool {
        kind != StandKind::Live && self.get(&format!("secrets.test_secrets.{kind}"))
    }

    pub fn exposes_test_secrets(&self, kind: StandKind) -> bool {
        self.takes_test_secrets(kind) && self.get("secrets.expose_test_secrets_to_agents")
    }

    /// The stand's override, else its level, else the policy's for the capability, else its default.
    pub fn grant(&self, stand: &Stand, capability: Option<Capability>) -> Grant {
        if let Some(level) = capability.and_then(|it| stand.overrides.get(&it).copied()).or(stand.level) {
            return Grant { level, layer: None };
        }
        let key = |name: &str| format!("levels.{}.{name}", stand.kind);
        let key = capability
            .map(|it| key(it.as_str()))
            .filter(|key| self.settings.contains_key(key))
            .unwrap_or_else(|| key("default"));
        Grant { level: self.get(&key), layer: Some(self.settings[&key].layer.clone()) }
    }
}

fn apply(settings: &mut IndexMap<String, Setting>, prefix: &str, layer: &Layer, name: &str) -> Result<()> {
    // A list is first replaced, then added to, then taken from.
    for (key, value) in layer.iter().sorted_by_key(|(key, _)| (key.ends_with('-'), key.ends_with('+'))) {
        let path = format!("{prefix}{}", key.trim_end_matches(['+', '-']));
        let value = match value {
            _ if matches!(path.as_str(), "$schema" | "description") => continue,
            Value::Object(inner) => {
                apply(settings, &format!("{path}."), inner, name)?;
                continue;
            }
            Value::Array(items) => {
                let list = settings
                    .get(&path)
                    .and_then(|it| it.value.as_array())
                    .filter(|_| key.ends_with(['+', '-']));
                edit_list(&path, list.cloned().unwrap_or_default(), items, !key.ends_with('-'))?
            }
            value => value.clone(),
        };
        settings.insert(path.clone(), Setting { key: path, value, layer: name.into() });
    }
    Ok(())
}

/// A pattern takes the place of an earlier one with its id.
fn edit_list(path: &str, mut list: Vec<Value>, items: &[Value], adds: bool) -> Result<Value> {
    let identity = |item: &Value| item.get("id").unwrap_or(item).clone();
    for item in items {
        list.retain(|other| identity(other) != identity(item));
        list.extend(adds.then(|| item.clone()));
    }
    if list.len() > MOST_ITEMS {
        return Err(Error::invalid(format!(
            "`{path}` would hold {} items, and the limit is {MOST_ITEMS}.",
            list.len()
        )));
    }
    Ok(list.into())
}
