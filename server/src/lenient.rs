//! Reads what models and people ordinarily write, guided by the schema of the type to be read.
//!
//! Keys and enum values may be in any letter case, a number or a boolean may be a string and the
//! reverse, a list or an object may be JSON text, one text stands for a list of it, and `null` means
//! left out. Anything else that does not fit is refused with its path and what is allowed there.

use std::marker::PhantomData;

use itertools::Itertools;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use shared::excerpt;

use crate::{
    domain::secrets,
    error::{Error, Result},
};

pub struct Reader<T> {
    schema: Schema,
    /// What an object's members are called in messages, such as "argument".
    noun: &'static str,
    target: PhantomData<fn() -> T>,
}

impl<T: JsonSchema + DeserializeOwned> Reader<T> {
    pub fn new(noun: &'static str) -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|settings| {
                settings.inline_subschemas = true;
                settings.meta_schema = None;
            })
            .with_transform(RecursiveTransform(simplify));
        let schema = settings.into_generator().into_root_schema_for::<T>();
        Self { schema, noun, target: PhantomData }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// `value` as the schema spells it.
    pub fn conform(&self, value: Value) -> Result<Value> {
        Place { path: String::new(), noun: self.noun }.conform(value, self.schema.as_value())
    }

    /// The members that fit, and an error for each that does not, is unknown or is missing.
    pub fn conform_each(&self, given: Map<String, Value>) -> (Map<String, Value>, Vec<(String, Error)>) {
        let (place, mut schema) =
            (Place { path: String::new(), noun: self.noun }, self.schema.as_value().clone());
        let required = schema["required"].take();
        let required = required.as_array().into_iter().flatten().filter_map(Value::as_str);
        let missing =
            required.filter(|name| !given.iter().any(|(key, value)| same_key(name, key) && !value.is_null()));
        let mut misfits =
            missing.map(|name| (name.into(), place.missing(name, &schema["properties"][name]))).collect_vec();
        let mut members = Map::new();
        for (key, value) in given {
            match place.object([(key.clone(), value)].into_iter().collect(), &schema) {
                Ok(member) => members.extend(member.as_object().cloned().unwrap_or_default()),
                Err(error) => misfits.push((excerpt(&key, 60), error)),
            }
        }
        (members, misfits)
    }

    pub fn read(&self, value: Value) -> Result<T> {
        serde_json::from_value(self.conform(value)?).map_err(|error| Error::invalid(error.to_string()))
    }
}

