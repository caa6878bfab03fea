//! Every project, by name.

use leptos::prelude::*;
use shared::{LiveEvent, Project};

use super::remote::Remote;

#[derive(Clone, Copy)]
pub struct Projects {
    pub all: RwSignal<Vec<Project>>,
    pub remote: Remote,
}

impl Projects {
    pub fn load() -> Self {
        let all = RwSignal::new(Vec::new());
        let loaded = move |mut projects: Vec<Project>| {
            sort(&mut projects);
            all.set(projects);
        };
        let updated =
            move |update: &LiveEvent| update.project.iter().for_each(|project| put(all, project.clone()));
        Self { all, remote: Remote::new("/projects".into(), loaded, updated) }
    }

    pub fn find(self, slug: &str) -> Option<Project> {
        self.all.read().iter().find(|project| project.slug.0.eq_ignore_ascii_case(slug)).cloned()
    }

    /// Those that are not archived.
    pub fn active(self) -> Vec<Project> {
        self.all.read().iter().filter(|project| !project.archived).cloned().collect()
    }

    pub fn put(self, project: Project) {
        put(self.all, project);
    }
}

fn put(all: RwSignal<Vec<Project>>, project: Project) {
    all.update(|all| {
        all.retain(|other| other.id != project.id);
        all.push(project);
        sort(all);
    });
}

fn sort(projects: &mut [Project]) {
    projects.sort_by_key(|project| project.name.to_lowercase());
}
