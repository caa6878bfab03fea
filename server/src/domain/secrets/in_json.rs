//! Masking JSON, string by string, which keeps it whole. A secret may show only by what stands
//! before it: the name of its member, or the flag that precedes it in a list of arguments.

use std::{borrow::Cow, ops::Range};

use itertools::Itertools;
use serde_json::Value;

use super::{MASK, Scan, cover, findings};

/// Narrower than what a stand refuses: `key` may well say which thing a call deletes.
const PASSWORDS: [&str; 2] = ["password", "passphrase"];

/// What the masks cover.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hidden {
    Nothing,
    /// Whoever reads the rest still sees all that the text does.
    Words,
    /// Perhaps code.
    More,
}

pub fn mask_json(value: &mut Value, scan: Scan) -> Hidden {
    mask_member("", value, scan)
}

pub fn mask_member(name: &str, value: &mut Value, scan: Scan) -> Hidden {
    let is_a_password =
        scan == Scan::Thorough && PASSWORDS.iter().any(|it| name.to_lowercase().ends_with(it));
    let hidden = match value {
        Value::String(_) | Value::Number(_) if is_a_password => {
            *value = MASK.into();
            Some(Hidden::Words)
        }
        Value::String(text) => Some(mask_in_a_row(name, vec![text], scan)),
        Value::Object(members) => members.iter_mut().map(|(name, it)| mask_member(name, it, scan)).max(),
        Value::Array(items) => {
            let each = items.iter_mut().map(|item| mask_member(name, item, scan)).max();
            let words = items.iter_mut().filter_map(|item| match item {
                Value::String(word) => Some(word),
                _ => None,
            });
            each.max(Some(mask_in_a_row("", words.collect(), scan)))
        }
        _ => None,
    };
    hidden.unwrap_or(Hidden::Nothing)
}

/// Looks for secrets in `name: first second`, and masks each text's share of them.
fn mask_in_a_row(name: &str, texts: Vec<&mut String>, scan: Scan) -> Hidden {
    let row = format!("{name}: {}", texts.iter().format(" "));
    let places =
        findings(&row, scan).map(|(_, place)| place).sorted_by_key(|place| place.start).collect_vec();
    let (mut hidden, mut start, mut ahead) = (Hidden::Nothing, name.len() + 2, places.as_slice());
    for text in texts {
        let end = start + text.len();
        ahead = &ahead[ahead.iter().take_while(|place| place.end <= start).count()..];
        let own = ahead.iter().take_while(|place| place.start < end).filter(|place| start < place.end);
        let own = own.map(|place| place.start.max(start) - start..place.end.min(end) - start);
        hidden = own.clone().map(|place| what_is_at(text, place)).fold(hidden, Ord::max);
        if let Cow::Owned(masked) = cover(text, own) {
            *text = masked;
        }
        start = end + 1;
    }
    hidden
}

fn what_is_at(text: &str, place: Range<usize>) -> Hidden {
    let text = &text[place];
    let unquoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let is_a_word =
        unquoted.unwrap_or(text).chars().all(|c| c.is_alphanumeric() || "_-+/=.:@%~,!#^".contains(c));
    if is_a_word || text == MASK { Hidden::Words } else { Hidden::More }
}