/// Leaves plain types, which every MCP client understands: an optional value is just not required.
fn simplify(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    for noise in ["title", "format", "default"] {
        schema.shift_remove(noise);
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let Some(only) = types.iter().find(|name| *name != "null").cloned()
    {
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}

struct Place {
    path: String,
    noun: &'static str,
}

impl Place {
    fn member(&self, name: &str) -> Self {
        let path = if self.path.is_empty() { name.into() } else { format!("{}.{name}", self.path) };
        Self { path, noun: self.noun }
    }

    fn conform(&self, value: Value, schema: &Value) -> Result<Value> {
        let Some(kind) = schema["type"].as_str() else { return Ok(value) };
        let fitted = match (kind, convert(value, kind)) {
            ("object", Value::Object(members)) => return self.object(members, schema),
            ("array", Value::Array(items))
                if schema["maxItems"].as_u64().is_none_or(|max| items.len() as u64 <= max) =>
            {
                return self.array(items, &schema["items"]);
            }
            ("array", Value::String(only)) if schema["items"]["type"] == "string" => {
                return self.array(vec![only.into()], &schema["items"]);
            }
            ("string", Value::String(text)) => match schema["enum"].as_array() {
                Some(words) => words
                    .iter()
                    .find(|word| word.as_str().is_some_and(|word| word.eq_ignore_ascii_case(text.trim())))
                    .cloned()
                    .ok_or(Value::String(text)),
                None if schema["maxLength"].as_u64().is_some_and(|max| text.chars().count() as u64 > max) => {
                    Err(text.into())
                }
                None => Ok(Value::String(text)),
            },
            ("integer", value) if value.as_i64().is_some_and(|it| range(schema).contains(&it)) => Ok(value),
            ("boolean", value @ Value::Bool(_)) => Ok(value),
            (_, value) => Err(value),
        };
        fitted.map_err(|value| {
            let what = if self.path.is_empty() { "The document".into() } else { format!("`{}`", self.path) };
            Error::invalid(format!(
                "{what} must be {}, not {}.",
                expected(schema),
                secrets::keep(&value.to_string(), 60)
            ))
        })
    }

    fn array(&self, items: Vec<Value>, schema: &Value) -> Result<Value> {
        let item = |(index, item)| {
            Self { path: format!("{}[{index}]", self.path), noun: self.noun }.conform(item, schema)
        };
        items.into_iter().enumerate().map(item).collect()
    }

    fn object(&self, given: Map<String, Value>, schema: &Value) -> Result<Value> {
        let noun = self.noun;
        // An object whose members are not listed takes any, as they are.
        let Some(known) = schema["properties"].as_object() else {
            if schema["additionalProperties"] == false
                && let Some(name) = given.keys().next()
            {
                return Err(Error::invalid(format!(
                    "Unknown {noun} `{}`. There are none.",
                    excerpt(name, 60)
                )));
            }
            return Ok(given.into());
        };
        let mut members = Map::new();
        for (spelling, value) in given {
            let Some((name, schema)) = known.iter().find(|(name, _)| same_key(name, &spelling)) else {
                let (path, allowed) = (self.member(&excerpt(&spelling, 60)).path, known.keys().join(", "));
                return Err(Error::invalid(format!("Unknown {noun} `{path}`. Allowed: {allowed}.")));
            };
            if value.is_null() {
                continue;
            }
            let place = self.member(name);
            if members.insert(name.clone(), place.conform(value, schema)?).is_some() {
                return Err(Error::invalid(format!("`{}` is given twice. Keep one.", place.path)));
            }
        }
        let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        match required.find(|name| !members.contains_key(*name)) {
            None => Ok(members.into()),
            Some(name) => Err(self.missing(name, &known[name])),
        }
    }

    fn missing(&self, name: &str, schema: &Value) -> Error {
        Error::invalid(format!(
            "Missing {} `{}`, which takes {}.",
            self.noun,
            self.member(name).path,
            expected(schema)
        ))
    }
}

/// `next_step`, `NEXT_STEP`, `nextStep` and `next-step` are the same key. A dash at the end is an operator.
pub fn same_key(name: &str, spelling: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().filter(|byte| !b"_-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(name).eq(letters(spelling)) && name.ends_with('-') == spelling.ends_with('-')
}

/// `value` as a `kind`, where it is one written another way; else unchanged.
fn convert(value: Value, kind: &str) -> Value {
    match (kind, value) {
        ("string", value @ (Value::Number(_) | Value::Bool(_))) => value.to_string().into(),
        ("integer", Value::Number(number)) => match number.as_f64() {
            Some(float) if number.is_f64() && float.fract() == 0.0 => (float as i64).into(),
            _ => number.into(),
        },
        // Answers show ids as `#12`, and models pass them back so.
        ("integer", Value::String(text)) => {
            text.trim().trim_start_matches('#').parse::<i64>().map_or_else(|_| text.into(), Value::from)
        }
        ("boolean", Value::String(text)) => {
            text.trim().to_ascii_lowercase().parse::<bool>().map_or_else(|_| text.into(), Value::from)
        }
        ("array" | "object", Value::String(text)) => serde_json::from_str(&text)
            .ok()
            .filter(|it: &Value| it.is_array() || it.is_object())
            .unwrap_or(text.into()),
        (_, value) => value,
    }
}

/// With no bound of its own, a number is held to what every integer type here can take.
fn range(schema: &Value) -> std::ops::RangeInclusive<i64> {
    let bound = |name: &str, widest: i32| schema[name].as_i64().unwrap_or(widest.into());
    bound("minimum", i32::MIN)..=bound("maximum", i32::MAX)
}

fn expected(schema: &Value) -> String {
    if let Some(words) = schema["enum"].as_array() {
        return format!(
            "one of {}",
            words.iter().filter_map(Value::as_str).filter(|word| !word.is_empty()).join(", ")
        );
    }
    match schema["type"].as_str() {
        Some("integer") => {
            format!("a whole number from {} to {}", range(schema).start(), range(schema).end())
        }
        Some("boolean") => "true or false".into(),
        Some("array") if schema["maxItems"].is_u64() => {
            format!("a list of at most {} items", schema["maxItems"])
        }
        Some("array") => "a list".into(),
        Some("object") => "an object".into(),
        _ if schema["maxLength"].is_u64() => format!("text of at most {} characters", schema["maxLength"]),
        _ => "text".into(),
    }
}
