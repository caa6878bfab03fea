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
    globs::alternatives,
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
    let root = launch.folder.and_then(Repository::holding).map(|repository| repository.root);
    let folders = launch.folder.map(String::from).into_iter().chain(root).dedup().collect_vec();
    let denied = denied(launch.assignment)
        .chain(folders.iter().flat_map(|folder| denied_in(folder)))
        .unique()
        .collect();
    for (flag, values) in [
        ("--allowed-tools", allowed(launch.assignment)),
        ("--disallowed-tools", denied),
        ("--add-dir", folders),
    ] {
        argv.extend((!values.is_empty()).then(|| flag.into()).into_iter().chain(values));
    }
    Ok(argv)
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

fn allowed(Assignment { execution_mode, allowed_files, allowed_commands, .. }: &Assignment) -> Vec<String> {
    let edits = match execution_mode {
        ExecutionMode::Patch if allowed_files.is_empty() => vec!["Edit(./**)".into()],
        ExecutionMode::Patch => allowed_files.iter().flat_map(|glob| file_rules("Edit", glob)).collect(),
        _ => Vec::new(),
    };
    let commands = allowed_commands.iter().filter(|_| execution_mode.writes()).flat_map(|command| {
        [Some(format!("Bash({command})")), (!command.contains('*')).then(|| format!("Bash({command} *)"))]
    });
    [format!("mcp__{SERVER}")].into_iter().chain(edits).chain(commands.flatten()).collect()
}

fn denied(assignment: &Assignment) -> impl Iterator<Item = String> {
    let forbidden = assignment.forbidden_files.iter();
    let reads = forbidden
        .clone()
        .filter(|glob| SECRET_FILES.contains(&glob.as_str()))
        .flat_map(|glob| file_rules("Read", glob));
    let edits =
        forbidden.filter(|_| assignment.execution_mode.writes()).flat_map(|glob| file_rules("Edit", glob));
    CREATING_TOOLS.iter().map(|tool| format!("mcp__{SERVER}__{tool}")).chain(reads).chain(edits)
}

/// Rules know no braces, and a bracket in one would end it and begin another, so `?` stands for that.
fn file_rules(tool: &str, glob: &str) -> Vec<String> {
    let anchored = if glob.starts_with('/') { format!(".{glob}") } else { glob.into() };
    alternatives(anchored).iter().map(|glob| format!("{tool}({})", glob.replace(['(', ')'], "?"))).collect()
}
