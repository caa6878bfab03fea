//! Search.

use shared::{Hit, ItemKind, NoteScope, excerpt};

use super::prelude::*;
use crate::{domain::search, error::Error};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SearchQuery {
    /// Words, each of which must match.
    q: String,
    /// Its items, and the global and role notes.
    project: Option<String>,
    /// Some of note, decision, doc, report, comment, task and handoff, with commas between.
    #[serde(default)]
    kinds: String,
    /// Only notes of this scope.
    #[param(inline)]
    scope: Option<NoteScope>,
    /// 10 by default, at most 50.
    limit: Option<u32>,
}

/// Search everything, best match first.
#[utoipa::path(get, path = "/search", params(SearchQuery), responses((status = OK, body = Vec<Hit>)))]
pub async fn search_everything(
    State(app): State<App>,
    Query(query): Query<SearchQuery>,
) -> Result<Json<Vec<Hit>>> {
    let kind = |word: &str| {
        let unknown = || {
            Error::invalid(format!(
                "`kinds` holds `{}`. /api/v1/openapi.json lists the kinds.",
                excerpt(word, 40)
            ))
        };
        ItemKind::parse(word.trim()).ok_or_else(unknown)
    };
    let kinds = query.kinds.split_terminator(',').map(kind).collect::<Result<_>>()?;
    search::search(&app, &query.q, query.project.as_deref(), kinds, query.scope, query.limit.unwrap_or(10))
        .await
        .map(Json)
}
