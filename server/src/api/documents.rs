//! A project's documents, and what an editor needs: a preview and a merge.

use shared::{
    Diff, Document, DocumentEdit, DocumentSummary, DocumentVersion, Edits, Markdown, Merged, Page, Preview,
    Written,
};

use super::{markdown, prelude::*};
use crate::domain::documents;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DocumentsQuery {
    /// 100 by default, at most 500.
    limit: Option<u32>,
    offset: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DocumentQuery {
    /// The anchor of the one section to read.
    section: Option<String>,
    /// The current one by default.
    version: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DiffQuery {
    /// 0 is the empty text before the first version.
    from: u32,
    to: u32,
}

/// List a project's documents, by name.
#[utoipa::path(get, path = "/projects/{slug}/docs", params(DocumentsQuery), responses((status = OK, body = Page<DocumentSummary>)))]
pub async fn list_documents(
    State(app): State<App>,
    Path(slug): Path<String>,
    Query(query): Query<DocumentsQuery>,
) -> Result<Json<Page<DocumentSummary>>> {
    documents::list(&app, &slug, Window::new(query.limit.unwrap_or(100), query.offset)).await.map(Json)
}

/// Read a document, with its outline.
#[utoipa::path(get, path = "/projects/{slug}/docs/{doc}", params(DocumentQuery), responses((status = OK, body = Document)))]
pub async fn get_document(
    State(app): State<App>,
    Path((slug, doc)): Path<(String, String)>,
    Query(query): Query<DocumentQuery>,
) -> Result<Json<Document>> {
    let mut document = documents::get(&app, &slug, &doc, query.section.as_deref(), query.version).await?;
    document.body = markdown::of_document(document.body.text).await?;
    Ok(Json(document))
}

/// Write a document's next version. A conflict holds the current text.
#[utoipa::path(put, path = "/projects/{slug}/docs/{doc}", request_body = DocumentEdit, responses((status = OK, body = Written<DocumentSummary>)))]
pub async fn update_document(
    State(app): State<App>,
    caller: Caller,
    Path((slug, doc)): Path<(String, String)>,
    Body(edit): Body<DocumentEdit>,
) -> Result<Json<Written<DocumentSummary>>> {
    Ok(Json(documents::update(&app, caller, slug, &doc, edit).await?.map(|saved| saved.summary)))
}

/// List a document's versions, newest first.
#[utoipa::path(get, path = "/projects/{slug}/docs/{doc}/versions", params(DocumentsQuery), responses((status = OK, body = Page<DocumentVersion>)))]
pub async fn list_versions(
    State(app): State<App>,
    Path((slug, doc)): Path<(String, String)>,
    Query(query): Query<DocumentsQuery>,
) -> Result<Json<Page<DocumentVersion>>> {
    documents::history(&app, &slug, &doc, Window::new(query.limit.unwrap_or(100), query.offset))
        .await
        .map(Json)
}

/// Compare two versions of a document.
#[utoipa::path(get, path = "/projects/{slug}/docs/{doc}/diff", params(DiffQuery), responses((status = OK, body = Diff)))]
pub async fn compare_versions(
    State(app): State<App>,
    Path((slug, doc)): Path<(String, String)>,
    Query(query): Query<DiffQuery>,
) -> Result<Json<Diff>> {
    documents::diff(&app, &slug, &doc, query.from, query.to).await.map(Json)
}

/// Render markdown as a document is. Nothing is stored.
#[utoipa::path(post, path = "/text/preview", request_body = Preview, responses((status = OK, body = Markdown)))]
pub async fn preview_text(Body(Preview { text }): Body<Preview>) -> Result<Json<Markdown>> {
    markdown::of_document(text).await.map(Json)
}

/// Merge two edits of one text, line by line. Nothing is stored.
#[utoipa::path(post, path = "/text/merge", request_body = Edits, responses((status = OK, body = Merged)))]
pub async fn merge_texts(Body(edits): Body<Edits>) -> Result<Json<Merged>> {
    documents::merge(edits).await.map(Json)
}
