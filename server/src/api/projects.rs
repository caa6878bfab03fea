//! Projects.

use shared::{NewProject, Project, ProjectFields, ProjectSummary, Written};

use super::prelude::*;
use crate::domain::projects;

/// List the projects, with the number of tasks in each stage.
#[utoipa::path(get, path = "/projects", responses((status = OK, body = Vec<ProjectSummary>)))]
pub async fn list_projects(State(app): State<App>) -> Result<Json<Vec<ProjectSummary>>> {
    projects::list(&app).await.map(Json)
}

/// Create a project.
#[utoipa::path(post, path = "/projects", request_body = NewProject, responses((status = CREATED, body = Written<Project>)))]
pub async fn create_project(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<NewProject>,
) -> Result<(StatusCode, Json<Written<Project>>)> {
    Ok((StatusCode::CREATED, Json(projects::create(&app, caller, new).await?)))
}

/// Read a project.
#[utoipa::path(get, path = "/projects/{slug}", responses((status = OK, body = Project)))]
pub async fn get_project(State(app): State<App>, Path(slug): Path<String>) -> Result<Json<Project>> {
    projects::get(&app, &slug).await.map(Json)
}

/// Change a project's fields.
#[utoipa::path(patch, path = "/projects/{slug}", request_body = ProjectFields, responses((status = OK, body = Written<Project>)))]
pub async fn update_project(
    State(app): State<App>,
    caller: Caller,
    Path(slug): Path<String>,
    Body(fields): Body<ProjectFields>,
) -> Result<Json<Written<Project>>> {
    projects::update(&app, caller, slug, fields).await.map(Json)
}

/// Put a project away. Owner only.
#[utoipa::path(put, path = "/projects/{slug}/archived", responses((status = OK, body = Written<Project>)))]
pub async fn archive_project(
    State(app): State<App>,
    caller: Caller,
    Path(slug): Path<String>,
) -> Result<Json<Written<Project>>> {
    projects::archive(&app, caller, slug, true).await.map(Json)
}

/// Bring a project back. Owner only.
#[utoipa::path(delete, path = "/projects/{slug}/archived", responses((status = OK, body = Written<Project>)))]
pub async fn restore_project(
    State(app): State<App>,
    caller: Caller,
    Path(slug): Path<String>,
) -> Result<Json<Written<Project>>> {
    projects::archive(&app, caller, slug, false).await.map(Json)
}
