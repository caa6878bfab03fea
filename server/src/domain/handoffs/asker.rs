//! Who asks for something about handoffs, and from where.

use std::path::Path;

use shared::{Peer, ProjectId, SessionId};

use crate::{
    domain::{
        App, Caller,
        folders::{Folder, ProjectPaths, real_path},
        projects,
        sessions::Tracked,
    },
    error::{Error, Result},
};

#[derive(Clone)]
pub struct Asker {
    pub caller: Caller,
    /// Its session's id, where its client gave that away.
    pub hook_id: Option<String>,
    pub client: Option<Peer>,
    /// The folder of its stdio bridge, which is on this machine.
    pub cwd: Option<String>,
    /// The bridge's `RELAYOS_CONFIG`.
    pub config: Option<String>,
    /// Its own client lets it change no file.
    pub is_read_only: bool,
}

impl From<Caller> for Asker {
    fn from(caller: Caller) -> Self {
        Self { caller, hook_id: None, client: None, cwd: None, config: None, is_read_only: false }
    }
}

/// Where a handoff belongs, or where an agent looks for one.
#[derive(Default)]
pub struct Place {
    pub folder: Option<Folder>,
    pub project: Option<ProjectId>,
}

impl Asker {
    /// Its own folder, if that is on this machine.
    pub(super) async fn folder(&self, app: &App) -> Result<Option<String>> {
        match &self.cwd {
            Some(cwd) => Ok(Some(real_path(cwd))),
            None => Ok(self.terminal(app).await?.filter(|(_, is_remote)| !is_remote).map(|(cwd, _)| cwd)),
        }
    }

    /// `working_dir`, which may be relative to its own folder, or else that folder, on whichever machine.
    pub(super) async fn working_dir(&self, app: &App, working_dir: Option<&str>) -> Result<Option<String>> {
        let own = match &self.cwd {
            _ if working_dir.is_some_and(|folder| folder.starts_with(['/', '~'])) => {
                return Ok(working_dir.map(real_path));
            }
            Some(cwd) => Some(cwd.clone()),
            None => self.terminal(app).await?.map(|(cwd, _)| cwd),
        };
        match (own, working_dir) {
            (None, Some(_)) => Err(Error::invalid(
                "`working_dir` must be an absolute path, because your own folder is not known.",
            )),
            (own, rest) => {
                Ok(own.map(|own| real_path(&Path::new(&own).join(rest.unwrap_or("")).to_string_lossy())))
            }
        }
    }

    pub(super) async fn session(&self, app: &App) -> Result<Option<SessionId>> {
        let Some(hook_id) = &self.hook_id else { return Ok(None) };
        Ok(Tracked::by_hook(&mut *app.store.pool().acquire().await?, hook_id)
            .await?
            .map(|session| session.id))
    }

    async fn terminal(&self, app: &App) -> Result<Option<(String, bool)>> {
        let Some(hook_id) = &self.hook_id else { return Ok(None) };
        let terminal = sqlx::query!(
            r#"SELECT cwd AS "cwd!", is_remote FROM terminal JOIN hook_link USING (session_id)
               WHERE hook_link.hook_id = ? AND cwd IS NOT NULL"#,
            hook_id,
        );
        Ok(terminal.map(|row| (row.cwd, row.is_remote)).fetch_optional(app.store.pool()).await?)
    }
}

impl Place {
    pub(super) async fn of(app: &App, folder: Option<&str>) -> Result<Self> {
        let Some(folder) = folder.map(Folder::locate) else { return Ok(Self::default()) };
        let db = &mut *app.store.pool().acquire().await?;
        let slug = ProjectPaths::load(db).await?.project_of(&folder.cwd, &folder.main_cwd);
        let project = projects::find_id(db, slug.as_ref().map(|slug| slug.0.as_str())).await?;
        Ok(Self { folder: Some(folder), project })
    }

    pub(super) fn root(&self) -> Option<&str> {
        self.folder.as_ref().map(|folder| folder.repo.as_str())
    }
}
