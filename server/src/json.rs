//! Editing JSON as a value, while its text keeps the user's layout and comments.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use jsonc_parser::{
    ParseOptions,
    cst::{CstArray, CstInputValue, CstObject, CstObjectProp, CstRootNode},
};
use regex::{Captures, Regex};
use serde_json::{Map, Value};
use similar::{Algorithm, DiffOp, capture_diff_slices};

pub type Object = Map<String, Value>;

const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// An empty file is an empty object.
pub fn parse(text: &str) -> Result<Object> {
    object_of(&tree(&hide_surrogates(text))?)
}

/// For a file of our own, in which the first of two equal keys must not be lost without a word.
pub fn parse_strictly(text: &str) -> Result<Object> {
    let mut unseen: Vec<_> = tree(&hide_surrogates(text))?.value().into_iter().collect();
    while let Some(node) = unseen.pop() {
        let members = node.as_object().into_iter().flat_map(|object| object.properties());
        if let Some(name) =
            members.filter_map(|member| member.name()?.decoded_value().ok()).duplicates().next()
        {
            bail!("it has the key `{name}` twice. Merge them");
        }
        unseen.extend(node.children());
    }
    parse(text)
}

/// JavaScript writes half an emoji as a lone `\ud83d`, which no Rust string can hold. So while the
/// text is a tree, each such escape stands behind a noncharacter.
fn hide_surrogates(text: &str) -> String {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\u(?<lone>d[89a-f][0-9a-f]{2})")
            .expect("the pattern is valid")
    });
    let hide = |found: &Captures| {
        found.name("lone").map_or(found[0].into(), |it| format!("{HIDDEN}{}", it.as_str()))
    };
    ESCAPES.replace_all(text, hide).into_owned()
}

const HIDDEN: &str = "\\uFDD0";

fn tree(text: &str) -> Result<CstRootNode> {
    let hint = if text.contains(['“', '”']) { ", perhaps for its curly quotes" } else { "" };
    CstRootNode::parse(text, &JSON_WITH_COMMENTS)
        .with_context(|| format!("it is not valid JSON{hint}. Correct it, then try again"))
}

fn object_of(tree: &CstRootNode) -> Result<Object> {
    match tree.value().map(|value| value.to_serde_value()) {
        None => Ok(Object::new()),
        Some(Some(Value::Object(object))) => Ok(object),
        Some(_) => bail!("it does not hold a JSON object"),
    }
}

pub fn edit(text: &str, change: impl FnOnce(&mut Object) -> Result<()>) -> Result<String> {
    let tree = tree(&hide_surrogates(text))?;
    let old = object_of(&tree)?;
    let mut new = old.clone();
    change(&mut new)?;
    if new == old {
        return Ok(text.into());
    }
    sync_object(&tree.object_value_or_set(), &old, &new);
    let edited = tree.to_string().replace(HIDDEN, "\\u");
    ensure!(parse(&edited)? == new, "it has a key twice. Keep one, then try again");
    Ok(edited)
}

/// Edits the object or list under `key`. One that is missing is made, and one that the edit leaves
/// empty is taken away, unless it was empty before.
pub fn within<T>(parent: &mut Object, key: &str, change: impl FnOnce(&mut T) -> Result<()>) -> Result<()>
where
    T: serde::de::DeserializeOwned + Default + Clone + PartialEq + Into<Value>,
{
    let old: Option<T> = serde_json::from_value(parent.get(key).cloned().unwrap_or_default())
        .ok()
        .with_context(|| format!("its `{key}` is not of the type that the client expects"))?;
    let old = old.unwrap_or_default();
    let mut new = old.clone();
    change(&mut new)?;
    if new == T::default() && new != old {
        parent.shift_remove(key);
    } else if new != old {
        parent.insert(key.into(), new.into());
    }
    Ok(())
}

fn sync_object(node: &CstObject, old: &Object, new: &Object) {
    old.keys()
        .filter(|key| !new.contains_key(*key))
        .filter_map(|key| node.get(key))
        .for_each(CstObjectProp::remove);
    for (key, value) in new {
        let Some(member) = node.get(key) else {
            node.append(key, input(value));
            continue;
        };
        match (&old[key], value) {
            (was, is) if was == is => {}
            (Value::Object(was), Value::Object(is)) => sync_object(&member.object_value_or_set(), was, is),
            (Value::Array(was), Value::Array(is)) => sync_array(&member.array_value_or_set(), was, is),
            _ => member.set_value(input(value)),
        }
    }
}

fn sync_array(node: &CstArray, old: &[Value], new: &[Value]) {
    let texts = |items: &[Value]| items.iter().map(Value::to_string).collect::<Vec<_>>();
    let elements = node.elements();
    let mut place = 0;
    for step in capture_diff_slices(Algorithm::Myers, &texts(old), &texts(new)) {
        if !matches!(step, DiffOp::Equal { .. }) {
            elements[step.old_range()].iter().for_each(|element| element.clone().remove());
            new[step.new_range()]
                .iter()
                .zip(place..)
                .for_each(|(value, index)| _ = node.insert(index, input(value)));
        }
        place += step.new_range().len();
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}

/// Every string in `value`, each with the key that it is under.
pub fn strings(value: &Value) -> impl Iterator<Item = (&str, &str)> {
    let mut unseen = vec![("", value)];
    std::iter::from_fn(move || {
        loop {
            match unseen.pop()? {
                (key, Value::String(text)) => return Some((key, text.as_str())),
                (key, Value::Array(items)) => unseen.extend(items.iter().rev().map(|item| (key, item))),
                (_, Value::Object(members)) => {
                    unseen.extend(members.iter().rev().map(|(key, it)| (key.as_str(), it)))
                }
                _ => {}
            }
        }
    })
}

/// With every member that is `null` left out, at any depth.
pub fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(members) => members
            .into_iter()
            .filter(|(_, it)| !it.is_null())
            .map(|(key, it)| (key, without_nulls(it)))
            .collect(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_read_as_json_means_them_and_half_an_emoji_survives_an_edit() {
        let text = r#"{"a": "\ud0a4 \ud83d\ude80 docs\\udp", "b": "\uD83D"}"#;
        assert_eq!(parse(text).unwrap()["a"], r"키 🚀 docs\udp");
        let edited = edit(text, |object| {
            object.insert("c".into(), 1.into());
            Ok(())
        })
        .unwrap();
        assert!(
            edited.contains(r#""\ud0a4 \ud83d\ude80 docs\\udp""#) && edited.contains(r#""\uD83D""#),
            "{edited}"
        );
    }

    #[test]
    fn a_key_that_stands_twice_is_found_inside_a_list() {
        assert!(
            parse_strictly(r#"{"a": [{"b": 1, "b": 2}]}"#).unwrap_err().to_string().contains("`b` twice")
        );
    }
}
