//! The policy: a preset, then `policy.json`, then a project's layer, then a stand's.

pub mod file;
mod layer;
mod resolve;

use shared::{Layer, LayerText, PolicyView, Written};

pub use self::{
    layer::{merge, schema},
    resolve::Policy,
};
use super::{
    App, Caller,
    atlas::{self, Edit},
};
use crate::error::Result;

/// `scope` is `global`, `<project>` or `<project>/<environment>`.
pub async fn get(app: &App, scope: &str) -> Result<PolicyView> {
    let atlas = atlas::fresh(app).await?;
    let scope = atlas.scope(scope)?;
    let policy = atlas.policy(scope);
    Ok(PolicyView {
        layers: policy.layers.clone(),
        settings: policy.settings().cloned().collect(),
        ignored: atlas.broken_file.iter().chain(&policy.ignored).cloned().collect(),
        text: atlas.layer(scope).into(),
    })
}

pub async fn patch(
    app: &App,
    caller: Caller,
    scope: String,
    patch: Layer,
    confirmed: bool,
) -> Result<Written<PolicyView>> {
    let written = atlas::edit(app, caller, Edit::Patch { scope: scope.clone(), patch }, confirmed).await?;
    get(app, &scope).await.map(|view| written.map(|()| view))
}

pub async fn replace(
    app: &App,
    caller: Caller,
    scope: String,
    new: LayerText,
    confirmed: bool,
) -> Result<Written<PolicyView>> {
    let written = atlas::edit(app, caller, Edit::Replace { scope: scope.clone(), new }, confirmed).await?;
    get(app, &scope).await.map(|view| written.map(|()| view))
}
