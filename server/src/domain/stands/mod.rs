//! A project's stands, which the tools call environments.

mod access;
mod change;
mod describe;

use shared::{Capability, Environments, Role, StandChange, StandView, Written};

pub(super) use self::{
    change::changed,
    describe::{events, facts},
};
use super::{
    App, Caller,
    atlas::{self, Edit, Scope, StandEntry},
    guard::Name,
};
use crate::error::Result;

/// Test secrets are masked, unless the reader is an agent and the policy exposes them.
pub async fn list(app: &App, project: &str, reader: Role) -> Result<Environments> {
    let atlas = atlas::fresh(app).await?;
    let project = atlas.project(project)?;
    let policy = atlas.policy(Scope::Project(project.id));
    let mut stands: Vec<_> = atlas.stands_of(project.id).map(|entry| view(entry, reader)).collect();
    stands.sort_by_key(|view| view.stand.kind);
    Ok(Environments { project: project.slug.clone(), preset: policy.preset(), mode: policy.mode(), stands })
}

pub async fn create(
    app: &App,
    caller: Caller,
    project: String,
    mut change: StandChange,
    confirmed: bool,
) -> Result<Written<Environments>> {
    let name = change.name.take().unwrap_or_default();
    let edit = Edit::Stand { project: project.clone(), name, change: change.into(), exists: Some(false) };
    write(app, caller, &project, edit, confirmed).await
}

pub async fn update(
    app: &App,
    caller: Caller,
    project: String,
    name: String,
    change: StandChange,
    confirmed: bool,
) -> Result<Written<Environments>> {
    let edit = Edit::Stand { project: project.clone(), name, change: change.into(), exists: Some(true) };
    write(app, caller, &project, edit, confirmed).await
}

pub async fn remove(
    app: &App,
    caller: Caller,
    project: String,
    name: String,
    confirmed: bool,
) -> Result<Written<Environments>> {
    write(app, caller, &project, Edit::RemoveStand { project: project.clone(), name }, confirmed).await
}

async fn write(
    app: &App,
    caller: Caller,
    project: &str,
    edit: Edit,
    confirmed: bool,
) -> Result<Written<Environments>> {
    let written = atlas::edit(app, caller, edit, confirmed).await?;
    list(app, project, Role::Owner).await.map(|all| written.map(|()| all))
}

fn view(entry: &StandEntry, reader: Role) -> StandView {
    let (mut stand, policy) = (entry.stand.clone(), entry.policy());
    if reader == Role::Owner || !policy.exposes_test_secrets(stand.kind) {
        stand.mask_test_secrets();
    }
    let grant = policy.grant(&stand, None);
    let grants =
        Capability::ALL.iter().map(|&capability| (capability, policy.grant(&stand, Some(capability))));
    let mut names: Vec<_> = Name::all_of(entry.id, &stand).into_iter().map(|name| name.text).collect();
    names.sort();
    names.dedup();
    StandView {
        grants: grants
            .filter(|(capability, own)| *own != grant || stand.overrides.contains_key(capability))
            .collect(),
        grant,
        mode: policy.mode(),
        names,
        takes_test_secrets: policy.takes_test_secrets(stand.kind),
        changed: entry.changed.clone(),
        stand,
    }
}
