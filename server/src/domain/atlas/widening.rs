//! Whether an edit lets agents do more on live, which takes a second confirmation.

use itertools::Itertools;
use shared::{Capability, Level, Stand, StandKind};

use super::{Atlas, Scope};
use crate::domain::policy::Policy;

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
        let old =
            old.map_or((any, before.policy(Scope::Project(live.project))), |old| (&old.stand, old.policy()));
        let what = new.map_or_else(
            || vec!["the guard no longer knows the names".into()],
            |new| widenings(old, (&new.stand, new.policy())),
        );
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
