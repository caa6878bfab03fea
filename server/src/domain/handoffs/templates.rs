//! Templates: built in, then the project's defaults, then its own entry, then the call's overrides.

use itertools::Itertools;
use shared::{Effort, ExecutionMode, Overrides, Peer, Template, TemplateSource};

use super::{
    Asker, check,
    config::{Config, Found},
};
use crate::{
    domain::{App, folders::without_tilde},
    error::Result,
};

const FORBIDDEN: [&str; 3] = [".env*", "secrets/**", "**/node_modules/**"];

const BUILT_IN: [(Peer, ExecutionMode, Effort); 6] = [
    (Peer::Codex, ExecutionMode::Patch, Effort::High),
    (Peer::Codex, ExecutionMode::Review, Effort::Medium),
    (Peer::Codex, ExecutionMode::Test, Effort::Medium),
    (Peer::Codex, ExecutionMode::Plan, Effort::High),
    (Peer::Claude, ExecutionMode::Review, Effort::Medium),
    (Peer::Claude, ExecutionMode::Plan, Effort::High),
];

pub fn built_in() -> impl Iterator<Item = Template> {
    BUILT_IN.into_iter().map(|(target, mode, effort)| {
        let (does, output): (_, &[_]) = match mode {
            ExecutionMode::Patch => ("changes the code", &["A unified diff.", "A one-paragraph summary."]),
            ExecutionMode::Test => (
                "runs tests",
                &[
                    "The commands that were run, and their exit codes.",
                    "Each failure, with its likely cause.",
                ],
            ),
            ExecutionMode::Plan => (
                "writes a plan and changes nothing",
                &["Numbered steps, each with the files that it touches.", "Risks and open questions."],
            ),
            _ => (
                "reviews the code and changes nothing",
                &["A list of findings, each with its severity and file:line."],
            ),
        };
        let model = if target == Peer::Codex { "gpt-5.5" } else { "claude-opus-4-7" };
        Template {
            description: format!("{} {does}.", target.client().label()),
            source: TemplateSource::Builtin,
            expected_output: output.iter().map(|&line| line.into()).collect(),
            ..blank(format!("{target}-{mode}"), target, model.into(), effort, mode)
        }
    })
}

fn blank(
    name: String,
    target_agent: Peer,
    model: String,
    effort: Effort,
    execution_mode: ExecutionMode,
) -> Template {
    Template {
        name,
        description: String::new(),
        source: TemplateSource::Project,
        source_agent: None,
        target_agent,
        model,
        effort,
        execution_mode,
        allowed_files: Vec::new(),
        forbidden_files: FORBIDDEN.map(String::from).into(),
        constraints: Vec::new(),
        expected_output: Vec::new(),
        allowed_commands: Vec::new(),
        working_dir: None,
    }
}

pub async fn list_templates(app: &App, asker: &Asker, working_dir: Option<&str>) -> Result<Vec<Template>> {
    let found = Found::for_asker(app, asker, working_dir).await?;
    resolve(&found, &found.load()?)
}

/// What the config of the folder that the work is done in forbids holds too, whoever asks.
pub fn add_forbidden_in(folder: &str, template: &mut Template) -> Result<()> {
    let Some(found) = Found::above(folder) else { return Ok(()) };
    let config = found.load()?;
    let own = config.templates.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&template.name));
    for layer in [config.defaults].into_iter().chain(own.map(|(_, layer)| layer.fields)) {
        apply(template, Overrides { forbidden_files: layer.forbidden_files, ..Overrides::default() }, true);
    }
    Ok(())
}

pub fn resolve(found: &Found, config: &Config) -> Result<Vec<Template>> {
    let mut all = built_in().collect_vec();
    if found.path().is_none() {
        return Ok(all);
    }
    for (name, layer) in
        config.templates.iter().filter(|(name, _)| !built_in().any(|it| it.name.eq_ignore_ascii_case(name)))
    {
        let (own, defaults) = (&layer.fields, &config.defaults);
        let template = || {
            let model = own.model.clone().or(defaults.model.clone())?;
            let (effort, mode) =
                (own.effort.or(defaults.effort)?, own.execution_mode.or(defaults.execution_mode)?);
            own.expected_output.as_ref().or(defaults.expected_output.as_ref())?;
            Some(blank(name.clone(), own.target_agent.or(defaults.target_agent)?, model, effort, mode))
        };
        let needs = || {
            format!(
                "`templates.{name}` is not built in, so it needs target_agent, model, effort, execution_mode and expected_output."
            )
        };
        all.push(template().ok_or_else(|| found.broken("invalid_schema", needs()))?);
    }
    for template in &mut all {
        // A default must not turn `claude-review` into a run of Codex, or into one that writes.
        apply(
            template,
            Overrides { target_agent: None, execution_mode: None, ..config.defaults.clone() },
            true,
        );
        if let Some((_, layer)) =
            config.templates.iter().find(|(name, _)| name.eq_ignore_ascii_case(&template.name))
        {
            apply(template, layer.fields.clone(), false);
            template.source = TemplateSource::Project;
            template.description = layer.description.clone().unwrap_or(template.description.clone());
        }
        let scope = check::scope_issues(
            &template.allowed_files,
            &template.forbidden_files,
            &template.allowed_commands,
        );
        if let Some((_, issue)) = scope.into_iter().next() {
            return Err(found.broken("invalid_schema", issue.message));
        }
        if template.model.trim().is_empty() || template.expected_output.is_empty() {
            let cause = format!("it leaves `{}` with an empty `model` or `expected_output`.", template.name);
            return Err(found.broken("invalid_schema", cause));
        }
        if let (Some(folder), Some(project)) = (&mut template.working_dir, found.project()) {
            *folder = project.join(without_tilde(folder.as_ref())).to_string_lossy().into();
        }
    }
    Ok(all)
}

/// A list replaces the one before it unless the layer `extends` them. `forbidden_files` only ever grows.
pub fn apply(template: &mut Template, layer: Overrides, extends: bool) {
    template.source_agent = layer.source_agent.or(template.source_agent);
    template.target_agent = layer.target_agent.unwrap_or(template.target_agent);
    template.model = layer.model.unwrap_or(template.model.clone());
    template.effort = layer.effort.unwrap_or(template.effort);
    template.execution_mode = layer.execution_mode.unwrap_or(template.execution_mode);
    template.working_dir = layer.working_dir.or(template.working_dir.take());
    for (list, given, extends) in [
        (&mut template.allowed_files, layer.allowed_files, extends),
        (&mut template.forbidden_files, layer.forbidden_files, true),
        (&mut template.constraints, layer.constraints, extends),
        (&mut template.expected_output, layer.expected_output, extends),
        (&mut template.allowed_commands, layer.allowed_commands, extends),
    ] {
        if let Some(given) = given {
            *list = list.drain(..).filter(|_| extends).chain(given).unique().collect();
        }
    }
}
