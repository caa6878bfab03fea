//! A task's review checklist and its screenshots.

use axum::{body::Bytes, extract::rejection::BytesRejection, http::header, response::IntoResponse};
use shared::{Attachment, AttachmentId, Card, Review, StepDecision, Written};

use super::{markdown, prelude::*};
use crate::domain::{
    attachments::{self, NewAttachment, Source},
    review,
};

/// Read a task's review checklist, with its screenshots and the comments on its steps.
#[utoipa::path(get, path = "/tasks/{key}/review", responses((status = OK, body = Review)))]
pub async fn get_review(State(app): State<App>, Path(key): Path<String>) -> Result<Json<Review>> {
    let (_, mut review) = review::get(&app, &key).await?;
    let details = review.steps.iter_mut().flat_map(|step| &mut step.details);
    let captions = review.attachments.iter_mut().flat_map(|attachment| &mut attachment.caption);
    details
        .chain(captions)
        .chain(review.comments.iter_mut().map(|comment| &mut comment.body))
        .for_each(markdown::render);
    Ok(Json(review))
}

/// Accept, reject or comment on review steps: all of them, or none. Owner only.
#[utoipa::path(post, path = "/tasks/{key}/review/decisions", request_body = Vec<StepDecision>, responses((status = OK, body = Written<Card>)))]
pub async fn decide_on_steps(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Body(decisions): Body<Vec<StepDecision>>,
) -> Result<Json<Written<Card>>> {
    review::decide(&app, caller, key, decisions).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct AttachmentQuery {
    /// The review step's number.
    step: Option<u32>,
    filename: Option<String>,
    caption: Option<String>,
}

/// Attach the image in the body to a task.
#[utoipa::path(post, path = "/tasks/{key}/attachments", params(AttachmentQuery), request_body(content = Vec<u8>, content_type = "image/*"), responses((status = CREATED, body = Written<Attachment>)))]
pub async fn attach_image(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Query(AttachmentQuery { step, filename, caption }): Query<AttachmentQuery>,
    body: Result<Bytes, BytesRejection>,
) -> Result<(StatusCode, Json<Written<Attachment>>)> {
    let new = NewAttachment { source: Source::Bytes(body?.into()), filename, step, caption };
    Ok((
        StatusCode::CREATED,
        Json(attachments::attach(&app, caller, key, new).await?.map(|it| it.attachment)),
    ))
}

/// Read a screenshot's bytes.
#[utoipa::path(get, path = "/attachments/{id}", params(("id" = i64, Path)), responses((status = OK, content_type = "image/*", body = Vec<u8>)))]
pub async fn get_attachment(
    State(app): State<App>,
    Path(id): Path<AttachmentId>,
) -> Result<impl IntoResponse> {
    let (media_type, bytes) = attachments::content(&app, id).await?;
    Ok(([(header::CONTENT_TYPE, media_type), (header::CONTENT_SECURITY_POLICY, "sandbox".into())], bytes))
}

/// Remove a screenshot. Owner only.
#[utoipa::path(delete, path = "/attachments/{id}", params(("id" = i64, Path)), responses((status = OK, body = Written<Card>)))]
pub async fn remove_attachment(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<AttachmentId>,
) -> Result<Json<Written<Card>>> {
    attachments::remove(&app, caller, id).await.map(Json)
}
