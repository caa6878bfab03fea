//! A stand's access entries. They hold references to secrets, never the secrets.

use std::collections::BTreeMap;

use heck::ToSnakeCase;
use shared::{Access, AccessKind, AccessValue, Role, Stand, excerpt, limits};

use crate::{
    domain::{policy::Policy, text::Door},
    error::{Error, Result},
};

/// Adds the entry, unless the stand has its like, or replaces the one with its id.
pub fn put(stand: &mut Stand, entry: Access, door: &Door, policy: &Policy, author: Role) -> Result<()> {
    let Access { id, kind, fields: given } = entry;
    let place = stand.access.iter().position(|other| other.id == id);
    if let (Some(id), None) = (id, place) {
        return Err(Error::not_found(format!(
            "“{}” has no access entry {id}. Leave `id` out to add one.",
            stand.name
        )));
    }
    if given.len() > limits::ACCESS_FIELDS {
        return Err(Error::invalid(format!("An access entry holds up to {} fields.", limits::ACCESS_FIELDS)));
    }

    let mut fields = BTreeMap::new();
    for (name, value) in given {
        let name = field_name(kind, &name, door)?;
        let label = format!("access.{kind}.{name}");
        let value = match value {
            AccessValue::Text(text) => {
                let is_address = matches!(kind, AccessKind::Logs | AccessKind::Monitoring);
                let rule = if is_address {
                    door.url(&label, limits::REFERENCE)
                } else {
                    door.line(&label, limits::REFERENCE)
                };
                let text = rule.optional(Some(text))?;
                text.iter().try_for_each(|text| door.refuse_by_name(&label, &name, text))?;
                text.map(AccessValue::Text)
            }
            AccessValue::TestSecret { test, .. } if author == Role::Agent || !test => {
                return Err(Error::invalid(format!(
                    "`{label}` must be text. Only the owner enters test secrets, on the board."
                )));
            }
            AccessValue::TestSecret { value: None, .. } => {
                place.and_then(|at| stand.access[at].fields.get(&name).cloned())
            }
            AccessValue::TestSecret { value: Some(value), .. } => {
                Some(test_secret(stand, &label, value, policy)?)
            }
        };
        fields.extend(value.map(|value| (name, value)));
    }
    if fields.is_empty() {
        return Err(Error::invalid(format!("The {kind} entry has no fields. Fill in at least one.")));
    }

    match place {
        Some(place) => stand.access[place] = Access { id, kind, fields },
        None if stand.access.iter().any(|other| other.kind == kind && other.fields == fields) => {}
        None => {
            stand.last_access_id += 1;
            stand.access.push(Access { id: Some(stand.last_access_id), kind, fields });
        }
    }
    Ok(())
}

fn field_name(kind: AccessKind, given: &str, door: &Door) -> Result<String> {
    let name = door.line("access field name", limits::WORD).required(given)?;
    let name =
        if kind == AccessKind::Other { name.to_lowercase().replace(' ', "_") } else { name.to_snake_case() };
    let advice = match kind.fields() {
        [] if name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) => return Ok(name),
        [] => "Use letters, digits, dashes and underscores".into(),
        known if known.contains(&name.as_str()) => return Ok(name),
        known => format!("Use {}, or an entry of the kind `other`", known.join(", ")),
    };
    Err(Error::invalid(format!(
        "An entry of the kind {kind} has no field `{}`. {advice}.",
        excerpt(&name, limits::WORD)
    )))
}

fn test_secret(stand: &Stand, label: &str, value: String, policy: &Policy) -> Result<AccessValue> {
    if !policy.takes_test_secrets(stand.kind) {
        return Err(Error::invalid(format!(
            "`{label}` is a test secret, which the policy does not allow on this {} stand. Write a reference instead, or, \
             for a local or test stand, turn on `secrets.test_secrets`.",
            stand.kind,
        )));
    }
    if value.is_empty() || value.chars().count() > limits::REFERENCE || value.contains(char::is_control) {
        return Err(Error::invalid(format!(
            "`{label}` must be one line of 1 to {} characters.",
            limits::REFERENCE
        )));
    }
    Ok(AccessValue::TestSecret { value: Some(value), test: true })
}
