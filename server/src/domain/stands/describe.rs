//! A stand as text, for a before and after, and the events that lead from one to the other.

use indexmap::IndexMap;
use shared::{Access, Change, Stand};

/// Test secrets are masked.
pub fn facts(stand: &Stand) -> IndexMap<String, String> {
    let mut stand = stand.clone();
    stand.mask_test_secrets();
    let entries = stand
        .access
        .iter()
        .map(|entry| (format!("access {} ({})", entry.id.unwrap_or_default(), entry.kind), entry.summary()));
    own_facts(&stand).into_iter().chain(entries).collect()
}

fn own_facts(stand: &Stand) -> IndexMap<String, String> {
    let fields = [
        ("name", Some(stand.name.clone())),
        ("kind", Some(stand.kind.to_string())),
        ("base_url", stand.base_url.clone()),
        ("level", Some(stand.level.map_or("default", shared::Level::as_str).into())),
        ("sign_in_allowed", Some(stand.sign_in_allowed.to_string())),
        ("login_state_path", stand.login_state_path.clone()),
        ("notes", stand.notes.clone()),
    ];
    let overrides = stand
        .overrides
        .iter()
        .map(|(capability, level)| (format!("overrides.{capability}"), level.to_string()));
    fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).chain(overrides).collect()
}

pub fn events(before: Option<&Stand>, after: Option<&Stand>) -> Vec<Change> {
    let Some(after) = after else {
        return before
            .map(|stand| Change::EnvironmentDeleted { environment: stand.name.clone() })
            .into_iter()
            .collect();
    };
    let environment = || after.name.clone();
    let own = match before.map(own_facts) {
        None => Some(Change::EnvironmentCreated { environment: environment(), kind: after.kind }),
        Some(old) => {
            let new = own_facts(after);
            let gone = old.keys().filter(|field| !new.contains_key(*field));
            let fields: Vec<_> =
                new.keys().filter(|field| old.get(*field) != new.get(*field)).chain(gone).cloned().collect();
            (!fields.is_empty()).then(|| Change::EnvironmentUpdated { environment: environment(), fields })
        }
    };

    let earlier = before.map_or(&[][..], |stand| &stand.access);
    let twin = |entry: &Access, among: &[Access]| among.iter().find(|other| other.id == entry.id).cloned();
    let written = after.access.iter().filter_map(|entry| match twin(entry, earlier) {
        None => Some(Change::AccessAdded { environment: environment(), kind: entry.kind }),
        Some(old) => {
            (old != *entry).then(|| Change::AccessUpdated { environment: environment(), kind: entry.kind })
        }
    });
    let removed = earlier.iter().filter(|entry| twin(entry, &after.access).is_none());
    own.into_iter()
        .chain(written)
        .chain(removed.map(|entry| Change::AccessRemoved { environment: environment(), kind: entry.kind }))
        .collect()
}
