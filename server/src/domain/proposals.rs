//! Agents' proposals to change a stand or the policy, which only the owner can carry out.

use shared::{
    Change, Mark, ProjectId, Proposal, ProposalId, ProposalStatus, Proposed, Role, Written, limits,
};
use sqlx::types::Json;

use super::{
    App, Caller, Write,
    atlas::{self, Atlas, Edit, Plan},
    comments,
    text::Door,
};
use crate::{
    error::{Error, Result},
    store::Subject,
};

/// More than this would bury the Inbox.
const MOST_PENDING: usize = 200;

struct Row {
    id: ProposalId,
    project_id: Option<ProjectId>,
    proposed: Json<Proposed>,
    reason: String,
    made: Json<Mark>,
    status: ProposalStatus,
}

/// Changes nothing but the Inbox. What is proposed again while it waits stays one proposal.
pub async fn add(
    app: &App,
    caller: Caller,
    mut proposed: Proposed,
    reason: &str,
) -> Result<Written<Proposal>> {
    let atlas = atlas::current(app).await?;
    let plan = plan(&atlas, &proposed)?;
    if plan.changes_nothing() {
        return Err(Error::conflict(
            "That would change nothing, so there is nothing to propose. Sign-in stays off on live.",
        ));
    }
    let project = plan.project.map(|id| atlas.project_by_id(id).slug.clone());
    let door = Door::under(atlas.policy_in(project.as_ref().map_or("", |slug| &slug.0))).thorough();
    let reason = door.block("reason", limits::NOTE).required(reason)?;
    if let (Proposed::Environment { project: given, .. }, Some(slug)) = (&mut proposed, project) {
        *given = slug;
    }

    let project_id = plan.project;
    let added = app.write(Caller { role: Role::Agent, ..caller }, async move |w| {
        let mut waiting = pending_rows(&mut w.tx.db).await?;
        if let Some(same) = waiting.iter().position(|row| row.proposed.0 == proposed) {
            return Ok(waiting.swap_remove(same));
        }
        if waiting.len() >= MOST_PENDING {
            return Err(Error::conflict(format!("{MOST_PENDING} proposals wait already. Ask the owner to decide on them first.")));
        }
        let (proposed, made, status) = (Json(proposed), Json(w.mark()), ProposalStatus::Pending);
        let id = sqlx::query_scalar!(
            r#"INSERT INTO proposal (project_id, proposed, reason, made, status) VALUES (?, ?, ?, ?, ?) RETURNING id AS "id!""#,
            project_id, proposed, reason, made, status,
        )
        .fetch_one(&mut w.tx.db)
        .await?;
        let row = Row { id, project_id, proposed, reason, made, status };
        row.log(w).await?;
        Ok(row)
    });
    Ok(added.await?.map(|row| row.view(Ok(&plan))))
}

/// Those that wait, oldest first.
pub async fn pending(app: &App) -> Result<Vec<Proposal>> {
    let atlas = atlas::current(app).await?;
    let rows = pending_rows(&mut *app.store.pool().acquire().await?).await?;
    Ok(rows
        .into_iter()
        .map(|row| (plan(&atlas, &row.proposed), row))
        .map(|(plan, row)| row.view(plan.as_ref()))
        .collect())
}

pub async fn accept(app: &App, caller: Caller, id: ProposalId, confirmed: bool) -> Result<Written<Proposal>> {
    caller.must_be_owner("accept a proposal")?;
    atlas::in_turn(app, move |app| async move {
        let row = Row { status: ProposalStatus::Accepted, ..undecided(&app, id).await? };
        let plan = plan(&*atlas::fresh(&app).await?, &row.proposed)?;
        plan.begin(&app, confirmed)?;
        app.write(caller, async move |w| {
            let view = row.view(Ok(&plan));
            plan.store(w).await?;
            row.settle(w, None).await.map(|()| view)
        })
        .await
    })
    .await
}

