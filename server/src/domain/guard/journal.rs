//! The journal of what agents did on live stands, and its spool for when no server runs.

use std::fs;

use serde::{Deserialize, Serialize};
use shared::{Change, LiveAction, Role, Ruling, Slug, StandKind, Timestamp, excerpt, limits};

use super::{Call, Origin};
use crate::{
    clock,
    domain::{App, Write, projects, secrets, sessions::Tracked},
    error::Result,
    home::Home,
    store::Subject,
};

/// One call's lines. The spool holds this JSON.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    attempt: Option<String>,
    at: Timestamp,
    hook_id: String,
    lines: Vec<(Slug, LiveAction)>,
}

impl Entry {
    pub(super) fn of(ruling: &Ruling, origin: &Origin, call: &Call) -> Option<Self> {
        let mut on_live = ruling.touches.iter().filter(|touch| touch.kind == StandKind::Live).peekable();
        on_live.peek()?;
        let command = secrets::keep(&call.text(), limits::TITLE);
        let lines = on_live.map(|touch| {
            let action = LiveAction {
                environment: touch.environment.clone(),
                tool: excerpt(&call.tool, limits::TITLE),
                command: command.clone(),
                decision: ruling.decision,
                level: touch.level,
                rule: touch.rule.clone(),
            };
            (touch.project.clone(), action)
        });
        Some(Self {
            attempt: origin.attempt.clone(),
            at: clock::now(),
            hook_id: origin.hook_id.clone(),
            lines: lines.collect(),
        })
    }

    /// Names sort by time.
    pub(super) fn spool(&self, home: &Home) -> anyhow::Result<()> {
        home.spool(&format!("{}-{}.json", self.at, std::process::id()), &serde_json::to_string(self)?)
    }
}

/// Also takes up what a hook spooled because this server was too slow for it.
pub async fn record(app: &App, entry: Option<Entry>) -> Result<()> {
    take_up_spool(app).await?;
    match entry {
        Some(entry) => store(app, entry).await,
        None => Ok(()),
    }
}

async fn store(app: &App, entry: Entry) -> Result<()> {
    app.write(Role::Agent.into(), async move |w| write(w, entry).await).await.map(drop)
}

/// Moves what hooks have spooled into the journal.
pub async fn take_up_spool(app: &App) -> Result<()> {
    for file in app.home.spooled() {
        match fs::read(&file).map(|bytes| serde_json::from_slice(&bytes)) {
            Ok(Ok(entry)) => store(app, entry).await?,
            Ok(Err(error)) => {
                tracing::warn!(file = %file.display(), %error, "dropped a broken line of the spool")
            }
            Err(_) => continue,
        }
        _ = fs::remove_file(file);
    }
    Ok(())
}

async fn write(w: &mut Write<'_>, Entry { attempt, at, hook_id, lines }: Entry) -> Result<()> {
    if attempt.is_some() {
        let noted = sqlx::query!("INSERT OR IGNORE INTO journalled (attempt) VALUES (?)", attempt);
        if noted.execute(&mut w.tx.db).await?.rows_affected() == 0 {
            return Ok(());
        }
    }
    w.tx.now = at;
    if let Some(session) = Tracked::by_hook(&mut w.tx.db, &hook_id).await?.filter(|it| !it.is_guessed()) {
        w.act_as(session.to_ref(&w.app.settings));
    }
    for (project, action) in lines {
        let project = projects::find(&mut w.tx.db, &project.0).await.ok().map(|project| project.id);
        let task = sqlx::query_scalar!(
            r#"SELECT id AS "id!" FROM task WHERE session_id = ? ORDER BY stage = 'done', project_id = ? DESC, updated_at DESC"#,
            w.actor.session,
            project,
        );
        let task = task.fetch_optional(&mut w.tx.db).await?;
        w.log(Subject { project, task }, Change::LiveAction(action)).await?;
    }
    Ok(())
}
