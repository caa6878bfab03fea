//! The several things that one pattern can stand for.

use itertools::Itertools;

/// A word in more ways than this stays as it is typed.
const MOST_ALTERNATIVES: usize = 64;

/// The words that `acme-{test,live}` stands for.
pub fn alternatives(word: String) -> Vec<String> {
    let choices = |part: &str| match part.strip_prefix('{').and_then(|part| part.strip_suffix('}')) {
        Some(list) if list.contains(',') => list.split(',').map(String::from).collect(),
        _ => vec![part.to_owned()],
    };
    let parts = word
        .split_inclusive('}')
        .flat_map(|part| <[&str; 2]>::from(part.split_at(part.rfind('{').unwrap_or(0))));
    let parts = parts.map(choices).collect_vec();
    if parts.iter().map(Vec::len).fold(1, usize::saturating_mul) > MOST_ALTERNATIVES || parts.is_empty() {
        return vec![word];
    }
    parts.into_iter().multi_cartesian_product().map(|parts| parts.concat()).collect()
}

/// Brackets are a set of letters in `*.[ch]` and part of the name in `app/[id]/**`, so a glob is read both ways.
pub fn readings(glob: &str) -> impl Iterator<Item = String> {
    let literal = glob.contains('[').then(|| glob.replace('[', r"\[").replace(']', r"\]"));
    literal.filter(|_| !glob.contains('\\')).into_iter().chain([glob.into()])
}
