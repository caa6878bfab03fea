//! Getting a task worked on, and seeing the work: assigning, questions and the diff.

use shared::{Assign, Card, Changes, DiffLine, Reply, StartCommand, Written};

use super::prelude::*;
use crate::domain::{changes, questions, tasks};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FileQuery {
    path: String,
    renamed_from: Option<String>,
}

/// Bind a session to a task and send it the brief, which wakes it. For the owner only.
#[utoipa::path(post, path = "/tasks/{key}/assign", request_body = Assign, responses((status = OK, body = Written<Card>)))]
pub async fn assign_with_brief(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Body(to): Body<Assign>,
) -> Result<Json<Written<Card>>> {
    tasks::hand_to(&app, caller, key, to.session).await.map(Json)
}

/// Get a command for each client that starts it on the task.
#[utoipa::path(get, path = "/tasks/{key}/start-commands", responses((status = OK, body = Vec<StartCommand>)))]
pub async fn list_start_commands(
    State(app): State<App>,
    Path(key): Path<String>,
) -> Result<Json<Vec<StartCommand>>> {
    tasks::start_commands(&app, &key).await.map(Json)
}

/// Answer one of the task's open questions. For the owner only.
#[utoipa::path(post, path = "/tasks/{key}/answers", request_body = Reply, responses((status = OK, body = Written<Card>)))]
pub async fn answer_question(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Body(reply): Body<Reply>,
) -> Result<Json<Written<Card>>> {
    questions::answer(&app, caller, key, reply).await.map(Json)
}

/// List the files that the task's branch or worktree has changed. For the owner only.
#[utoipa::path(get, path = "/tasks/{key}/changes", responses((status = OK, body = Changes)))]
pub async fn list_changes(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
) -> Result<Json<Changes>> {
    changes::list(&app, &caller, &key).await.map(Json)
}

/// Read the diff of one of those files. For the owner only.
#[utoipa::path(get, path = "/tasks/{key}/changes/file", params(FileQuery), responses((status = OK, body = Vec<DiffLine>)))]
pub async fn get_file_diff(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Query(query): Query<FileQuery>,
) -> Result<Json<Vec<DiffLine>>> {
    changes::of_file(&app, &caller, &key, query.path, query.renamed_from.as_deref()).await.map(Json)
}
