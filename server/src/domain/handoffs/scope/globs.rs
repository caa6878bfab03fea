//! `allowed_files` and `forbidden_files`. They are read as `.gitignore` is, as Claude Code reads its rules.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use shared::{Assignment, Envelope, Violation};
use unicode_normalization::UnicodeNormalization;

use crate::{
    domain::folders::{Repository, real_path},
    error::{Error, Result},
    globs::readings,
};

#[derive(Clone)]
pub struct Bounds {
    /// The handoff's folder, from the repository's root.
    folder: std::path::PathBuf,
    writes: bool,
    allowed: Gitignore,
    forbidden: Gitignore,
}

fn compile(globs: &[String], ignores_case: bool) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new("");
    builder.case_insensitive(ignores_case)?;
    for glob in globs {
        let glob: String = glob.nfc().collect();
        // In `.gitignore`, a slash anchors a pattern where `./` would match nothing, and `#` starts a comment.
        let line = glob.strip_prefix("./").map_or_else(|| glob.clone(), |rest| format!("/{rest}"));
        let added = readings(&line).map(|line| {
            builder.add_line(None, &if line.starts_with('#') { format!("\\{line}") } else { line }).map(drop)
        });
        added.reduce(Result::or).transpose()?;
    }
    builder.build()
}

pub fn check_globs(field: &str, globs: &[String]) -> Result<()> {
    let refuse = |why: String| {
        Err(Error::invalid(format!(
            "`{field}` {why}. Use globs from the handoff's folder, such as src/**/*.ts."
        )))
    };
    match globs.iter().find_map(|glob| Some((glob, fault_in(glob)?))) {
        Some((glob, fault)) => refuse(format!("holds `{glob}`, but {fault}")),
        None => compile(globs, false)
            .map_or_else(|error| refuse(format!("holds a broken glob ({error})")), |_| Ok(())),
    }
}

/// What would make it match nothing, or not what was meant.
fn fault_in(glob: &str) -> Option<&'static str> {
    let outside_braces = || glob.split('{').map(|part| part.split_once('}').map_or(part, |(_, after)| after));
    let is_a_list = glob.contains('\n')
        || glob.contains("* ") && glob.contains("/*") && !glob.ends_with(' ')
        || outside_braces().any(|part| part.contains([',', ';']) && glob.contains(['*', ' ']));
    if glob.starts_with(['!', '~']) || glob.starts_with("//") || glob.split('/').any(|part| part == "..") {
        Some("a glob cannot be negated or lead out of the folder")
    } else if glob
        .split('\\')
        .skip(1)
        .any(|rest| !rest.starts_with(['[', ']', '{', '}', '(', ')', '#', ',', ' ']))
    {
        Some("folders are separated by /")
    } else if glob.starts_with(['"', '\'', '`', '“', '‘']) {
        Some("a glob takes no quotes of its own")
    } else {
        (is_a_list && !glob.contains("\\,")).then_some("each glob must be an item of its own in the list")
    }
}

/// Models often give a file's whole path.
pub fn make_relative(assignment: &mut Assignment) {
    let Some(folder) = &assignment.placing.working_dir else { return };
    let root = Repository::holding(folder).map(|repository| repository.root);
    let rewrite = |glob: &mut String, bases: &[Option<&String>]| {
        let whole = if glob.trim() == "." { folder.clone() } else { real_path(glob.trim()) };
        let rest = bases.iter().flatten().find_map(|base| Path::new(&whole).strip_prefix(base).ok());
        if let Some(rest) = rest.filter(|_| !glob.starts_with('~')) {
            *glob = if rest == "" { "./**".into() } else { format!("./{}", rest.display()) };
        }
    };
    assignment.allowed_files.iter_mut().for_each(|glob| rewrite(glob, &[Some(folder)]));
    assignment.forbidden_files.iter_mut().for_each(|glob| rewrite(glob, &[Some(folder), root.as_ref()]));
}

impl Bounds {
    pub fn of(envelope: &Envelope, root: &str) -> Self {
        let (assignment, folder) = (&envelope.assignment, Path::new(envelope.folder().unwrap_or(root)));
        Self {
            folder: folder.strip_prefix(root).unwrap_or(Path::new("")).into(),
            writes: assignment.execution_mode.writes(),
            allowed: compile(&assignment.allowed_files, false).unwrap_or_else(|_| Gitignore::empty()),
            // Some file systems ignore case, so `.ENV` may well be `.env`.
            forbidden: compile(&assignment.forbidden_files, true).unwrap_or_else(|_| Gitignore::empty()),
        }
    }

    /// `path` is from the repository's root, and ends in a slash if it is a folder.
    pub fn violation(&self, path: &str) -> Option<Violation> {
        let is_allowed =
            self.allowed.is_empty() || self.within(path).is_some_and(|path| matches(&self.allowed, path));
        if self.forbids(path) {
            Some(Violation::Forbidden)
        } else if !self.writes {
            Some(Violation::ReadOnly)
        } else {
            (!is_allowed).then_some(Violation::OutsideAllowed)
        }
    }

    /// From the folder or from the root: `secrets/**` is as secret to a run in a subfolder.
    pub fn forbids(&self, path: &str) -> bool {
        self.within(path).into_iter().chain([path]).any(|path| matches(&self.forbidden, path))
    }

    fn within<'a>(&self, path: &'a str) -> Option<&'a str> {
        let rest =
            Path::new(path).starts_with(&self.folder).then(|| &path[self.folder.as_os_str().len()..])?;
        Some(rest.trim_start_matches('/'))
    }
}

/// A folder matches if what is in it would.
fn matches(globs: &Gitignore, path: &str) -> bool {
    let file: String = path.nfc().chain(path.ends_with('/').then_some('_')).collect();
    globs.matched_path_or_any_parents(file, false).is_ignore()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_that_would_forbid_nothing_is_refused() {
        for glob in
            [r"keys\**", r"keys\a.pem", "a/**, b/**", "a/**\nb/**", "a/** b/**", "“a/**”", "a.rs, b.rs"]
        {
            assert!(fault_in(glob).is_some(), "{glob}");
        }
        for glob in ["src/**/*.{ts,tsx}", r"app/\[id\]/**", "My Notes/*.md", "a,b.csv", r"Doe\, Jane.pdf"] {
            assert_eq!(fault_in(glob), None, "{glob}");
        }
        assert!(matches(&compile(&["donne\u{301}es/**".into()], true).unwrap(), "données/a"));
    }
}
