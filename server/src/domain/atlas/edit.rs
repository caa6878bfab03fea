//! Storing an edit. They take turns, so each is planned on the atlas that it will change.

use shared::{Change, ProblemKind, Role, Written};
use sqlx::types::Json;

use super::{Edit, Plan, Scope, cache, fresh, plan::Step};
use crate::{
    domain::{App, Caller, Write, policy, stands},
    error::{Error, Result},
    store::Subject,
};

pub async fn edit(app: &App, caller: Caller, edit: Edit, confirmed: bool) -> Result<Written<()>> {
    caller.must_be_owner(
        "change environments and the policy (agents call environment_propose or policy_propose)",
    )?;
    in_turn(app, move |app| async move {
        let plan = fresh(&app).await?.plan(edit, Role::Owner)?;
        plan.begin(&app, confirmed)?;
        app.write(caller, async move |w| plan.store(w).await).await
    })
    .await
}

/// Runs to its end even if the caller goes away, or the next edit could be planned before this one is stored.
pub async fn in_turn<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
    app: &App,
    work: impl FnOnce(App) -> F,
) -> Result<T> {
    let (work, app) = (work(app.clone()), app.clone());
    let turn = tokio::spawn(async move {
        let _turn = app.atlas.turn.lock().await;
        work.await
    });
    turn.await.map_err(|_| Error::panicked())?
}

impl Plan {
    /// All that comes before the job. The file is written first: if the job is then lost, the file is
    /// taken up like any change that the owner made to it.
    pub fn begin(&self, app: &App, confirmed: bool) -> Result<()> {
        if !self.widens.is_empty() && !confirmed {
            let message = format!(
                "This widens agents' access on live.\n{}\nNothing changed. To go ahead, send it again with ?confirm=true.",
                self.widens.join("\n")
            );
            return Err(Error::new(ProblemKind::Unconfirmed, message));
        }
        match &self.step {
            Step::Layer { scope: Scope::Global, text, .. } => policy::file::write(&app.home, text),
            _ => Ok(()),
        }
    }

    pub(in crate::domain) async fn store(self, w: &mut Write<'_>) -> Result<()> {
        let (subject, mark) = (Subject { project: self.project, task: None }, Json(w.mark()));
        let (query, changes) = match &self.step {
            Step::Nothing => return Ok(()),
            Step::Layer { scope, name, text } => {
                let query = match scope {
                    Scope::Global => return cache::keep_global(w, text).await,
                    Scope::Project(id) => {
                        sqlx::query!("UPDATE project SET policy = ? WHERE id = ?", text, id)
                    }
                    Scope::Stand(id) => sqlx::query!("UPDATE stand SET policy = ? WHERE id = ?", text, id),
                };
                (query, vec![Change::PolicyUpdated { scope: name.clone() }])
            }
            Step::Stand { before, after } => {
                let (id, body) = (before.as_ref().map(|(id, _)| *id), after.as_ref().map(Json));
                let query = match (id, body) {
                    (None, body) => sqlx::query!(
                        "INSERT INTO stand (project_id, body, changed) VALUES (?, ?, ?)",
                        self.project,
                        body,
                        mark
                    ),
                    (_, Some(body)) => {
                        sqlx::query!("UPDATE stand SET body = ?, changed = ? WHERE id = ?", body, mark, id)
                    }
                    (_, None) => sqlx::query!("DELETE FROM stand WHERE id = ?", id),
                };
                (query, stands::events(before.as_ref().map(|(_, stand)| &**stand), after.as_deref()))
            }
        };
        query.execute(&mut w.tx.db).await?;
        for change in changes {
            w.log(subject, change).await?;
        }
        Ok(())
    }
}
