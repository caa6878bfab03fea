//! `claude -p`. The user's own `permissions.allow` would widen a run, so no settings file is loaded,
//! and what a run needs of them is handed back in one of ours.

use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::{Value, json};
use shared::{Assignment, ExecutionMode};

use super::{CREATING_TOOLS, Launch};
use crate::{
    agents::setup::{SERVER, claude},
    domain::folders::Repository,
    globs::{alternatives, readings},
    json::{self, Object},
    text_file,
};

/// The settings by which a user signs in, or reaches their provider.
const SIGN_IN: [&str; 8] = [
    "apiKeyHelper",
    "env",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "modelOverrides",
];
/// Where these are forbidden, they are not read either.
const SECRET_FILES: [&str; 2] = [".env*", "secrets/**"];

pub fn argv(launch: &Launch, prompt: Option<&str>, output: &[&str]) -> Result<Vec<String>> {
    let Assignment { model, effort, execution_mode, .. } = launch.assignment;
    let (settings, servers) =
        (launch.support.join("claude-settings.json"), launch.support.join("claude-mcp.json"));
    text_file::keep(&settings, &format!("{:#}\n", run_settings(launch)?))?;
    text_file::keep(&servers, &format!("{:#}\n", claude::servers_for(launch.registration)?))?;

    let tools = if *execution_mode == ExecutionMode::Patch {
        "Read,Grep,Glob,Bash,Edit,Write"
    } else {
        "Read,Grep,Glob,Bash"
    };
    let (settings, servers) = (settings.to_string_lossy(), servers.to_string_lossy());
    // The prompt comes first, since the flags that take lists would swallow it.
    let fixed = [
        "--model",
        model,
        "--effort",
        effort.as_str(),
        "--permission-mode",
        "dontAsk",
        "--setting-sources",
        "",
        "--settings",
        &settings,
        "--strict-mcp-config",
        "--mcp-config",
        &servers,
        "--tools",
        tools,
    ];
    let mut argv = ["claude", "-p"]
        .into_iter()
        .chain(prompt)
        .chain(fixed)
        .chain(output.iter().copied())
        .map(String::from)
        .collect_vec();

    // With no settings files, these are the only folders whose CLAUDE.md is read.
    let folders = launch.folder.map(up_to_the_root).unwrap_or_default();
    // A worktree lacks the settings that git ignores.
    let origin = launch.assignment.placing.working_dir.as_deref().map(up_to_the_root).unwrap_or_default();
    let denied = denied(launch.assignment, &folders)
        .chain(folders.iter().chain(&origin).flat_map(|folder| denied_in(folder)))
        .unique()
        .collect();
    for (flag, values) in [
        ("--allowed-tools", allowed(launch.assignment, launch.folder)),
        ("--disallowed-tools", denied),
        ("--add-dir", folders),
    ] {
        argv.extend((!values.is_empty()).then(|| flag.into()).into_iter().chain(values));
    }
    Ok(argv)
}

fn up_to_the_root(folder: &str) -> Vec<String> {
    let root = Repository::holding(folder).map_or(folder.into(), |repository| repository.root);
    let within = Path::new(folder).ancestors().take_while(|folder| folder.starts_with(&root));
    within.map(|folder| folder.to_string_lossy().into()).collect()
}

fn run_settings(launch: &Launch) -> Result<Value> {
    let file = claude::settings_file();
    let own = read(&file).with_context(|| format!("in {}", file.display()))?;
    let mut settings: Object = own
        .iter()
        .filter(|(key, _)| SIGN_IN.contains(&key.as_str()))
        .map(|(key, it)| (key.clone(), it.clone()))
        .collect();
    json::within(&mut settings, "env", |env: &mut Object| {
        env.insert("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD".into(), "1".into());
        Ok(())
    })?;
    settings.insert("permissions".into(), json!({ "deny": deny_rules(&own) }));
    claude::set_hooks(&mut settings, Some(launch.registration))?;
    Ok(settings.into())
}

fn read(file: &Path) -> Result<Object> {
    json::parse(&text_file::read(file)?)
}

fn deny_rules(settings: &Object) -> Vec<String> {
    let rules = settings.get("permissions").and_then(|permissions| permissions["deny"].as_array());
    rules.into_iter().flatten().filter_map(Value::as_str).map(Into::into).collect()
}

/// What the project's own settings deny still holds.
fn denied_in(folder: &str) -> Vec<String> {
    let files =
        ["settings.json", "settings.local.json"].map(|name| Path::new(folder).join(".claude").join(name));
    let rules = files.iter().flat_map(|file| deny_rules(&read(file).unwrap_or_default()));
    rules.filter(|rule| rule.starts_with(char::is_alphabetic) && !rule.contains(char::is_control)).collect()
}

fn allowed(assignment: &Assignment, folder: Option<&str>) -> Vec<String> {
    let Assignment { execution_mode, allowed_files, allowed_commands, .. } = assignment;
    let edits = match execution_mode {
        ExecutionMode::Patch if allowed_files.is_empty() => file_rules("Edit", folder, "./**"),
        ExecutionMode::Patch => {
            allowed_files.iter().flat_map(|glob| file_rules("Edit", folder, glob)).collect()
        }
        _ => Vec::new(),
    };
    let commands = allowed_commands.iter().filter(|_| execution_mode.writes()).flat_map(|command| {
        [Some(format!("Bash({command})")), (!command.contains('*')).then(|| format!("Bash({command} *)"))]
    });
    [format!("mcp__{SERVER}")].into_iter().chain(edits).chain(commands.flatten()).collect()
}

/// `folders` lead from the run's own to the repository's root. What is forbidden is so from both.
fn denied(assignment: &Assignment, folders: &[String]) -> impl Iterator<Item = String> {
    let rules = move |tool, glob| {
        let bases = [folders.first(), folders.last()].into_iter().dedup();
        bases.flat_map(move |base| file_rules(tool, base.map(String::as_str), glob))
    };
    let forbidden = assignment.forbidden_files.iter().map(String::as_str);
    let reads = forbidden
        .clone()
        .filter(|glob| SECRET_FILES.contains(glob))
        .flat_map(move |glob| rules("Read", glob));
    let edits =
        forbidden.filter(|_| assignment.execution_mode.writes()).flat_map(move |glob| rules("Edit", glob));
    CREATING_TOOLS.iter().map(|tool| format!("mcp__{SERVER}__{tool}")).chain(reads).chain(edits)
}

/// A relative rule would move with each `cd`, so a rule starts from `//`, the file system's root.
/// Rules know no braces, and a parenthesis in one would end it and begin another, so `?` stands for that.
fn file_rules(tool: &str, folder: Option<&str>, glob: &str) -> Vec<String> {
    let base = folder.map_or(".".into(), |folder| format!("/{}", folder.replace(['*', '[', ']', '\\'], "?")));
    let rule = |glob: String| {
        let depth = if glob.trim_end_matches('/').contains('/') { "" } else { "**/" };
        let glob = glob.trim_start_matches("./").trim_start_matches('/');
        let contents = if glob.ends_with('/') || glob.is_empty() { "**" } else { "" };
        format!("{tool}({})", format!("{base}/{depth}{glob}{contents}").replace(['(', ')'], "?"))
    };
    alternatives(glob.into()).iter().flat_map(|glob| readings(glob)).map(rule).collect()
}
