//! A task's reports.

use shared::{NewReport, Page, Report, Written};

use super::{markdown, prelude::*};
use crate::domain::reports;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ReportQuery {
    /// 20 by default, at most 500.
    limit: Option<u32>,
    offset: Option<u32>,
}

/// List a task's reports, newest first.
#[utoipa::path(get, path = "/tasks/{key}/reports", params(ReportQuery), responses((status = OK, body = Page<Report>)))]
pub async fn list_reports(
    State(app): State<App>,
    Path(key): Path<String>,
    Query(query): Query<ReportQuery>,
) -> Result<Json<Page<Report>>> {
    let mut page = reports::list(&app, &key, Window::new(query.limit.unwrap_or(20), query.offset)).await?;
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
