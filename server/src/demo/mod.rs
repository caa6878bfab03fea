//! Fills a home with the example projects of `projects.toml`, through the use cases.

use anyhow::Result;
use serde::Deserialize;
use shared::{NewDecision, NewProject, NewReport, Role, TaskFields};

use crate::domain::{App, Caller, decisions, projects, reports, sessions::Identity, tasks};

#[derive(Deserialize)]
struct Demo {
    project: Vec<Project>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Project {
    new: NewProject,
    task: Vec<Task>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Task {
    /// The session that works on it, and that session's title. Without one, the owner does.
    session: Option<String>,
    session_title: Option<String>,
    new: TaskFields,
    #[serde(default)]
    then: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    Update(Box<TaskFields>),
    Report(NewReport),
    Decision(NewDecision),
}

pub async fn fill(app: &App) -> Result<()> {
    let demo: Demo = toml::from_str(include_str!("projects.toml"))?;
    for project in demo.project {
        let slug = projects::create(app, Role::Owner.into(), project.new).await?.value.slug;
        for task in project.task {
            play(app, &slug.0, task).await?;
        }
    }
    Ok(())
}

async fn play(app: &App, project: &str, task: Task) -> Result<()> {
    let role = if task.session.is_some() { Role::Agent } else { Role::Owner };
    let caller = Caller { role, identity: Identity::new(task.session, task.session_title, None)? };
    let key = tasks::create(app, caller.clone(), project.into(), task.new).await?.value.key;
    for step in task.then {
        let (caller, key) = (caller.clone(), key.to_string());
        match step {
            Step::Update(fields) => _ = tasks::update(app, caller, key, *fields, None).await?,
            Step::Report(report) => _ = reports::add(app, caller, key, report).await?,
            Step::Decision(decision) => {
                decisions::add(app, caller, project.into(), NewDecision { task: Some(key), ..decision })
                    .await?;
            }
        }
    }
    Ok(())
}
