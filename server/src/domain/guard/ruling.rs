//! From acts to a decision: which stands they touch, at which level, and what the mode makes of that.

use std::cmp::Reverse;

use itertools::Itertools;
use shared::{Capability, GuardMode, Level, Outcome, Ruling, Slug, StandId, StandKind, Touch};

use super::{
    act::{Act, Effect, Rule},
    call::Intent,
    names::Name,
};
use crate::domain::{atlas::Atlas, policy::Policy};

pub struct Findings {
    /// For each name that an act holds, what that means for each stand that bears the name.
    hits: Vec<Vec<Hit>>,
    trespass: Option<String>,
}

struct Hit {
    stand: StandId,
    touch: Touch,
    effect: Effect,
    is_guarded: bool,
}

impl Findings {
    pub fn of(atlas: &Atlas, intent: Intent) -> Self {
        let of_act = |act| {
            let found = atlas.index().find(act);
            found.map(move |(bearers, is_aim)| {
                bearers.iter().map(|name| Hit::new(atlas, act, name, is_aim)).collect()
            })
        };
        Self { hits: intent.acts.iter().flat_map(of_act).collect(), trespass: intent.trespass }
    }

    /// With no stands to go by.
    pub fn only(trespass: Option<String>) -> Self {
        Self { hits: Vec::new(), trespass }
    }

    /// Whether stands of several projects share a name that the call holds.
    pub fn depend_on_the_caller(&self) -> bool {
        self.hits.iter().any(|bearers| !bearers.iter().map(|hit| &hit.touch.project).all_equal())
    }

    pub fn rule(self, caller: Option<&Slug>) -> Ruling {
        let callers_own = |mut bearers: Vec<Hit>| {
            if bearers.iter().any(|hit| Some(&hit.touch.project) == caller) {
                bearers.retain(|hit| Some(&hit.touch.project) == caller);
            }
            bearers
        };
        let hits = self.hits.into_iter().flat_map(callers_own).collect_vec();
        let is_on_live = hits.iter().any(|hit| hit.touch.kind == StandKind::Live);
        let hits = hits
            .into_iter()
            .filter(|hit| hit.is_guarded)
            .sorted_by_key(|hit| (Reverse((hit.touch.decision, hit.effect)), hit.touch.level))
            .unique_by(|hit| hit.stand)
            .collect_vec();
        let (decision, reason) = match (self.trespass, hits.first()) {
            (Some(what), _) => (
                Outcome::Deny,
                format!(
                    "relaybay guard: {what} is the owner's alone (rule owner-only). Use relaybay's MCP tools, or ask the owner."
                ),
            ),
            (None, Some(worst)) => (worst.touch.decision, worst.reason()),
            (None, None) => (Outcome::Pass, "It touches no guarded stand.".into()),
        };
        Ruling { decision, reason, is_on_live, touches: hits.into_iter().map(|hit| hit.touch).collect() }
    }
}

impl Hit {
    fn new(atlas: &Atlas, act: &Act, name: &Name, is_aim: bool) -> Self {
        let entry = atlas.stand_by_id(name.stand);
        let policy = entry.policy();
        let (effect, rule, capability) = assess(policy, act, name, is_aim);
        // It uses both what the name stands for and what the rule does, so the stricter decides.
        let uses =
            capability.filter(|_| effect > Effect::Reads || is_aim && name.agrees_with(act.rule, true));
        let capabilities = [name.capability.or(capability), uses.or(name.capability).or(capability)];
        let levels = capabilities.map(|capability| policy.grant(&entry.stand, capability).level);
        let [first, second] = levels.map(|level| (decide(level, effect, policy.mode()), Reverse(level)));
        let (decision, Reverse(level)) = first.max(second);
        let touch = Touch {
            project: atlas.project_by_id(entry.project).slug.clone(),
            environment: entry.stand.name.clone(),
            kind: entry.stand.kind,
            matched: name.text.clone(),
            level,
            rule: (effect > Effect::Reads).then(|| rule.into()),
            decision,
        };
        Self { stand: entry.id, touch, effect, is_guarded: policy.mode() != GuardMode::Off }
    }

    fn reason(&self) -> String {
        let Touch { project, environment, kind, matched, level, rule, decision } = &self.touch;
        let does = match self.effect {
            Effect::Reads => "touches",
            Effect::Unclear => "may change",
            Effect::Changes => "would change",
        };
        let rule = rule.as_deref().map(|rule| format!("rule {rule}, ")).unwrap_or_default();
        let advice = match (decision, level, self.effect) {
            (Outcome::Pass, ..) => "That level allows it.",
            (Outcome::Log, ..) => "The guard's mode is log, so it is let through.",
            (Outcome::Warn, ..) => {
                "That level does not allow it, though the guard only warns. Tell the owner."
            }
            (Outcome::Ask, Level::Read, _) => "The guard cannot read all of it, so the owner must agree.",
            (Outcome::Ask, ..) => "The owner must agree to each action there.",
            (Outcome::Deny, ..) => {
                "Do not work around this. Ask the owner to do it, or for more access with environment_propose."
            }
        };
        format!(
            "relaybay guard: this {does} the {kind} stand “{environment}” of {project}, where the agents' level is {level} ({rule}matched “{matched}”). {advice}"
        )
    }
}

/// What the act does to the thing of that name, by which rule, and with which capability.
fn assess<'a>(
    policy: &'a Policy,
    act: &Act,
    name: &Name,
    is_aim: bool,
) -> (Effect, &'a str, Option<Capability>) {
    let disabled = policy.disabled_rules();
    let is_on = |id: &str| !disabled.iter().any(|other| other == id);
    let counts =
        name.agrees_with(act.rule, is_aim) && (is_on(act.rule.id) || act.rule.id == Rule::UNREADABLE.id);
    let effect = if counts { act.effect } else { Effect::Reads };
    let pattern = policy.patterns.iter().filter(|_| effect != Effect::Changes).find(|pattern| {
        let agrees = pattern.capability.zip(name.capability).is_none_or(|(own, other)| own == other);
        agrees && is_on(&pattern.id) && pattern.matches(&act.line)
    });
    pattern.map_or((effect, act.rule.id, act.rule.capability), |it| (Effect::Changes, &it.id, it.capability))
}

fn decide(level: Level, effect: Effect, mode: GuardMode) -> Outcome {
    let against_the_level = match mode {
        GuardMode::Off => return Outcome::Pass,
        GuardMode::Log => Outcome::Log,
        GuardMode::Warn => Outcome::Warn,
        GuardMode::Block => Outcome::Deny,
    };
    match (level, effect) {
        (Level::Full, _) | (Level::Read, Effect::Reads) => Outcome::Pass,
        (Level::Ask, _) if mode == GuardMode::Log => Outcome::Log,
        (Level::Ask, _) => Outcome::Ask,
        (Level::Read, Effect::Unclear) => against_the_level.min(Outcome::Ask),
        (Level::Read | Level::None, _) => against_the_level,
    }
}
