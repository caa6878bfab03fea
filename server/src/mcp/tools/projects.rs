//! Listing and saving projects.

use shared::{ProjectFields, ProjectSummary, Stage, excerpt};

use super::prelude::*;
use crate::domain::{
    paging,
    projects::{self, Upserted},
    sessions,
};

/// List the projects, with the number of tasks in each stage, and which one your folder belongs to.
#[derive(Deserialize, JsonSchema)]
pub struct ProjectList {
    #[serde(flatten)]
    paged: Paged,
}

impl Tool for ProjectList {
    const NAME: &str = "project_list";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let window = self.paged.window(paging::MOST);
        let page = window.of(projects::list(&call.app).await?);
        if page.items.is_empty() {
            return Ok(answer::empty(window.offset, "No projects. Create one with project_upsert."));
        }
        let head = format!(
            "| Project | Name | {} | Repository |\n|{}\n",
            Stage::ALL.iter().join(" | "),
            "---|".repeat(Stage::ALL.len() + 3),
        );
        let rows = answer::list(Self::NAME, &page, window.offset, &head, row);
        let own = sessions::project_of_caller(&call.app, &call.caller(), call.cwd.as_deref()).await?;
        Ok(head
            + &rows
            + &own.map(|slug| format!("\n\nYour folder belongs to **{slug}**.")).unwrap_or_default())
    }
}

fn row(ProjectSummary { project, tasks }: &ProjectSummary) -> String {
    let cell = |text: &str| excerpt(text, 200).replace('|', "\\|");
    let repository = cell(project.repo_path.as_deref().unwrap_or_default());
    let name = cell(&project.name) + if project.archived { " (archived)" } else { "" };
    format!("| {} | {name} | {} | {repository} |", project.slug, tasks.values().join(" | "))
}

/// Create a project, or change the given fields of an existing one.
#[derive(Deserialize, JsonSchema)]
pub struct ProjectUpsert {
    /// Lowercase letters, digits and dashes; task keys start with it
    slug: String,
    name: Option<String>,
    /// Absolute path of the repository
    repo_path: Option<String>,
    description: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for ProjectUpsert {
    const NAME: &str = "project_upsert";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let fields = ProjectFields {
            name: given(self.name),
            repo_path: edit(self.repo_path),
            description: edit(self.description),
        };
        let upserted = projects::upsert(&call.app, self.who.caller(&call)?, &self.slug, fields).await?;
        Ok(answer::written(upserted, |upserted| {
            let (verb, project) = match upserted {
                Upserted::Created(project) => ("Created", project),
                Upserted::Updated(project) => ("Updated", project),
                Upserted::Unchanged(project) => ("No changes to", project),
            };
            format!("{verb} project **{}** “{}”.", project.slug, project.name)
        }))
    }
}
