//! Blocks.

use shared::{Block, BlockEdit, Written};

use super::{markdown, prelude::*};
use crate::domain::blocks;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct BlockQuery {
    /// Without it, the global scope.
    project: Option<String>,
    /// For deleting: the version that was read.
    #[serde(default)]
    base_version: u32,
}

/// List the global blocks, and then the project's.
#[utoipa::path(get, path = "/blocks", params(BlockQuery), responses((status = OK, body = Vec<Block>)))]
pub async fn list_blocks(
    State(app): State<App>,
    Query(query): Query<BlockQuery>,
) -> Result<Json<Vec<Block>>> {
    let mut blocks = blocks::in_force(&app, query.project.as_deref()).await?;
    blocks.iter_mut().for_each(|block| markdown::render(&mut block.body));
    Ok(Json(blocks))
}

/// Create or change a block. A conflict holds the current text.
#[utoipa::path(put, path = "/blocks/{label}", params(BlockQuery), request_body = BlockEdit, responses((status = OK, body = Written<Block>)))]
pub async fn set_block(
    State(app): State<App>,
    caller: Caller,
    Path(label): Path<String>,
    Query(query): Query<BlockQuery>,
    Body(edit): Body<BlockEdit>,
) -> Result<Json<Written<Block>>> {
    blocks::set(&app, caller, query.project, &label, edit).await.map(Json)
}

/// Delete a block. For the owner only.
#[utoipa::path(delete, path = "/blocks/{label}", params(BlockQuery), responses((status = OK, body = Written<Block>)))]
pub async fn delete_block(
    State(app): State<App>,
    caller: Caller,
    Path(label): Path<String>,
    Query(query): Query<BlockQuery>,
) -> Result<Json<Written<Block>>> {
    blocks::delete(&app, caller, query.project, label, query.base_version).await.map(Json)
}
