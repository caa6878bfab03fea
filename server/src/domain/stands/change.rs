//! A stand after a change, with every field checked.

use shared::{Role, Stand, StandChange, StandId, StandKind, limits};

use super::access;
use crate::{
    domain::{guard::Name, policy::Policy, text::Door},
    error::{Error, Result},
};

/// With no stand `before`, a new one is called `name`.
pub fn changed(
    before: Option<&Stand>,
    name: &str,
    change: StandChange,
    policy: &Policy,
    author: Role,
) -> Result<Stand> {
    let door = Door::under(policy).thorough();
    let stand_name = |name: &str| door.line("name", limits::STAND_NAME).required(name);
    let mut stand = match (before, change.kind) {
        (Some(before), _) => before.clone(),
        (None, Some(_)) => Stand { name: stand_name(name)?, sign_in_allowed: true, ..Stand::default() },
        (None, None) => {
            return Err(Error::invalid(format!(
                "There is no environment “{}” yet, and a new one needs `kind`: local, test or live.",
                stand_name(name)?
            )));
        }
    };

    stand.name = change.name.as_deref().map_or(Ok(stand.name), stand_name)?;
    stand.kind = change.kind.unwrap_or(stand.kind);
    for (slot, rule, text) in [
        (&mut stand.base_url, door.url("base_url", limits::REFERENCE), change.base_url),
        (&mut stand.notes, door.block("notes", limits::STAND_NOTES), change.notes),
        (
            &mut stand.login_state_path,
            door.line("login_state_path", limits::REFERENCE),
            change.login_state_path,
        ),
    ] {
        if text.is_some() {
            *slot = rule.optional(text)?;
        }
    }
    stand.sign_in_allowed =
        stand.kind != StandKind::Live && change.sign_in_allowed.unwrap_or(stand.sign_in_allowed);
    stand.level = change.level.map_or(stand.level, shared::LevelChoice::level);
    for (capability, choice) in change.overrides {
        match choice.level() {
            Some(level) => stand.overrides.insert(capability, level),
            None => stand.overrides.remove(&capability),
        };
    }

    stand.access.retain(|entry| entry.id.is_none_or(|id| !change.remove_access.contains(&id)));
    if change.access.len() > limits::STAND_NAMES {
        return Err(too_many());
    }
    for entry in change.access {
        access::put(&mut stand, entry, &door, policy, author)?;
    }
    if stand.kind == StandKind::Live && stand.has_test_secrets() {
        return Err(Error::conflict(
            "A stand that holds test secrets cannot become live. Remove them first.",
        ));
    }
    if Name::all_of(StandId::default(), &stand).len().max(stand.access.len()) > limits::STAND_NAMES {
        return Err(too_many());
    }
    Ok(stand)
}

fn too_many() -> Error {
    Error::invalid(format!(
        "A stand holds up to {} access entries, and as many names. Split it in two.",
        limits::STAND_NAMES
    ))
}
