//! Fills a home with the example projects of `projects.toml`, through the use cases.

mod past;
mod repository;
mod script;

use std::path::Path;

use anyhow::Result;
use shared::{
    Claim, Client, NewComment, NewDecision, NewNote, PlanDecision, Role, StepDecision, StepStatus, Verdict,
};

use self::script::{Demo, Step, Task};
use crate::{
    domain::{
        App, Caller,
        attachments::{self, NewAttachment, Source},
        blocks,
        comments::{self, Thread},
        decisions, documents,
        guard::{self, Call, Input, Origin},
        handoffs,
        holdups::{self, Request},
        notes,
        plans::{self, Progress},
        projects, proposals, questions, reports, review,
        sessions::{self, Identity, Moment, Observation, Terminal},
        stands, tasks,
    },
    home::random_bytes,
};

pub async fn fill(app: &App, checkouts: &Path) -> Result<()> {
    let demo: Demo = toml::from_str(include_str!("projects.toml"))?;
    for mut project in demo.project {
        let folder = checkouts.join(&project.new.slug);
        if let Err(error) = repository::create(&folder, &project.branch).await {
            tracing::warn!("the demo's tasks will show no changes: {error:#}");
        }
        project.new.repo_path = Some(folder.display().to_string());
        let created = projects::create(app, Role::Owner.into(), project.new).await?.value;
        past::play(app, &created, &project.past).await?;
        for stand in project.stand {
            stands::create(app, Role::Owner.into(), created.slug.to_string(), stand, true).await?;
        }
        for task in project.task {
            play(app, &created, task).await?;
        }
        let (slug, agent) = (|| created.slug.to_string(), || Caller::from(Role::Agent));
        for (name, edits) in project.document {
            for edit in edits {
                documents::update(app, agent(), slug(), &name, edit).await?;
            }
        }
        for note in project.note {
            notes::add(app, agent(), NewNote { project: Some(slug()), ..note }, notes::Likeness::Never)
                .await?;
        }
        for (label, edit) in project.block {
            let caller = if edit.owner_only.is_some() { Role::Owner.into() } else { agent() };
            blocks::set(app, caller, Some(slug()), &label, edit).await?;
        }
        projects::archive(app, Role::Owner.into(), slug(), project.archived).await?;
    }
    Ok(())
}

async fn play(app: &App, project: &shared::Project, task: Task) -> Result<()> {
    let slug = || project.slug.to_string();
    let hook_id = task.client.map(|_| new_hook_id());
    let hook = async |moment| {
        let (Some(client), Some(hook_id)) = (task.client, &hook_id) else { return Ok(None) };
        sessions::observe(app, observation(project, client, hook_id, task.pane.clone(), moment)).await
    };
    hook(Moment::Start { source: "startup".into() }).await?;

    let role = if task.session.is_some() { Role::Agent } else { Role::Owner };
    let caller = Caller { role, identity: Identity::new(task.session, task.session_title, hook_id.clone())? };
    let key = tasks::create(app, caller.clone(), slug(), task.new).await?.value.key;
    for step in task.then {
        let (caller, owner, key) = (caller.clone(), Caller::from(Role::Owner), key.to_string());
        match step {
            Step::Update(fields) => _ = tasks::update(app, caller, key, *fields, None).await?,
            Step::Report(report) => _ = reports::add(app, caller, key, report).await?,
            Step::Decision(it) => {
                _ = decisions::add(app, caller, slug(), NewDecision { task: Some(key), ..it }).await?
            }
            Step::Comment(body) => {
                comments::post(app, owner, Thread::Task(key), NewComment { body }).await?;
                hook(Moment::Prompt).await?;
            }
            Step::Reply(body) => _ = comments::reply(app, caller, Some(key), &body, None).await?,
            Step::Plan(steps) => _ = plans::set(app, caller, key, steps, None).await?,
            Step::AcceptPlan {} => {
                _ = plans::decide(app, owner, key, PlanDecision { revision: 1, changes: None }).await?
            }
            Step::Advance { step, done } => {
                let status = if done.is_some() { StepStatus::Done } else { StepStatus::InProgress };
                plans::update_step(
                    app,
                    caller,
                    key,
                    Progress { step, status, outcome: None, link: None, conformance: done },
                )
                .await?;
            }
            Step::Review(steps) => _ = review::set(app, caller, key, steps).await?,
            Step::Screenshot { step, caption } => {
                let source = Source::Bytes(include_bytes!("screenshot.png").into());
                attachments::attach(
                    app,
                    caller,
                    key,
                    NewAttachment { source, filename: None, step: Some(step), caption: Some(caption) },
                )
                .await?;
            }
            Step::Decide { step, rejected } => {
                let verdict = if rejected.is_some() { Verdict::Reject } else { Verdict::Accept };
                review::decide(
                    app,
                    owner,
                    key,
                    vec![StepDecision { step, revision: step.into(), verdict, text: rejected }],
                )
                .await?;
            }
            Step::Propose { proposed, reason } => _ = proposals::add(app, caller, proposed, &reason).await?,
            Step::Runs(command) => {
                let origin = Origin {
                    client: Client::ClaudeCode,
                    hook_id: hook_id.clone().unwrap_or_default(),
                    attempt: None,
                };
                let call = Call::new("Bash", Input::Shell(command), None);
                guard::record(app, guard::judge(app, &origin, call, None).await?.entry).await?;
            }
            Step::HandOff { mut new, done } => {
                new.placing.board_task = Some(key);
                let id = handoffs::from_template(app, &caller.into(), *new, None).await?.value.id.0;
                if let Some(summary) = done {
                    let target = Caller::from(Role::Agent).into();
                    handoffs::claim(app, &target, Some(id.clone()), None, None).await?;
                    handoffs::complete(app, &target, &id, Claim::Completed, &summary).await?;
                }
            }
            Step::Uses(name) => {
                _ = hook(Moment::BeforeTool { name, mcp_call: None, is_read_only: false }).await?
            }
            Step::Requests(command) => {
                hook(Moment::Waiting { why: "asks to use Bash".into() }).await?;
                tokio::spawn(request(
                    app.clone(),
                    project.clone(),
                    hook_id.clone().unwrap_or_default(),
                    command,
                ));
            }
            Step::Asks(question) => _ = questions::ask(app, caller, key, question).await?,
            Step::Stops {} => _ = hook(Moment::Stop { continued: false }).await?,
        }
    }
    Ok(())
}

fn new_hook_id() -> String {
    uuid::Builder::from_random_bytes(random_bytes()).into_uuid().to_string()
}

fn observation(
    project: &shared::Project,
    client: Client,
    hook_id: &str,
    tmux_pane: Option<String>,
    moment: Moment,
) -> Observation {
    // Remote, so that the server neither looks for its folder nor runs anything to wake it.
    let terminal = Terminal { remote: true, unattended: true, tmux_pane, ..Terminal::default() };
    Observation {
        client,
        hook_id: hook_id.into(),
        cwd: project.repo_path.clone(),
        subagent: None,
        moment,
        terminal,
    }
}

async fn request(app: App, project: shared::Project, hook_id: String, command: String) -> Result<()> {
    let ruling = guard::try_command(&app, &project.slug.0, command.clone()).await?;
    let input = [("command".into(), command.into())].into_iter().collect();
    let request = Request {
        hook_id,
        subagent: None,
        tool: "Bash".into(),
        folder: Some(format!("~/code/{}", project.slug)),
        input,
    };
    let terminal = Terminal { process: Some("demo".into()), ..Terminal::default() };
    holdups::ask(&app, Client::ClaudeCode, &terminal, request, &ruling).await?;
    Ok(())
}
