//! A task's reports.

use shared::{NewReport, Page, Report, Written};

use super::{extract::Paging, markdown, prelude::*};
use crate::domain::reports;

/// List a task's reports, newest first.
#[utoipa::path(get, path = "/tasks/{key}/reports", params(Paging), responses((status = OK, body = Page<Report>)))]
pub async fn list_reports(
    State(app): State<App>,
    Path(key): Path<String>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Report>>> {
    let mut page = reports::list(&app, &key, paging.window()).await?;
    page.items.iter_mut().for_each(|report| markdown::render(&mut report.body));
    Ok(Json(page))
}

/// Add a report to a task.
#[utoipa::path(post, path = "/tasks/{key}/reports", request_body = NewReport, responses((status = CREATED, body = Written<Report>)))]
pub async fn add_report(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
    Body(new): Body<NewReport>,
) -> Result<(StatusCode, Json<Written<Report>>)> {
    let mut added = reports::add(&app, caller, key, new).await?.map(|reported| reported.report);
    markdown::render(&mut added.value.body);
    Ok((StatusCode::CREATED, Json(added)))
}
