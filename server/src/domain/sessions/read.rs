//! Reading sessions, and how each client is connected.

use itertools::Itertools;
use shared::{Client, Integration, Presence, Session, SessionId, Slug, TaskRef};
use sqlx::{SqliteConnection, types::Json};

use super::Tracked;
use crate::{
    agents::{self, process::Process, setup},
    clock,
    domain::{
        App, Caller,
        folders::{Folder, ProjectPaths},
    },
    error::Result,
};

/// The sessions that are live, ended within a day, bound to an open task, or have an unread reply.
pub async fn list(app: &App, caller: &Caller) -> Result<Vec<Session>> {
    caller.must_be_owner("list the sessions")?;
    let db = &mut *app.store.snapshot().await?;
    let ids = sqlx::query_scalar!(
        r#"SELECT id AS "id!" FROM session
           WHERE id IN (SELECT session_id FROM terminal WHERE status IS NOT 'ended' OR status_since > ?)
              OR id IN (SELECT session_id FROM comment WHERE from_owner = 0 AND task_id IS NULL AND read IS NULL)
              OR EXISTS (SELECT 1 FROM task WHERE session_id = session.id AND stage != 'done')"#,
        clock::days_ago(1),
    );
    let ids = ids.fetch_all(&mut *db).await?;
    by_ids(db, app, &ids).await
}

pub async fn get(app: &App, caller: &Caller, id: SessionId) -> Result<Session> {
    caller.must_be_owner("read a session")?;
    one(&mut *app.store.snapshot().await?, app, id).await
}

pub(super) async fn one(db: &mut SqliteConnection, app: &App, id: SessionId) -> Result<Session> {
    by_ids(db, app, &[id]).await?.pop().ok_or_else(|| Tracked::unknown(id))
}

pub async fn by_ids(db: &mut SqliteConnection, app: &App, ids: &[SessionId]) -> Result<Vec<Session>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let paths = ProjectPaths::load(db).await?;
    let rows = sqlx::query!(
        r#"SELECT id AS "id!", name, desktop_id, hook_id AS "hook_id?", link AS "link?", client, status, status_since,
               activity, cwd, main_cwd, repo, branch, tmux_pane, process, is_remote AS "is_remote?",
               queueable AS "queueable?", todo AS "todo?",
               (SELECT json_group_array(json_object('key', key, 'title', title))
                FROM (SELECT key, title FROM task WHERE session_id = session.id AND stage != 'done' ORDER BY id DESC LIMIT 20)
               ) AS "tasks!: Json<Vec<TaskRef>>",
               (SELECT count(*) FROM comment
                WHERE from_owner = 0 AND task_id IS NULL AND session_id = session.id AND read IS NULL
               ) AS "unread_replies!: i64"
           FROM session LEFT JOIN terminal ON session_id = id
           WHERE id IN (SELECT value FROM json_each(?))"#,
        Json(ids),
    );
    let sessions = rows.map(|row| {
        let stored =
            Presence { activity: row.activity, seen_at: row.status_since.clone(), ..Presence::default() };
        let presence = row.hook_id.as_deref().map(|id| app.presence.get(id)).unwrap_or_default().or(stored);
        let named = app.settings.session_ref(row.id, row.name, row.desktop_id);
        Session {
            id: named.id,
            name: named.name,
            desktop_link: named.desktop_link,
            link: row.link,
            client: row.client,
            status: row.status,
            status_since: row.status_since,
            presence,
            watched: row.is_remote == Some(false)
                && row.process.as_deref().and_then(Process::parse).is_some(),
            queueable: row.queueable == Some(true),
            project: row
                .cwd
                .as_ref()
                .zip(row.main_cwd)
                .and_then(|(cwd, main_cwd)| paths.project_of(cwd, &main_cwd)),
            repo: row.repo,
            branch: row.branch,
            tmux_pane: row.tmux_pane,
            resume_command: row
                .client
                .zip(row.hook_id.as_ref())
                .and_then(|(client, id)| agents::resume_command(client, id, row.cwd.as_deref())),
            hook_id: row.hook_id,
            tasks: row.tasks.0,
            todo: row.todo.map(|todo| todo.0).unwrap_or_default(),
            unread_replies: row.unread_replies,
        }
    });
    Ok(sessions.fetch_all(db).await?)
}

/// The project that the caller works in: by its session's folder, or else by `cwd`.
pub async fn project_of_caller(app: &App, caller: &Caller, cwd: Option<&str>) -> Result<Option<Slug>> {
    let of_session = sqlx::query!(
        r#"SELECT cwd AS "cwd!", main_cwd AS "main_cwd!" FROM terminal JOIN hook_link USING (session_id)
           WHERE hook_link.hook_id = ? AND cwd IS NOT NULL"#,
        caller.identity.hook.as_ref().map(|hook| &hook.id),
    );
    let (cwd, main_cwd) = match (of_session.fetch_optional(app.store.pool()).await?, cwd) {
        (Some(session), _) => (session.cwd, session.main_cwd),
        (None, None) => return Ok(None),
        (None, Some(cwd)) => {
            let folder = Folder::locate(cwd);
            (folder.cwd, folder.main_cwd)
        }
    };
    Ok(ProjectPaths::load(&mut *app.store.pool().acquire().await?).await?.project_of(&cwd, &main_cwd))
}

pub async fn integrations(app: &App, caller: &Caller) -> Result<Vec<Integration>> {
    caller.must_be_owner("see how the clients are set up")?;
    let reported = sqlx::query!(
        "SELECT client, hook_id, status_since FROM terminal
         WHERE status != 'ended' OR (client, status_since) IN (SELECT client, max(status_since) FROM terminal GROUP BY client)"
    );
    let reported = reported.fetch_all(app.store.pool()).await?;
    let integration = |&client: &Client| {
        let of_client = reported.iter().filter(|row| row.client == Some(client));
        let last_hook = of_client
            .filter_map(|row| app.presence.get(&row.hook_id).seen_at.or(row.status_since.clone()))
            .max();
        Integration { last_hook, ..setup::inspect(client) }
    };
    Ok(Client::ALL.iter().map(integration).collect())
}

/// The hook id of the one live session in a client's process.
pub async fn hook_id_in(app: &App, process: &str) -> Result<Option<String>> {
    let live =
        sqlx::query_scalar!("SELECT hook_id FROM terminal WHERE process = ? AND status != 'ended'", process);
    Ok(live.fetch_all(app.store.pool()).await?.into_iter().exactly_one().ok())
}
