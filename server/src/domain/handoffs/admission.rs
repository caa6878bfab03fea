//! Whether a handoff's run may start. A run leaves its caller's sandbox, so much waits for the owner.

use std::path::Path;

use serde_json::json;
use shared::{Envelope, Failure, HandoffStatus, Role, SpawnPolicy};

use super::{Asker, record::Record};
use crate::{
    domain::{
        App,
        folders::{Folder, Repository},
    },
    error::{Error, Result},
};

pub enum Admission {
    Now,
    Asks(&'static str),
    /// The handoff stays on offer.
    Barred(&'static str, &'static str),
    /// It could not run at all.
    Fails(&'static str, String),
}

/// What the asker is itself working on.
#[derive(Default)]
pub struct Standing {
    is_run: bool,
    is_read_only: bool,
}

impl Standing {
    pub async fn of(app: &App, asker: &Asker) -> Result<Self> {
        let own = sqlx::query!(
            r#"SELECT summary, run_session IS ?1 AS "is_run!: bool" FROM handoff
               WHERE run_session = ?1 OR claimer = ?2 AND status = 'claimed'"#,
            asker.hook_id,
            asker.session(app).await?,
        );
        let own = own.fetch_all(app.store.pool()).await?;
        Ok(Self {
            is_run: own.iter().any(|row| row.is_run),
            is_read_only: asker.is_read_only || own.iter().any(|row| !row.summary.execution_mode.writes()),
        })
    }

    pub fn refuse_a_run(self) -> Result<Self> {
        if self.is_run {
            let message = "You are the run of a handoff, and a run cannot start another. Leave `auto_spawn` out, or say in your result what is left to do.";
            return Err(Error::new(shared::ProblemKind::Forbidden, message).coded("nested_spawn"));
        }
        Ok(self)
    }
}

impl Admission {
    /// `own_folder` is the asker's, if that is on this machine.
    pub fn of(
        app: &App,
        envelope: &Envelope,
        role: Role,
        standing: &Standing,
        own_folder: Option<&str>,
        policy: SpawnPolicy,
    ) -> Self {
        let (assignment, cli) = (&envelope.assignment, &envelope.audit_metadata.cli_detection);
        let folder = assignment.placing.working_dir.as_deref();
        if !cli.found {
            let message = format!(
                "`{}` is not on the server's PATH. Install it and restart the server, or run the launch command where it is.",
                cli.target_binary
            );
            return Self::Fails("missing_target_cli", message);
        }
        match (folder, policy) {
            _ if app.settings.is_demo => Self::Barred("spawn_denied", "The demo starts no agents."),
            (_, SpawnPolicy::Deny) => Self::Barred(
                "spawn_denied",
                "The policy's `handoffs.spawn` is deny. Run the launch command instead.",
            ),
            (None, _) => Self::Barred(
                "no_working_dir",
                "No folder is known to run it in. Pass `working_dir`, or a `board_task` whose project has a repository.",
            ),
            (Some(folder), _) if !Path::new(folder).is_dir() => {
                Self::Fails("no_working_dir", format!("The folder {folder} is not on the server's machine."))
            }
            _ if role == Role::Owner => Self::Now,
            (_, SpawnPolicy::Ask) => Self::Asks("The policy asks you about each run."),
            _ if own_folder.is_none() => {
                Self::Asks("The agent that asked is on another machine, or its folder is not known.")
            }
            _ if !own_folder.zip(folder).is_some_and(|(own, folder)| is_own(own, folder)) => {
                Self::Asks("It would run outside the repository of the agent that asked.")
            }
            _ if standing.is_read_only && assignment.execution_mode.writes() => {
                Self::Asks("It can change files, and the agent that asked cannot.")
            }
            _ => Self::Now,
        }
    }

    pub fn apply(self, record: &mut Record) {
        match self {
            Self::Now => record.envelope.status = HandoffStatus::Queued,
            Self::Asks(why) => {
                record.note("approval_requested", json!({ "reason": why }));
                (record.envelope.status, record.envelope.approval) =
                    (HandoffStatus::Queued, Some(why.into()));
                record.needs_owner = true;
            }
            Self::Barred(code, message) => {
                record.audit("spawn_failed", json!({ "reason": code, "message": message }));
                record.envelope.error = Some(Failure { code: code.into(), message: message.into() });
            }
            Self::Fails(code, message) => record.fail(code, message),
        }
    }
}

/// Outside a repository, only the asker's folder is its own, unless that holds all of the user's.
fn is_own(own: &str, folder: &str) -> bool {
    match Repository::holding(own) {
        Some(_) => Folder::locate(own).repo == Folder::locate(folder).repo,
        None => {
            Path::new(folder).starts_with(own)
                && (own == folder || !std::env::home_dir().unwrap_or_default().starts_with(own))
        }
    }
}
