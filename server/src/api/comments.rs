//! The owner's side of the threads: a task's, and a session's own.

use shared::{Comment, NewComment, Page, SessionId, Written};

use super::{markdown, prelude::*};
use crate::domain::comments::{self, Thread};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CommentQuery {
    /// 50 by default, at most 500.
    limit: Option<u32>,
    offset: Option<u32>,
}

type Created = (StatusCode, Json<Written<Comment>>);

/// List a task's comments, newest first.
#[utoipa::path(get, path = "/tasks/{key}/comments", params(CommentQuery), responses((status = OK, body = Page<Comment>)))]
pub async fn list_task_comments(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Query(query): Query<CommentQuery>,
) -> Result<Json<Page<Comment>>> {
    list(&app, &caller, Thread::Task(key), query).await
}

/// Write to the agent that works on a task. Owner only.
#[utoipa::path(post, path = "/tasks/{key}/comments", request_body = NewComment, responses((status = CREATED, body = Written<Comment>)))]
pub async fn comment_on_task(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Body(new): Body<NewComment>,
) -> Result<Created> {
    post(&app, caller, Thread::Task(key), new).await
}

/// Mark the agents' replies on a task as read. Owner only.
#[utoipa::path(post, path = "/tasks/{key}/comments/read", responses((status = NO_CONTENT)))]
pub async fn read_task_replies(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
) -> Result<StatusCode> {
    comments::mark_replies_read(&app, caller, Thread::Task(key)).await.map(|_| StatusCode::NO_CONTENT)
}

/// List the comments between the owner and a session, newest first. Owner only.
#[utoipa::path(get, path = "/sessions/{id}/comments", params(("id" = i64, Path), CommentQuery), responses((status = OK, body = Page<Comment>)))]
pub async fn list_session_comments(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<SessionId>,
    Query(query): Query<CommentQuery>,
) -> Result<Json<Page<Comment>>> {
    list(&app, &caller, Thread::Session(id), query).await
}

/// Write to a session, whether or not it has a task. Owner only.
#[utoipa::path(post, path = "/sessions/{id}/comments", params(("id" = i64, Path)), request_body = NewComment, responses((status = CREATED, body = Written<Comment>)))]
pub async fn comment_to_session(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<SessionId>,
    Body(new): Body<NewComment>,
) -> Result<Created> {
    post(&app, caller, Thread::Session(id), new).await
}

/// Mark a session's replies as read. Owner only.
#[utoipa::path(post, path = "/sessions/{id}/comments/read", params(("id" = i64, Path)), responses((status = NO_CONTENT)))]
pub async fn read_session_replies(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<SessionId>,
) -> Result<StatusCode> {
    comments::mark_replies_read(&app, caller, Thread::Session(id)).await.map(|_| StatusCode::NO_CONTENT)
}

async fn list(
    app: &App,
    caller: &Caller,
    thread: Thread,
    query: CommentQuery,
) -> Result<Json<Page<Comment>>> {
    let window = Window::new(query.limit.unwrap_or(50), query.offset);
    let mut page = comments::conversation(app, caller, &thread, false, true, window).await?.comments;
    page.items.iter_mut().for_each(|comment| markdown::render(&mut comment.body));
    Ok(Json(page))
}

async fn post(app: &App, caller: Caller, thread: Thread, new: NewComment) -> Result<Created> {
    let mut posted = comments::post(app, caller, thread, new).await?;
    markdown::render(&mut posted.value.body);
    Ok((StatusCode::CREATED, Json(posted)))
}
