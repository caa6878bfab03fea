//! What one layer may hold. These types are only its schema: layers are merged as JSON.

#![expect(dead_code, reason = "the schema is what reads these fields")]

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use shared::{Capability, GuardMode, Layer, Level, Preset, SpawnPolicy};

use crate::{
    domain::secrets,
    error::{Error, Result},
    json,
    lenient::{Reader, same_key},
};

pub const MOST_ITEMS: usize = 50;
const LONGEST_REGEX: usize = 200;
const LONGEST_LAYER: usize = 200_000;

/// One layer of relaybay's policy. A later layer wins: objects merge, and other values replace.
/// `key+` adds to the list that the layers before left, and `key-` then takes items out of it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    /// A note for whoever reads the layer.
    description: Option<String>,
    /// What the layers start from. Only the global layer may choose it.
    preset: Option<Preset>,
    /// What agents may do on each kind of stand, unless the stand says otherwise.
    levels: Option<Kinds>,
    guard: Option<Guard>,
    secrets: Option<Secrets>,
    handoffs: Option<Handoffs>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Kinds {
    local: Option<Levels>,
    test: Option<Levels>,
    live: Option<Levels>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Levels {
    /// For each capability that has no level of its own.
    default: Option<Level>,
    sign_in: Option<Level>,
    ssh: Option<Level>,
    kubectl: Option<Level>,
    db: Option<Level>,
    deploy: Option<Level>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Guard {
    mode: Option<GuardMode>,
    /// The ids of the rules and patterns that count nothing as a change.
    disable: Option<List<String>>,
    #[serde(rename = "disable+")]
    disable_more: Option<List<String>>,
    #[serde(rename = "disable-")]
    disable_fewer: Option<List<String>>,
    /// Further commands that count as a change.
    patterns: Option<List<PatternText>>,
    #[serde(rename = "patterns+")]
    patterns_more: Option<List<PatternText>>,
    /// Patterns, or their ids.
    #[serde(rename = "patterns-")]
    patterns_fewer: Option<List<Value>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PatternText {
    #[schemars(length(max = 40))]
    pub id: String,
    /// The pattern counts only for a stand's names of this capability, and for its URL's host.
    pub capability: Option<Capability>,
    /// If given, this must match too. It is for the program.
    pub command: Option<RegexText>,
    /// Tried on each command of a script, with its arguments and its input.
    pub change: RegexText,
    #[schemars(length(max = 300))]
    description: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Secrets {
    /// The ids of the detectors that refuse nothing.
    disable: Option<List<String>>,
    #[serde(rename = "disable+")]
    disable_more: Option<List<String>>,
    #[serde(rename = "disable-")]
    disable_fewer: Option<List<String>>,
    /// A value that one of these matches in full is no secret.
    allow: Option<List<RegexText>>,
    #[serde(rename = "allow+")]
    allow_more: Option<List<RegexText>>,
    #[serde(rename = "allow-")]
    allow_fewer: Option<List<RegexText>>,
    /// On which kinds of stand the owner may keep test secrets.
    test_secrets: Option<TestSecrets>,
    expose_test_secrets_to_agents: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TestSecrets {
    local: Option<bool>,
    test: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Handoffs {
    /// Whether a handoff may start its agent.
    spawn: Option<SpawnPolicy>,
}

#[derive(Deserialize, JsonSchema)]
struct List<T>(#[schemars(length(max = MOST_ITEMS))] Vec<T>);

/// A regular expression, blind to letter case.
#[derive(Deserialize, JsonSchema)]
pub struct RegexText(#[schemars(length(max = LONGEST_REGEX))] pub String);

static READER: LazyLock<Reader<Document>> = LazyLock::new(|| Reader::new("key"));

pub fn schema() -> Value {
    let mut schema =
        json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "title": "relaybay policy" });
    schema
        .as_object_mut()
        .into_iter()
        .for_each(|head| head.extend(READER.schema().as_object().cloned().unwrap_or_default()));
    schema
}

/// The layer in `text`, with its keys and words as the schema spells them.
pub fn parse(text: &str, is_global: bool) -> Result<Layer> {
    if text.len() > LONGEST_LAYER {
        return Err(Error::invalid(format!("The layer is over {LONGEST_LAYER} bytes long. Shorten it.")));
    }
    let layer = json::parse_strictly(text)
        .map_err(|error| Error::invalid(format!("Cannot read the layer: {error:#}.")))?;
    let Value::Object(layer) = READER.conform(layer.into())? else { unreachable!("an object stays one") };
    if !is_global && layer.contains_key("preset") {
        return Err(Error::invalid("`preset` can be chosen only in the global layer. Set single keys here."));
    }
    for key in ["disable", "disable+", "disable-"] {
        let ids = layer.get("secrets").and_then(|it| it[key].as_array()).into_iter().flatten();
        ids.filter_map(Value::as_str).try_for_each(|id| secrets::check_id(&format!("secrets.{key}"), id))?;
    }
    for key in ["patterns", "patterns+"] {
        let patterns = layer.get("guard").and_then(|it| it[key].as_array()).into_iter().flatten();
        if let Some(id) = patterns.filter_map(|pattern| pattern["id"].as_str()).duplicates().next() {
            return Err(Error::invalid(format!(
                "`guard.{key}` has the id `{id}` twice. Give each pattern its own."
            )));
        }
    }
    Ok(layer)
}

pub fn compile(key: &str, pattern: &str) -> Result<Regex> {
    if pattern.contains('\u{8}') {
        return Err(Error::invalid(format!(
            "`{key}` holds a backspace, which is what \\b means in JSON. Write \\\\b."
        )));
    }
    RegexBuilder::new(pattern).case_insensitive(true).size_limit(2 << 20).build().map_err(|error| {
        let cause = error.to_string();
        Error::invalid(format!(
            "`{key}` holds a broken regular expression ({}).",
            cause.lines().last().unwrap_or_default()
        ))
    })
}

/// Objects merge key by key, other values replace, and `null` removes. A key may be a dotted path.
pub fn merge(layer: &mut Layer, patch: Layer) {
    for (key, value) in patch {
        let (key, value) = match key.split_once('.') {
            Some((first, rest)) => (first.to_owned(), json!({ rest: value })),
            None => (key, value),
        };
        let key = layer.keys().find(|known| same_key(known, &key)).cloned().unwrap_or(key);
        match value {
            Value::Object(patch) => {
                let mut inner = layer.get(&key).and_then(Value::as_object).cloned().unwrap_or_default();
                merge(&mut inner, patch);
                if inner.is_empty() { layer.shift_remove(&key) } else { layer.insert(key, inner.into()) }
            }
            Value::Null => layer.shift_remove(&key),
            value => layer.insert(key, value),
        };
    }
}
