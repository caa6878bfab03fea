//! Fills a home with the example projects of `projects.toml`, through the use cases.

use anyhow::Result;
use serde::Deserialize;
use shared::{Client, NewComment, NewDecision, NewProject, NewReport, Role, TaskFields};

use crate::{
    domain::{
        App, Caller,
        comments::{self, Thread},
        decisions, projects, reports,
        sessions::{self, Identity, Moment, Observation, Terminal},
        tasks,
    },
    home::random_bytes,
};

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
    /// Its client, if hooks report the session.
    client: Option<Client>,
    pane: Option<String>,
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
    /// The owner writes, and the agent's next hook takes it.
    Comment(String),
    Reply(String),
    Uses(String),
    Waits(String),
    Stops {},
}

pub async fn fill(app: &App) -> Result<()> {
    let demo: Demo = toml::from_str(include_str!("projects.toml"))?;
    for project in demo.project {
        let created = projects::create(app, Role::Owner.into(), project.new).await?.value;
        for task in project.task {
            play(app, &created, task).await?;
        }
    }
    Ok(())
}

async fn play(app: &App, project: &shared::Project, task: Task) -> Result<()> {
    let slug = || project.slug.to_string();
    let hook_id =
        task.client.map(|_| uuid::Builder::from_random_bytes(random_bytes()).into_uuid().to_string());
    let hook = async |moment| {
        let (Some(client), Some(hook_id)) = (task.client, hook_id.clone()) else { return Ok(None) };
        // Remote, so that the server neither looks for its folder nor runs anything to wake it.
        let terminal =
            Terminal { remote: true, unattended: true, tmux_pane: task.pane.clone(), ..Terminal::default() };
        let cwd = project.repo_path.clone();
        sessions::observe(app, Observation { client, hook_id, cwd, subagent: false, moment, terminal }).await
    };
    hook(Moment::Start { source: "startup".into() }).await?;

    let role = if task.session.is_some() { Role::Agent } else { Role::Owner };
    let caller = Caller { role, identity: Identity::new(task.session, task.session_title, hook_id.clone())? };
    let key = tasks::create(app, caller.clone(), slug(), task.new).await?.value.key;
    for step in task.then {
        let (caller, key) = (caller.clone(), key.to_string());
        match step {
            Step::Update(fields) => _ = tasks::update(app, caller, key, *fields, None).await?,
            Step::Report(report) => _ = reports::add(app, caller, key, report).await?,
            Step::Decision(it) => {
                _ = decisions::add(app, caller, slug(), NewDecision { task: Some(key), ..it }).await?
            }
            Step::Comment(body) => {
                comments::post(app, Role::Owner.into(), Thread::Task(key), NewComment { body }).await?;
                hook(Moment::Prompt).await?;
            }
            Step::Reply(body) => _ = comments::reply(app, caller, Some(key), &body, None).await?,
            Step::Uses(name) => _ = hook(Moment::BeforeTool { name, mcp_call: None }).await?,
            Step::Waits(why) => _ = hook(Moment::Waiting { why }).await?,
            Step::Stops {} => _ = hook(Moment::Stop { continued: false }).await?,
        }
    }
    Ok(())
}
