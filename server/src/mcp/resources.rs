//! The `relaybay://` resources. Each is the same markdown as a tool's answer, a fixed table or an image.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use rmcp::{
    ErrorData,
    model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate},
};
use shared::{AttachmentId, Field, FieldKind, ProblemKind, Size, Stage, excerpt};

use super::tools::{document_text, environments_text, rules_text, snapshot_text};
use crate::{
    domain::{App, attachments, projects},
    error::{Error, Result},
};

const MARKDOWN: &str = "text/markdown";

pub async fn list(app: &App) -> Result<Vec<Resource>> {
    let fixed = [
        Resource::new("relaybay://rules", "rules").with_description("The global working rules"),
        Resource::new("relaybay://schema/task", "task-schema")
            .with_description("The fields that task_patch takes"),
    ];
    let snapshots = projects::list(app).await?.into_iter().map(|summary| {
        let project = summary.project;
        Resource::new(format!("relaybay://project/{}", project.slug), project.slug.0).with_title(project.name)
    });
    Ok(fixed.into_iter().chain(snapshots).map(|resource| resource.with_mime_type(MARKDOWN)).collect())
}

pub fn templates() -> Vec<ResourceTemplate> {
    let texts = [
        ("relaybay://project/{slug}", "project", "A project's snapshot, as project_snapshot gives it"),
        (
            "relaybay://project/{slug}/environments",
            "environments",
            "A project's environments, as environments_get gives them",
        ),
        ("relaybay://doc/{project}/{doc}", "document", "A project's document, as doc_get gives it"),
        ("relaybay://rules/{project}", "project-rules", "A project's working rules, as rules_get gives them"),
    ]
    .map(|(uri, name, about)| {
        ResourceTemplate::new(uri, name).with_description(about).with_mime_type(MARKDOWN)
    });
    let image = ResourceTemplate::new("relaybay://attachment/{id}", "screenshot")
        .with_description("A screenshot that review_get lists, such as one that the owner pasted");
    texts.into_iter().chain([image]).collect()
}

pub async fn read(app: &App, uri: String) -> Result<ReadResourceResult> {
    let path = uri.strip_prefix("relaybay://").unwrap_or_default().trim_end_matches('/');
    if let Some(Ok(id)) = path.strip_prefix("attachment/").map(str::parse) {
        let (media_type, bytes) = attachments::content(app, AttachmentId(id)).await?;
        let image = ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri).with_mime_type(media_type);
        return Ok(ReadResourceResult::new(vec![image]));
    }
    let text = match path.split('/').collect_vec()[..] {
        ["project", slug] => snapshot_text(app, slug, false, Default::default()).await?,
        ["project", slug, "environments"] => environments_text(app, slug, None).await?,
        ["doc", project, doc] => document_text(app, project, doc).await?,
        ["rules"] => rules_text(app, None, None).await?,
        ["rules", project] => rules_text(app, Some(project), None).await?,
        ["schema", "task"] => task_schema(),
        _ => {
            return Err(Error::not_found(format!(
                "Unknown resource `{}`. resources/list and resources/templates/list name them.",
                excerpt(&uri, 200),
            )));
        }
    };
    Ok(ReadResourceResult::new(vec![ResourceContents::text(text, uri).with_mime_type(MARKDOWN)]))
}

fn task_schema() -> String {
    let row = |field: &Field| {
        let spec = field.spec();
        let kind = match spec.kind {
            FieldKind::Line(max) | FieldKind::Text(max) => format!("text, up to {max} characters"),
            FieldKind::Markdown(max) => format!("markdown, up to {max} characters"),
            FieldKind::Url(max) => format!("http(s) URL, up to {max} characters"),
            FieldKind::Stage => Stage::ALL.iter().join(", "),
            FieldKind::Size => Size::ALL.iter().join(", "),
            FieldKind::Integer => "integer".into(),
            FieldKind::Tasks => "list of task keys".into(),
            FieldKind::Flag => "boolean".into(),
        };
        let clear = if field.can_be_cleared() { r#"`"-"`, `""` or `null`"# } else { "cannot be cleared" };
        format!("| `{field}` | {kind} | {} | {clear} |", spec.about)
    };
    format!(
        "| Field | Type | Description | To clear |\n|---|---|---|---|\n{}",
        Field::ALL.iter().map(row).join("\n")
    )
}

impl From<Error> for ErrorData {
    fn from(error: Error) -> Self {
        match error.kind {
            ProblemKind::NotFound => Self::resource_not_found(error.message, None),
            _ => Self::internal_error(error.message, None),
        }
    }
}