pub async fn reject(
    app: &App,
    caller: Caller,
    id: ProposalId,
    why: Option<String>,
) -> Result<Written<Proposal>> {
    caller.must_be_owner("reject a proposal")?;
    let why = Door::global(app).await?.block("reason", limits::NOTE).optional(why)?;
    atlas::in_turn(app, move |app| async move {
        let row = Row { status: ProposalStatus::Rejected, ..undecided(&app, id).await? };
        let view = row.view(plan(&*atlas::current(&app).await?, &row.proposed).as_ref());
        app.write(caller, async move |w| row.settle(w, why).await.map(|()| view)).await
    })
    .await
}

fn plan(atlas: &Atlas, proposed: &Proposed) -> Result<Plan> {
    let edit = match proposed.clone() {
        Proposed::Environment { project, environment, change } => {
            Edit::Stand { project: project.0, name: environment, change, exists: None }
        }
        Proposed::Policy { scope, patch } => Edit::Patch { scope, patch },
    };
    atlas.plan(edit, Role::Agent)
}

async fn pending_rows(db: &mut sqlx::SqliteConnection) -> Result<Vec<Row>> {
    Ok(sqlx::query_as!(Row, "SELECT * FROM proposal WHERE status = 'pending' ORDER BY id")
        .fetch_all(db)
        .await?)
}

async fn undecided(app: &App, id: ProposalId) -> Result<Row> {
    match sqlx::query_as!(Row, "SELECT * FROM proposal WHERE id = ?", id)
        .fetch_optional(app.store.pool())
        .await?
    {
        None => Err(Error::not_found(format!("There is no proposal {id}. The Inbox shows those that wait."))),
        Some(row) if row.status == ProposalStatus::Pending => Ok(row),
        Some(row) => Err(Error::conflict(format!("Proposal #{id} has been {} already.", row.status))),
    }
}

impl Row {
    fn view(&self, plan: Result<&Plan, &Error>) -> Proposal {
        Proposal {
            id: self.id,
            proposed: self.proposed.0.clone(),
            reason: self.reason.clone(),
            made: self.made.0.clone(),
            status: self.status,
            differences: plan.map(|plan| plan.differences.clone()).unwrap_or_default(),
            widens: plan.map(|plan| plan.widens.clone()).unwrap_or_default(),
            obstacle: plan.err().map(|error| error.message.clone()),
        }
    }

    /// Stores the status, and tells the session that proposed it.
    async fn settle(&self, w: &mut Write<'_>, why: Option<String>) -> Result<()> {
        sqlx::query!("UPDATE proposal SET status = ? WHERE id = ?", self.status, self.id)
            .execute(&mut w.tx.db)
            .await?;
        self.log(w).await?;
        let Some(session) = self.made.by.session else { return Ok(()) };
        let why = why.map(|why| format!(": {why}")).unwrap_or_default();
        // Not its target: an agent wrote that name, and these words pass as the owner's.
        comments::tell_session(w, session, format!("Your proposal #{} is {}{why}", self.id, self.status))
            .await
    }

    async fn log(&self, w: &mut Write<'_>) -> Result<()> {
        let (proposal, target) = (self.id, self.proposed.target());
        let change = match (&self.proposed.0, self.status) {
            (Proposed::Environment { .. }, ProposalStatus::Pending) => {
                Change::EnvironmentProposed { proposal, target }
            }
            (Proposed::Environment { .. }, ProposalStatus::Accepted) => {
                Change::EnvironmentProposalAccepted { proposal, target }
            }
            (Proposed::Environment { .. }, ProposalStatus::Rejected) => {
                Change::EnvironmentProposalRejected { proposal, target }
            }
            (Proposed::Policy { .. }, ProposalStatus::Pending) => Change::PolicyProposed { proposal, target },
            (Proposed::Policy { .. }, ProposalStatus::Accepted) => {
                Change::PolicyProposalAccepted { proposal, target }
            }
            (Proposed::Policy { .. }, ProposalStatus::Rejected) => {
                Change::PolicyProposalRejected { proposal, target }
            }
        };
        w.log(Subject { project: self.project_id, task: None }, change).await
    }
}
