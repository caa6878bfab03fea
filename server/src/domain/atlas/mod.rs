//! Every project's stands, each with the policy in force there. The guard reads this for each tool
//! call, so the server keeps one in memory; a hook that finds no server loads its own.

mod cache;
mod edit;
mod plan;
mod widening;

use std::sync::OnceLock;

use itertools::Itertools;
use shared::{Mark, ProjectId, Slug, Stand, StandId, excerpt, limits};
use sqlx::SqliteConnection;

pub use self::{
    cache::{Cache, current, fresh},
    edit::{edit, in_turn},
    plan::{Edit, Plan},
};
use super::{
    guard::{Index, Name},
    policy::Policy,
    projects,
};
use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Atlas {
    global: Layered,
    projects: Vec<ProjectEntry>,
    stands: Vec<StandEntry>,
    /// What is wrong with `policy.json`, whose last good text is in force meanwhile.
    pub broken_file: Option<String>,
    index: OnceLock<Index>,
}

/// A layer's text, and the policy that results with those above it.
#[derive(Clone)]
struct Layered {
    text: String,
    policy: Policy,
}

#[derive(Clone)]
pub struct ProjectEntry {
    pub id: ProjectId,
    pub slug: Slug,
    layered: Layered,
}

#[derive(Clone)]
pub struct StandEntry {
    pub id: StandId,
    pub project: ProjectId,
    pub stand: Stand,
    pub changed: Mark,
    layered: Layered,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Global,
    Project(ProjectId),
    Stand(StandId),
}

impl StandEntry {
    pub fn policy(&self) -> &Policy {
        &self.layered.policy
    }
}

impl Atlas {
    /// With no projects.
    pub fn bare(global: String) -> Result<Self> {
        let global = Layered { policy: Policy::global(&global)?, text: global };
        Ok(Self {
            global,
            projects: Vec::new(),
            stands: Vec::new(),
            broken_file: None,
            index: OnceLock::new(),
        })
    }

    /// `file` is the text of `policy.json`, or what is wrong with it.
    pub async fn load(db: &mut SqliteConnection, file: &Result<String>) -> Result<Self> {
        let mut atlas = Self::bare(match file {
            Ok(text) => text.clone(),
            Err(_) => last_good_global(db).await?,
        })?;
        atlas.broken_file =
            file.as_ref().err().map(|error| format!("policy.json (its last good text applies): {error}"));

        let unresolved = |text: Option<String>| Layered {
            text: text.unwrap_or_default(),
            policy: atlas.global.policy.clone(),
        };
        let projects =
            sqlx::query!("SELECT id, slug, policy FROM project ORDER BY slug").fetch_all(&mut *db).await?;
        atlas.projects = projects
            .into_iter()
            .map(|row| ProjectEntry { id: row.id, slug: row.slug, layered: unresolved(row.policy) })
            .collect();
        let stands = sqlx::query!("SELECT id, project_id, body, changed, policy FROM stand ORDER BY id")
            .fetch_all(db)
            .await?;
        atlas.stands = stands
            .into_iter()
            .map(|row| StandEntry {
                id: row.id,
                project: row.project_id,
                stand: row.body.0,
                changed: row.changed.0,
                layered: unresolved(row.policy),
            })
            .collect();
        Ok(atlas.resolved())
    }

    fn resolved(mut self) -> Self {
        for project in &mut self.projects {
            let policy = self.global.policy.with(format!("project:{}", project.slug), &project.layered.text);
            for entry in self.stands.iter_mut().filter(|entry| entry.project == project.id) {
                let name = format!("environment:{}/{}", project.slug, entry.stand.name);
                entry.layered.policy = policy.with(name, &entry.layered.text);
            }
            project.layered.policy = policy;
        }
        Self { index: OnceLock::new(), ..self }
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            Index::new(self.stands.iter().flat_map(|entry| Name::all_of(entry.id, &entry.stand)))
        })
    }

    pub fn project(&self, slug: &str) -> Result<&ProjectEntry> {
        self.find_project(slug)
            .ok_or_else(|| projects::unknown(slug, self.projects.iter().map(|project| &project.slug)))
    }

    fn find_project(&self, slug: &str) -> Option<&ProjectEntry> {
        self.projects.iter().find(|project| project.slug.0.eq_ignore_ascii_case(slug.trim()))
    }

    pub fn project_by_id(&self, id: ProjectId) -> &ProjectEntry {
        self.projects.iter().find(|project| project.id == id).expect("the id is from this atlas")
    }

    pub fn stand_by_id(&self, id: StandId) -> &StandEntry {
        self.stands.iter().find(|entry| entry.id == id).expect("the id is from this atlas")
    }

    pub fn stands_of(&self, project: ProjectId) -> impl Iterator<Item = &StandEntry> {
        self.stands.iter().filter(move |entry| entry.project == project)
    }

    /// The project's stand of that name, in any letter case.
    pub fn stand(&self, project: &ProjectEntry, name: &str) -> Result<&StandEntry> {
        let wanted = name.trim().to_lowercase();
        self.stands_of(project.id).find(|entry| entry.stand.name.to_lowercase() == wanted).ok_or_else(|| {
            let known = self.stands_of(project.id).map(|entry| &entry.stand.name).join(", ");
            let advice =
                if known.is_empty() { "It has none yet".into() } else { format!("Use one of {known}") };
            Error::not_found(format!(
                "{} has no environment `{}`. {advice}.",
                project.slug,
                excerpt(name, limits::STAND_NAME)
            ))
        })
    }

    /// Takes `global`, `<project>` or `<project>/<environment>`, or a layer's name as the policy shows it.
    pub fn scope(&self, name: &str) -> Result<Scope> {
        if name.trim().eq_ignore_ascii_case("global") {
            return Ok(Scope::Global);
        }
        let name = name.trim().trim_start_matches("project:").trim_start_matches("environment:");
        match name.split_once('/') {
            Some((project, stand)) => Ok(Scope::Stand(self.stand(self.project(project)?, stand)?.id)),
            None => Ok(Scope::Project(self.project(name)?.id)),
        }
    }

    pub fn project_of(&self, scope: Scope) -> Option<ProjectId> {
        match scope {
            Scope::Global => None,
            Scope::Project(id) => Some(id),
            Scope::Stand(id) => Some(self.stand_by_id(id).project),
        }
    }

    fn layered(&self, scope: Scope) -> &Layered {
        match scope {
            Scope::Global => &self.global,
            Scope::Project(id) => &self.project_by_id(id).layered,
            Scope::Stand(id) => &self.stand_by_id(id).layered,
        }
    }

    pub fn policy(&self, scope: Scope) -> &Policy {
        &self.layered(scope).policy
    }

    /// That of the project, or the global one if there is no such project.
    pub fn policy_in(&self, project: &str) -> &Policy {
        self.policy(self.find_project(project).map_or(Scope::Global, |project| Scope::Project(project.id)))
    }

    pub fn layer(&self, scope: Scope) -> &str {
        &self.layered(scope).text
    }
}

async fn last_good_global(db: &mut SqliteConnection) -> Result<String> {
    Ok(sqlx::query_scalar!("SELECT body FROM global_policy").fetch_optional(db).await?.unwrap_or_default())
}
