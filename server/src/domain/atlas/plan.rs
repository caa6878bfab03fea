//! What an edit would do, worked out on a copy of the atlas. A proposal shows this, and accepting stores it.

use indexmap::IndexMap;
use itertools::Itertools;
use shared::{Difference, Layer, LayerText, ProjectId, Role, Stand, StandChange, StandId, limits};

use super::{Atlas, Scope, StandEntry, widening};
use crate::{
    clock,
    domain::{
        guard::Rule,
        policy::{self, Policy},
        stands,
        text::Door,
    },
    error::{Error, Result},
    json,
};

/// A new stand's id, until the database gives it one.
const UNSAVED: StandId = StandId(0);

pub enum Edit {
    /// Makes the stand if there is none of that name, unless `exists` says otherwise.
    Stand {
        project: String,
        name: String,
        change: Box<StandChange>,
        exists: Option<bool>,
    },
    RemoveStand {
        project: String,
        name: String,
    },
    Patch {
        scope: String,
        patch: Layer,
    },
    Replace {
        scope: String,
        new: LayerText,
    },
}

pub struct Plan {
    pub project: Option<ProjectId>,
    pub differences: Vec<Difference>,
    pub widens: Vec<String>,
    pub(super) step: Step,
}

pub(super) enum Step {
    Stand { before: Option<(StandId, Box<Stand>)>, after: Option<Box<Stand>> },
    Layer { scope: Scope, name: String, text: String },
    Nothing,
}

impl Atlas {
    /// `author` is who wrote the edit, which for a proposal is not who accepts it.
    pub fn plan(&self, edit: Edit, author: Role) -> Result<Plan> {
        match edit {
            Edit::Stand { project, name, change, exists } => {
                self.plan_stand(&project, &name, *change, exists, author)
            }
            Edit::RemoveStand { project, name } => {
                let project = self.project(&project)?;
                Ok(self.with_stand(project.id, Some(self.stand(project, &name)?), None))
            }
            Edit::Patch { scope, patch } => {
                let scope = self.scope(&scope)?;
                if author == Role::Agent {
                    let door = Door::under(self.policy(scope)).thorough();
                    json::strings(&patch.clone().into()).try_for_each(|(_, text)| {
                        door.block("patch", limits::NOTE).optional(Some(text)).map(drop)
                    })?;
                }
                let text = json::edit(self.layer(scope), |layer| {
                    policy::merge(layer, patch);
                    Ok(())
                })
                .map_err(|error| Error::conflict(format!("The layer cannot be patched: {error:#}.")))?;
                self.plan_layer(scope, text)
            }
            Edit::Replace { scope, new } => {
                let scope = self.scope(&scope)?;
                if new.base.is_some_and(|base| base != self.layer(scope)) {
                    return Err(Error::conflict(
                        "The layer was changed meanwhile. Copy your text, then start from the new one.",
                    ));
                }
                self.plan_layer(scope, new.text)
            }
        }
    }

    fn plan_stand(
        &self,
        project: &str,
        name: &str,
        change: StandChange,
        exists: Option<bool>,
        author: Role,
    ) -> Result<Plan> {
        let project = self.project(project)?;
        let before = match self.stand(project, name) {
            Err(unknown) if exists == Some(true) => return Err(unknown),
            found => found.ok().filter(|_| exists != Some(false)),
        };
        let policy = before.map_or(&project.layered.policy, StandEntry::policy);
        let after = stands::changed(before.map(|entry| &entry.stand), name, change, policy, author)?;
        if self.stand(project, &after.name).is_ok_and(|other| Some(other.id) != before.map(|entry| entry.id))
        {
            return Err(Error::conflict(format!(
                "{} has an environment “{}” already. Choose another name.",
                project.slug, after.name
            )));
        }
        if before.is_none() && self.stands_of(project.id).count() >= limits::STANDS {
            return Err(Error::invalid(format!(
                "A project holds up to {} environments. Delete one first.",
                limits::STANDS
            )));
        }
        Ok(self.with_stand(project.id, before, Some(after)))
    }

