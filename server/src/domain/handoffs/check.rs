//! Whether a handoff may be recorded as it is. Every issue is found at once.

use std::sync::LazyLock;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;
use shared::{NewHandoff, limits};

use super::scope;
use crate::{
    domain::{
        App,
        text::{Door, Rule},
    },
    error::{Error, Result},
    lenient::Reader,
};

#[derive(Serialize)]
pub struct Issue {
    path: String,
    message: String,
}

/// Has no side effects.
pub async fn validate(app: &App, payload: crate::json::Object) -> Result<Result<NewHandoff, Vec<Issue>>> {
    static READER: LazyLock<Reader<NewHandoff>> = LazyLock::new(|| Reader::new("field"));
    // Stand-ins for the fields that do not fit, so that the others' contents are checked too.
    let mut fitting = json!({
        "source_agent": "claude", "target_agent": "codex", "model": "a", "effort": "low", "execution_mode": "plan",
        "task_title": "a", "task_description": "a", "expected_output": ["a"],
    });
    let (members, misfits) = READER.conform_each(payload);
    members.into_iter().for_each(|(name, value)| fitting[name] = value);
    let mut new = READER.read(fitting)?;

    let mut issues =
        misfits.into_iter().map(|(path, error)| Issue { path, message: error.message }).collect_vec();
    issues.extend(tidy(&Door::global(app).await?, &mut new));
    Ok(if issues.is_empty() { Ok(new) } else { Err(issues) })
}

pub fn check(door: &Door, mut new: NewHandoff) -> Result<NewHandoff> {
    let issues = tidy(door, &mut new);
    if issues.is_empty() {
        Ok(new)
    } else {
        Err(Error::invalid(issues.iter().map(|issue| &issue.message).join(" ")))
    }
}

fn tidy(door: &Door, NewHandoff { assignment: it, audit_metadata: about }: &mut NewHandoff) -> Vec<Issue> {
    let line = |field, max| (field, door.line(field, max));
    let block = |field, max| (field, door.block(field, max));
    let mut issues = Vec::new();
    let mut note = |path: &str, checked: Result<()>| {
        issues.extend(checked.err().map(|error| Issue { path: path.into(), message: error.message }))
    };

    for ((field, rule), text) in [
        (line("model", limits::NAME), &mut it.model),
        (line("task_title", limits::TITLE), &mut it.task_title),
        (block("task_description", limits::REPORT), &mut it.task_description),
    ] {
        note(field, rule.required(text).map(|tidied| *text = tidied));
    }
    for ((field, rule), text) in [
        (line("working_dir", limits::NOTE), &mut it.placing.working_dir),
        (line("board_task", limits::NAME), &mut it.placing.board_task),
        (line("audit_metadata.parent_handoff_id", limits::NAME), &mut about.parent_handoff_id),
        (line("audit_metadata.source_session_id", limits::TITLE), &mut about.source_session_id),
    ] {
        note(field, rule.optional(text.as_deref()).map(|tidied| *text = tidied));
    }
    for ((field, rule), list) in [
        (line("allowed_files", limits::REFERENCE), &mut it.allowed_files),
        (line("forbidden_files", limits::REFERENCE), &mut it.forbidden_files),
        (block("constraints", limits::NOTE), &mut it.constraints),
        (block("expected_output", limits::NOTE), &mut it.expected_output),
        (line("allowed_commands", limits::REFERENCE), &mut it.allowed_commands),
        (line("audit_metadata.tags", limits::NAME), &mut about.tags),
    ] {
        note(field, tidy_list(field, rule, list));
    }

    let unless = |holds: bool, message: &str| if holds { Ok(()) } else { Err(Error::invalid(message)) };
    note(
        "model",
        unless(!it.model.starts_with('-'), "`model` must be a model's name, which starts with no dash."),
    );
    note(
        "expected_output",
        unless(!it.expected_output.is_empty(), "`expected_output` is empty. Say what should come back."),
    );
    for (field, issue) in scope_issues(&it.allowed_files, &it.forbidden_files, &it.allowed_commands) {
        note(field, Err(issue));
    }
    issues
}

pub fn scope_issues(
    allowed: &[String],
    forbidden: &[String],
    commands: &[String],
) -> Vec<(&'static str, Error)> {
    let bracket = commands.iter().any(|command| command.contains(['(', ')'])).then(|| {
        let message =
            "`allowed_commands` takes the start of a command, such as \"npm test\", with no brackets.";
        ("allowed_commands", Error::invalid(message))
    });
    let globs = [("allowed_files", allowed), ("forbidden_files", forbidden)].into_iter();
    bracket
        .into_iter()
        .chain(globs.filter_map(|(field, globs)| Some((field, scope::check_globs(field, globs).err()?))))
        .collect()
}

fn tidy_list(field: &str, rule: Rule, list: &mut Vec<String>) -> Result<()> {
    if list.len() > limits::HANDOFF_ITEMS {
        return Err(Error::invalid(format!(
            "`{field}` has {} items and the limit is {}.",
            list.len(),
            limits::HANDOFF_ITEMS
        )));
    }
    let tidied: Vec<_> =
        list.iter().map(|item| rule.optional(Some(item))).flatten_ok().collect::<Result<_>>()?;
    *list = tidied.into_iter().unique().collect();
    Ok(())
}
