//! The guard: what a tool call would do to the stands, and whether it may. It is a net for mistakes,
//! not a sandbox. `docs/guard.md` says what it cannot see.

mod act;
mod call;
mod footprint;
mod journal;
mod mcp;
mod names;
pub mod offline;
mod own_home;
mod programs;
mod ruling;
mod shell;

use shared::{Client, Outcome, Ruling, Slug};
use sqlx::SqliteConnection;

pub use self::{
    act::Rule,
    call::{Call, Input},
    journal::{Entry, record, take_up_spool},
    names::{Index, Name},
    own_home::OwnHome,
    programs::kubeconfig::own_kubeconfig,
};
use self::{call::Intent, ruling::Findings};
use super::{
    App, atlas,
    folders::{ProjectPaths, real_path},
    holdups::{self, Request},
};
use crate::error::{Error, Result};

/// A longer call is read off the threads that serve requests.
const QUICK_BYTES: usize = 8 << 10;

/// Who makes a call.
#[derive(Clone)]
pub struct Origin {
    pub client: Client,
    pub hook_id: String,
    /// Tells one run of `relaybay hook` from another.
    pub attempt: Option<String>,
}

pub struct Judged {
    pub ruling: Ruling,
    /// For the journal, if the call touches a live stand.
    pub entry: Option<Entry>,
}

/// With a `request`, an `ask` that the client cannot put to the owner goes to the Inbox.
pub async fn judge(app: &App, origin: &Origin, call: Call, request: Option<Request>) -> Result<Judged> {
    let (call, intent) = read(app, call).await?;
    let atlas = atlas::current(app).await?;
    let findings = Findings::of(&atlas, intent);
    let project = match findings.depend_on_the_caller() {
        true => project_of(&mut *app.store.pool().acquire().await?, origin, &call).await?,
        false => None,
    };
    let mut ruling = findings.rule(project.as_ref());
    if let Some(request) = request.filter(|_| ruling.decision == Outcome::Ask) {
        holdups::settle_for_codex(app, request, &mut ruling).await?;
    }
    Ok(conclude(ruling, origin, &call))
}

/// What an agent in the project would be told. Nothing runs, and nothing is journalled.
pub async fn try_command(app: &App, project: &str, command: String) -> Result<Ruling> {
    let atlas = atlas::current(app).await?;
    let project = super::projects::get(app, project).await?;
    let call = Call::new("Bash", Input::Shell(command), project.repo_path.as_deref().map(real_path));
    let call = Call { kubeconfig: own_kubeconfig(), ..call };
    Ok(Findings::of(&atlas, read(app, call).await?.1).rule(Some(&project.slug)))
}

async fn read(app: &App, call: Call) -> Result<(Call, Intent)> {
    if matches!(&call.input, Input::Files(_)) || call.text().len() <= QUICK_BYTES {
        let intent = call.intent(&app.own_home);
        return Ok((call, intent));
    }
    let app = app.clone();
    let reading = tokio::task::spawn_blocking(move || {
        let intent = call.intent(&app.own_home);
        (call, intent)
    });
    reading.await.map_err(|_| Error::panicked())
}

fn conclude(ruling: Ruling, origin: &Origin, call: &Call) -> Judged {
    let ruling = for_client(ruling, origin.client);
    Judged { entry: Entry::of(&ruling, origin, call), ruling }
}

/// Codex ignores `ask`, and would run the command.
fn for_client(mut ruling: Ruling, client: Client) -> Ruling {
    if ruling.decision == Outcome::Ask && client == Client::Codex {
        ruling.decision = Outcome::Deny;
        ruling.reason += " Codex cannot ask for that, so the call is refused. Ask the owner to run it.";
    }
    ruling
}

/// That of the call's folder, else of the one that the session started in, else of the session's task.
async fn project_of(db: &mut SqliteConnection, origin: &Origin, call: &Call) -> Result<Option<Slug>> {
    let paths = ProjectPaths::load(db).await?;
    let session = sqlx::query!(
        r#"SELECT main_cwd, (SELECT slug FROM task JOIN project ON project.id = project_id
                             WHERE task.session_id = terminal.session_id ORDER BY updated_at DESC) AS "project?: Slug"
           FROM terminal JOIN hook_link USING (session_id) WHERE hook_link.hook_id = ?"#,
        origin.hook_id,
    );
    let (started_in, of_task) =
        session.fetch_optional(db).await?.map(|row| (row.main_cwd, row.project)).unwrap_or_default();
    let mut folders = call.cwd.as_deref().map(real_path).into_iter().chain(started_in);
    Ok(folders.find_map(|folder| paths.project_of(&folder, &folder)).or(of_task))
}
