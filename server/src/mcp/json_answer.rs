//! The handoff tools' answers. They are JSON, and stay so when they are cut or are errors.

use serde::Serialize;
use serde_json::{Value, json};
use shared::Page;

use super::answer::{MAX_CHARS, length};
use crate::error::Error;

/// Kept free for naming what was cut.
const RESERVE: usize = 2_000;
const SHORTEST_CUT: usize = 200;

pub fn error(error: &Error) -> String {
    let code = error.code.unwrap_or(error.kind.as_str());
    json!({ "error": { "code": code, "message": error.message } }).to_string()
}

/// Halves the largest field until the whole fits, and names those in `truncated`.
pub fn object(value: impl Serialize, warnings: Vec<String>) -> String {
    let mut value = json!(value);
    if !warnings.is_empty() {
        let earlier = value["warnings"].as_array().into_iter().flatten().cloned();
        value["warnings"] = earlier.chain(warnings.into_iter().map(Value::from)).collect();
    }
    let mut cut = Vec::new();
    while length(&value.to_string()) > MAX_CHARS - RESERVE
        && let Some((_, pointer)) = largest(&value, String::new())
    {
        value.pointer_mut(&pointer).into_iter().for_each(|field| halve(field, pointer.ends_with("_tail")));
        cut.push(pointer[1..].replace('/', "."));
    }
    if !cut.is_empty() {
        cut.sort();
        cut.dedup();
        value["truncated"] = cut.into_iter().take(20).collect();
    }
    value.to_string()
}

/// If the list goes on, its last item says how to get the rest.
pub fn list<T>(tool: &str, page: &Page<T>, offset: u32, render: impl FnMut(&T) -> Value) -> String {
    let mut room = MAX_CHARS - RESERVE;
    let fits =
        |item: &Value| room.checked_sub(length(&item.to_string()) + 1).map(|left| room = left).is_some();
    let mut items: Vec<_> = page.items.iter().map(render).take_while(fits).collect();
    if items.len() < page.items.len() {
        items.push(json!({ "truncated": format!("There are more: call {tool} with offset={}.", offset as usize + items.len()) }));
    }
    Value::from(items).to_string()
}

/// The size and the JSON pointer of the largest text or list that can still be halved.
fn largest(value: &Value, pointer: String) -> Option<(usize, String)> {
    match value {
        Value::String(text) => (text.len() > SHORTEST_CUT).then_some((text.len(), pointer)),
        Value::Object(members) => members
            .iter()
            .filter_map(|(key, it)| {
                largest(it, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")))
            })
            .max(),
        Value::Array(items) => {
            let inner = items
                .iter()
                .enumerate()
                .filter_map(|(index, it)| largest(it, format!("{pointer}/{index}")))
                .max();
            inner.max((items.len() > 1).then(|| (value.to_string().len() / 2, pointer)))
        }
        _ => None,
    }
}

fn halve(field: &mut Value, keeps_the_end: bool) {
    match field {
        Value::String(text) => {
            let end = text.split_off(text.floor_char_boundary(text.len() / 2));
            if keeps_the_end {
                *text = end;
            }
        }
        Value::Array(items) => items.truncate(items.len() / 2),
        _ => {}
    }
}