    fn with_stand(&self, project: ProjectId, before: Option<&StandEntry>, after: Option<Stand>) -> Plan {
        let mut next = self.clone();
        next.stands.retain(|entry| Some(entry.id) != before.map(|before| before.id));
        next.stands.extend(after.clone().map(|stand| match before {
            Some(entry) => StandEntry { stand, ..entry.clone() },
            None => StandEntry {
                id: UNSAVED,
                project,
                stand,
                changed: shared::Mark { at: clock::now(), by: Role::Owner.into() },
                layered: super::Layered {
                    text: String::new(),
                    policy: self.policy(Scope::Project(project)).clone(),
                },
            },
        }));
        let facts = |stand: Option<&Stand>| stand.map(stands::facts).unwrap_or_default();
        let differences = differences(facts(before.map(|entry| &entry.stand)), facts(after.as_ref()));
        let step = match before {
            Some(entry) if Some(&entry.stand) == after.as_ref() => Step::Nothing,
            _ => Step::Stand {
                before: before.map(|entry| (entry.id, entry.stand.clone().into())),
                after: after.map(Box::new),
            },
        };
        Plan { project: Some(project), differences, widens: widening::between(self, &next.resolved()), step }
    }

    fn plan_layer(&self, scope: Scope, text: String) -> Result<Plan> {
        if let Some(broken) = self.broken_file.as_ref().filter(|_| scope == Scope::Global) {
            return Err(Error::conflict(format!(
                "Mend or delete the file first, so that nothing in it is lost: {broken}"
            )));
        }
        let name = self.policy(scope).layers.last().cloned().unwrap_or_default();
        let policy = match scope {
            Scope::Global => Policy::global(&text)?,
            Scope::Project(_) => self.global.policy.try_with(name.clone(), &text)?,
            Scope::Stand(id) => {
                self.policy(Scope::Project(self.stand_by_id(id).project)).try_with(name.clone(), &text)?
            }
        };
        Door::under(&policy).block("layer", usize::MAX).optional(Some(&text))?;
        check_disabled(&policy, self.policy(scope))?;

        let mut next = self.clone();
        let layered = match scope {
            Scope::Global => Some(&mut next.global),
            Scope::Project(id) => next.projects.iter_mut().find(|it| it.id == id).map(|it| &mut it.layered),
            Scope::Stand(id) => next.stands.iter_mut().find(|it| it.id == id).map(|it| &mut it.layered),
        };
        let mut differences = differences(values(self.policy(scope)), values(&policy));
        if differences.is_empty() && text != self.layer(scope) {
            differences.push(Difference {
                field: "layer".into(),
                before: Some(self.layer(scope).into()),
                after: Some(text.clone()),
            });
        }
        layered
            .into_iter()
            .for_each(|layered| (layered.text, layered.policy) = (text.clone(), policy.clone()));
        let step = if text == self.layer(scope) { Step::Nothing } else { Step::Layer { scope, name, text } };
        Ok(Plan {
            project: self.project_of(scope),
            differences,
            widens: widening::between(self, &next.resolved()),
            step,
        })
    }
}

impl Plan {
    pub fn changes_nothing(&self) -> bool {
        matches!(self.step, Step::Nothing)
    }
}

/// A misspelt id would leave its rule on without a word.
fn check_disabled(policy: &Policy, before: &Policy) -> Result<()> {
    let known = Rule::ALL
        .iter()
        .map(|rule| rule.id)
        .chain(policy.patterns.iter().map(|it| it.id.as_str()))
        .collect_vec();
    let earlier = before.disabled_rules();
    match policy.disabled_rules().iter().find(|id| !known.contains(&id.as_str()) && !earlier.contains(id)) {
        Some(id) => Err(Error::invalid(format!(
            "`guard.disable` names no rule with `{id}`. Use one of {}.",
            known.join(", ")
        ))),
        None => Ok(()),
    }
}

fn values(policy: &Policy) -> IndexMap<String, String> {
    let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    policy.settings().map(|setting| (setting.key.clone(), text(&setting.value))).collect()
}

fn differences(before: IndexMap<String, String>, after: IndexMap<String, String>) -> Vec<Difference> {
    let difference = |field: &String| Difference {
        field: field.clone(),
        before: before.get(field).cloned(),
        after: after.get(field).cloned(),
    };
    after.keys().chain(before.keys()).unique().map(difference).filter(|it| it.before != it.after).collect()
}
