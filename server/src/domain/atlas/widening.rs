//! Whether an edit lets agents do more on live, which takes a second confirmation.

use itertools::Itertools;
use shared::{Capability, Level, Stand, StandKind};

use super::{Atlas, Scope, StandEntry};
use crate::domain::{guard::Name, policy::Policy};

type Situation<'a> = (&'a Stand, &'a Policy);

pub fn between(before: &Atlas, after: &Atlas) -> Vec<String> {
    // What a live stand with no levels of its own would get, whether or not there is one yet.
    let any = &Stand { kind: StandKind::Live, ..Stand::default() };
    let defaults = |scope| widenings((any, before.policy(scope)), (any, after.policy(scope)));
    let mut found =
        defaults(Scope::Global).into_iter().map(|what| (what, "live stands".to_owned())).collect_vec();
    for project in &before.projects {
        let place = format!("live stands of {}", project.slug);
        found.extend(defaults(Scope::Project(project.id)).into_iter().map(|what| (what, place.clone())));
    }

    for id in before.stands.iter().chain(&after.stands).map(|entry| entry.id).unique() {
        let [old, new] = [before, after].map(|atlas| atlas.stands.iter().find(|entry| entry.id == id));
        let Some(live) = old.into_iter().chain(new).find(|entry| entry.stand.kind == StandKind::Live) else {
            continue;
        };
        let was =
            old.map_or((any, before.policy(Scope::Project(live.project))), |old| (&old.stand, old.policy()));
        let mut what = new.map(|new| widenings(was, (&new.stand, new.policy()))).unwrap_or_default();
        let was_live = old.filter(|old| old.stand.kind == StandKind::Live);
        what.extend(was_live.into_iter().flat_map(|old| names_lost(before, after, old, new)));
        let place = format!("{}/{}", before.project_by_id(live.project).slug, live.stand.name);
        found.extend(what.into_iter().map(|what| (what, place.clone())));
    }
    // The widest place that it holds for stands for those within.
    found
        .into_iter()
        .unique_by(|(what, _)| what.clone())
        .map(|(what, place)| format!("On {place}, {what}."))
        .collect()
}

/// A live stand's names that would no longer hold agents back. A URL that only moves is no loss.
fn names_lost(before: &Atlas, after: &Atlas, old: &StandEntry, new: Option<&StandEntry>) -> Vec<String> {
    let names_of = |entry: &StandEntry| Name::all_of(entry.id, &entry.stand);
    let (kept, has_url) =
        (new.map(names_of).unwrap_or_default(), new.is_some_and(|new| new.stand.base_url.is_some()));
    // The caller's own project decides about a name that it shares.
    let shadows = |atlas: &Atlas, name: &Name| {
        let others = atlas
            .stands
            .iter()
            .filter(|other| other.project != old.project && other.stand.kind != StandKind::Live);
        others
            .filter(|other| names_of(other).iter().any(|it| it.text == name.text))
            .map(|other| other.project)
            .collect_vec()
    };
    let loss = |name: Name| {
        if !kept.iter().any(|it| it.text == name.text) && (name.capability.is_some() || !has_url) {
            return Some(format!("the guard no longer knows {}", name.text));
        }
        let earlier = shadows(before, &name);
        let project = shadows(after, &name).into_iter().find(|project| !earlier.contains(project))?;
        Some(format!(
            "the agents of {} are no longer kept from {}",
            after.project_by_id(project).slug,
            name.text
        ))
    };
    names_of(old).into_iter().filter_map(loss).collect()
}

fn widenings((old_stand, old): Situation, (new_stand, new): Situation) -> Vec<String> {
    let levels =
        |capability| (old.grant(old_stand, capability).level, new.grant(new_stand, capability).level);
    let general = levels(None);
    let particular = Capability::ALL.iter().map(|&it| (format!("the level for {it}"), levels(Some(it))));
    let rises = [("the level".to_owned(), general)]
        .into_iter()
        .chain(particular.filter(|(_, levels)| *levels != general))
        .filter(|(_, (was, is))| is > was && *is > Level::Read)
        .map(|(what, (was, is))| format!("{what} rises from {was} to {is}"));

    let mode = (new.mode() < old.mode())
        .then(|| format!("the guard's mode weakens from {} to {}", old.mode(), new.mode()));
    let (was_disabled, patterns) = (old.disabled_rules(), new.pattern_texts());
    let disabled = new.disabled_rules().into_iter().filter(|id| !was_disabled.contains(id));
    let lost = old.pattern_texts().into_iter().filter(|pattern| !patterns.contains(pattern));
    rises
        .chain(mode)
        .chain(disabled.map(|id| format!("the rule {id} is disabled")))
        .chain(lost.map(|pattern| {
            format!("the pattern {} is removed or edited", pattern["id"].as_str().unwrap_or_default())
        }))
        .collect()
}
