//! Taking a task that nobody else is working on, and being given one.

use shared::{Card, Client, SessionId, Stage, StartCommand, TaskId, Written, limits};

use super::read;
use crate::{
    agents,
    domain::{App, Caller, Write, comments, folders::real_path, projects, sessions},
    error::{Error, Result},
};

pub enum Wanted {
    Task(String),
    FirstReadyIn(String),
}

/// `None` if the project has no task that is ready.
pub async fn claim(app: &App, caller: Caller, wanted: Wanted) -> Result<Written<Option<Card>>> {
    app.write(caller, async move |w| {
        let Some(session) = w.session.clone() else {
            return Err(Error::invalid(
                "relaybay cannot tell who you are. Pass `session`, with a short name of your own.",
            ));
        };
        if sessions::Tracked::get(&mut w.tx.db, session.id).await?.has_ended() {
            return Err(Error::conflict("Your session has ended, so its claim would hold nothing. Pass your own current `hook_session`."));
        }
        let task = match wanted {
            Wanted::Task(task) => Some(task),
            Wanted::FirstReadyIn(project) => first_ready(w, &project).await?.map(|id| id.to_string()),
        };
        let Some(task) = task else { return Ok(None) };
        let mut card = w.task(&task).await?;
        if card.session.as_ref().is_none_or(|holder| holder.id != session.id) {
            refuse_unless_free(w, &card).await?;
            sessions::rebind(w, &mut card, session).await?;
        }
        Ok(Some(card))
    })
    .await
}

async fn first_ready(w: &mut Write<'_>, project: &str) -> Result<Option<TaskId>> {
    let project = projects::find(&mut w.tx.db, project).await?;
    let ready = sqlx::query_scalar!(
        r#"SELECT id AS "id!: TaskId" FROM task
           WHERE project_id = ? AND stage_rank = 0 AND archived_at IS NULL
             AND (session_id IS NULL OR session_id IN (SELECT session_id FROM terminal WHERE status = 'ended'))
             AND NOT EXISTS (SELECT 1 FROM json_each(blocked_by) WHERE NOT value ->> 'done')
           ORDER BY priority DESC, position LIMIT 1"#,
        project.id
    );
    Ok(ready.fetch_optional(&mut w.tx.db).await?)
}

/// A session that sends no hooks counts as live, since nothing tells of its end.
async fn refuse_unless_free(w: &mut Write<'_>, card: &Card) -> Result<()> {
    let holder = match &card.session {
        Some(holder) if !sessions::Tracked::get(&mut w.tx.db, holder.id).await?.has_ended() => Some(holder),
        _ => None,
    };
    let why = match (holder, card.open_blockers()) {
        _ if card.stage == Stage::Done => "is done".into(),
        _ if card.archived => "was archived by the owner".into(),
        (Some(holder), _) => format!("is held by {holder}"),
        (None, Some(keys)) => format!("is blocked by {keys}"),
        (None, None) => return Ok(()),
    };
    Err(Error::conflict(format!(
        "{} {why}. Pass only `project` to get the first task that is ready.",
        card.key
    )))
}

/// Binds the session, and writes it the task's brief, which wakes it if it is idle.
pub async fn hand_to(app: &App, caller: Caller, task: String, session: SessionId) -> Result<Written<Card>> {
    caller.must_be_owner("assign a task")?;
    let description = read::get(app, &task, 0).await?.description;
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let session = sessions::Tracked::get(&mut w.tx.db, session).await?.to_ref(&w.app.settings);
        sessions::rebind(w, &mut card, session).await?;
        let about = description.map(|it| {
            let start: String = it.body.text.chars().take(limits::NOTE).collect();
            format!("\n\nIts description, by {}:\n\n> {}", it.author, start.replace('\n', "\n> "))
        });
        let brief = format!(
            "Work on {} “{}”, which is now yours. task_get has all of it.{}",
            card.key,
            card.title,
            about.unwrap_or_default()
        );
        comments::tell(w, &card, brief.into()).await?;
        Ok(card)
    })
    .await
}

/// For a terminal. Of the task, they hold only its key.
pub async fn start_commands(app: &App, task: &str) -> Result<Vec<StartCommand>> {
    let card = read::get(app, task, 0).await?.card;
    let folder = projects::get(app, &card.project.0).await?.repo_path.as_deref().map(real_path);
    let prompt =
        format!("Work on the relaybay task {}. Begin with task_claim, which gives you its brief.", card.key);
    let command = |&client: &Client| {
        Some(StartCommand { client, command: agents::command_in(folder.as_deref(), client, &[&prompt])? })
    };
    Ok(Client::ALL.iter().filter_map(command).collect())
}
