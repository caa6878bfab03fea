//! The shell's variables, with a log by which a subshell's changes are undone.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::UNKNOWN;

/// Every variable is an array here, and most have one item. `@` holds the positional ones.
#[derive(Default)]
pub struct Scope {
    values: HashMap<String, Vec<String>>,
    exported: BTreeSet<String>,
    /// What each assignment replaced.
    log: Vec<(String, Option<Vec<String>>)>,
}

impl Scope {
    pub fn get(&self, name: &str) -> Option<&[String]> {
        self.values.get(name).map(Vec::as_slice)
    }

    pub fn set(&mut self, name: &str, values: Vec<String>) {
        self.log.push((name.into(), self.values.insert(name.into(), values)));
    }

    pub fn export(&mut self, name: &str) {
        self.exported.insert(name.into());
    }

    pub fn environment(&self) -> Vec<(String, String)> {
        self.exported.iter().filter_map(|name| Some((name.clone(), self.get(name)?.join(" ")))).collect()
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (name, before) in self.log.drain(mark..).rev() {
            match before {
                Some(before) => self.values.insert(name, before),
                None => self.values.remove(&name),
            };
        }
    }

    /// After branches of which any may have run, a variable could have each value that it had in them.
    pub fn blur(&mut self, mark: usize) {
        let replaced =
            self.log[mark..].iter().filter_map(|(name, before)| Some((name.clone(), before.clone()?)));
        for (name, mut values) in replaced.into_group_map() {
            values.extend(self.values.get(&name).cloned());
            let blurred = if values.iter().all(|value| value.len() == 1) {
                vec![values.iter().flatten().unique().join(&UNKNOWN.to_string())]
            } else {
                values.pop().unwrap_or_default()
            };
            self.set(&name, blurred);
        }
    }
}
