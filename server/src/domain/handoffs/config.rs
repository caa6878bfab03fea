//! A project's `.relayos/config.json`. A broken one is an error: the defaults would be looser.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use shared::Overrides;

use super::Asker;
use crate::{
    domain::App,
    error::{Error, Result},
    json,
    lenient::Reader,
    text_file,
};

const LARGEST: u64 = 1 << 20;

#[derive(Default, Serialize)]
pub struct Config {
    pub defaults: Overrides,
    pub templates: IndexMap<String, TemplateLayer>,
}

#[derive(Deserialize, JsonSchema, Serialize)]
pub struct TemplateLayer {
    pub description: Option<String>,
    #[serde(flatten)]
    pub fields: Overrides,
}

#[derive(Deserialize, JsonSchema)]
struct Document {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    #[serde(rename = "version")]
    #[schemars(range(min = 1, max = 1))]
    _version: Option<u32>,
    #[serde(default)]
    defaults: Overrides,
    #[serde(default)]
    templates: Map<String, Value>,
}

pub enum Found {
    ByVariable(PathBuf),
    Upward(PathBuf),
    Nothing,
}

impl Found {
    /// From the asker's own folder, or else from `working_dir`.
    pub async fn for_asker(app: &App, asker: &Asker, working_dir: Option<&str>) -> Result<Self> {
        let of_server =
            || std::env::var("RELAYOS_CONFIG").ok().filter(|path| !path.is_empty() && asker.cwd.is_none());
        if let Some(path) = asker.config.clone().or_else(of_server) {
            return Ok(Self::ByVariable(path.into()));
        }
        let folders = [asker.folder(app).await?, asker.working_dir(app, working_dir).await?];
        Ok(folders.iter().flatten().find_map(|folder| Self::above(folder)).unwrap_or(Self::Nothing))
    }

    pub fn above(folder: &str) -> Option<Self> {
        let mut files = Path::new(folder).ancestors().map(|folder| folder.join(".relayos/config.json"));
        files.find(|file| file.symlink_metadata().is_ok()).map(Self::Upward)
    }

    /// The folder that holds `.relayos`.
    pub fn project(&self) -> Option<&Path> {
        let Self::Upward(file) = self else { return None };
        file.ancestors().nth(2)
    }

    pub fn source(&self) -> &'static str {
        match self {
            Self::ByVariable(_) => "explicit-env",
            Self::Upward(_) => "upward-search",
            Self::Nothing => "default",
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::ByVariable(path) | Self::Upward(path) => Some(path),
            Self::Nothing => None,
        }
    }

    pub fn broken(&self, code: &'static str, cause: impl std::fmt::Display) -> Error {
        let path = self.path().unwrap_or(Path::new("the config")).display();
        Error::invalid(format!("Correct {path}, which no template is used without: {cause:#}")).coded(code)
    }

    pub fn load(&self) -> Result<Config> {
        static DOCUMENT: LazyLock<Reader<Document>> = LazyLock::new(|| Reader::new("key"));
        static TEMPLATE: LazyLock<Reader<TemplateLayer>> = LazyLock::new(|| Reader::new("key"));
        let Some(path) = self.path() else { return Ok(Config::default()) };
        match path.metadata() {
            Ok(file) if file.is_file() && file.len() <= LARGEST => {}
            Ok(_) => return Err(self.broken("malformed_config", "it must be a file of at most 1 MiB.")),
            Err(error) => return Err(self.broken("missing_file", error)),
        }
        let parse = |text: String| {
            anyhow::ensure!(!text.trim().is_empty(), "it is empty. Write {{}} in it, or remove it");
            json::parse_strictly(&text)
        };
        let object =
            text_file::read(path).and_then(parse).map_err(|error| self.broken("malformed_config", error))?;
        let document = DOCUMENT.read(object.into()).map_err(|error| self.broken("invalid_schema", error))?;
        if let Some(name) = document.templates.keys().duplicates_by(|name| name.to_lowercase()).next() {
            return Err(self.broken(
                "invalid_schema",
                format!("`templates` has `{name}` twice, in two spellings. Merge them."),
            ));
        }
        let template = |(name, layer)| match TEMPLATE.read(layer) {
            Ok(layer) => Ok((name, layer)),
            Err(error) => Err(self.broken("invalid_schema", format!("in `templates.{name}`: {error}"))),
        };
        Ok(Config {
            defaults: document.defaults,
            templates: document.templates.into_iter().map(template).collect::<Result<_>>()?,
        })
    }
}
