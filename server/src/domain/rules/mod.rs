//! The working rules: built in, then `config.toml`, then a project's override.

mod check;
mod document;
mod wording;
mod write;

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use parking_lot::Mutex;
use shared::{ProjectId, RulesMode, RulesView, Slug};
use sqlx::SqliteConnection;

pub(super) use self::check::check_move;
use self::document::Document;
pub use self::{document::RulesLayer, write::set_override};
use super::{App, projects};
use crate::{
    error::{Error, Result},
    lenient::Reader,
    settings::Settings,
};

/// The rules in force somewhere.
#[derive(Clone)]
pub struct Rules {
    pub document: Document,
    pub mode: RulesMode,
    pub hash: String,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Global,
    Override(String),
    /// The project's override is broken, so the global rules apply.
    IgnoredOverride {
        text: String,
        why: String,
    },
}

pub struct Rulebook {
    pub global: Arc<Rules>,
    /// The broken override that each project was last warned about.
    warned: Mutex<HashMap<ProjectId, String>>,
}

impl Rulebook {
    pub fn new(settings: &Settings) -> Self {
        let document = Document::default().with_config(settings.rules.clone());
        Self {
            global: Arc::new(Rules::new(document, settings.rules_mode, Source::Global)),
            warned: Mutex::default(),
        }
    }
}

impl Rules {
    fn new(document: Document, mode: RulesMode, source: Source) -> Self {
        Self { hash: document.hash(mode), document, mode, source }
    }

    fn view(&self, project: Option<&Slug>) -> RulesView {
        RulesView {
            hash: self.hash.clone(),
            mode: self.mode,
            description_template: self.document.description_template.clone(),
            markdown: self.markdown(project),
            html: String::new(),
            project_override: match &self.source {
                Source::Global => None,
                Source::Override(text) | Source::IgnoredOverride { text, .. } => Some(text.clone()),
            },
        }
    }
}

/// The rules of a project, or else the global ones.
pub async fn get(app: &App, project: Option<&str>) -> Result<RulesView> {
    let Some(slug) = project else { return Ok(app.rulebook.global.view(None)) };
    let db = &mut *app.store.pool().acquire().await?;
    let project = projects::find(db, slug).await?;
    Ok(of_project(db, app, project.id).await?.view(Some(&project.slug)))
}

/// The override is read each time, because owners write it with their own SQLite client.
pub(super) async fn of_project(
    db: &mut SqliteConnection,
    app: &App,
    project: ProjectId,
) -> Result<Arc<Rules>> {
    let Rulebook { global, warned } = &app.rulebook;
    let stored = sqlx::query!(
        "SELECT slug, body FROM project_rules JOIN project ON id = project_id WHERE id = ?",
        project
    );
    let Some(stored) = stored.fetch_optional(db).await? else { return Ok(global.clone()) };

    Ok(Arc::new(match parse_override(&stored.body) {
        Ok(layer) => Rules::new(
            global.document.clone().with_override(layer),
            global.mode,
            Source::Override(stored.body),
        ),
        Err(error) => {
            if warned.lock().insert(project, stored.body.clone()).as_ref() != Some(&stored.body) {
                tracing::warn!(project = %stored.slug, %error, "project override ignored");
            }
            Rules {
                source: Source::IgnoredOverride { text: stored.body, why: error.message },
                ..Rules::clone(global)
            }
        }
    }))
}

fn parse_override(body: &str) -> Result<RulesLayer> {
    static READER: LazyLock<Reader<RulesLayer>> = LazyLock::new(|| Reader::new("key"));
    READER.read(
        serde_json::from_str(body).map_err(|error| Error::invalid(format!("It is not JSON: {error}.")))?,
    )
}
