//! What a tool is, and the table of them.

use std::panic::AssertUnwindSafe;

use futures::{FutureExt, future::BoxFuture};
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use shared::{Peer, Role};

use super::{answer, json_answer};
use crate::{
    domain::{App, Caller, folders::real_path, handoffs::Asker, sessions::Identity},
    error::{Error, Result},
    lenient::Reader,
};

/// Implemented by a tool's arguments. Their doc comments are what the model reads.
pub trait Tool: JsonSchema + DeserializeOwned + Send + 'static {
    const NAME: &str;
    const EFFECT: Effect;

    fn run(self, call: Call) -> impl Future<Output = Result<String>> + Send;
}

pub struct Call {
    pub app: App,
    pub role: Role,
    /// The calling session's hook id, where its client gave that away.
    pub hook_id: Option<String>,
    /// The folder of the stdio bridge that made the call.
    pub cwd: Option<String>,
    /// That bridge's `RELAYOS_CONFIG` and `HANDOFF_DIR`.
    pub config: Option<String>,
    pub handoff_dir: Option<String>,
    pub client: Option<Peer>,
    /// The client lets the caller change no file.
    pub is_read_only: bool,
}

impl Call {
    /// The caller, for a tool that takes no word of its own about who it is.
    pub fn caller(&self) -> Caller {
        Caller { role: self.role, identity: Identity::default().proven_by(self.hook_id.clone()) }
    }

    pub fn asker(&self) -> Asker {
        let (hook_id, cwd, config) = (self.hook_id.clone(), self.cwd.clone(), self.config.clone());
        Asker {
            caller: self.caller(),
            hook_id,
            client: self.client,
            cwd,
            config,
            is_read_only: self.is_read_only,
        }
    }

    /// With one more if the bridge expects handoffs somewhere else than they are.
    pub fn warnings(&self, mut warnings: Vec<String>) -> Vec<String> {
        let own = self.app.settings.handoff_dir.to_string_lossy();
        let other = self
            .handoff_dir
            .as_ref()
            .filter(|theirs| **theirs != own && real_path(theirs) != real_path(&own));
        warnings.extend(other.map(|theirs| format!("Your HANDOFF_DIR is {theirs}, but the running server keeps handoffs in {own}. To change that, set `handoff_dir` in its config.toml and restart it.")));
        warnings
    }
}

/// What a tool does, for its annotations. On the board, none is destructive: no tool deletes a
/// record, and the event log notes every field that is written.
#[derive(Clone, Copy)]
pub enum Effect {
    Reads,
    /// Each call adds something.
    Adds,
    /// Brings something to a state, so that a second call changes nothing.
    Sets,
    /// May start an agent, which may change files.
    Spawns,
}

impl From<Effect> for ToolAnnotations {
    fn from(effect: Effect) -> Self {
        let local = Self::new().open_world(false);
        match effect {
            Effect::Reads => local.read_only(true),
            Effect::Adds => local.destructive(false),
            Effect::Sets => local.destructive(false).idempotent(true),
            Effect::Spawns => Self::new().open_world(true).destructive(true),
        }
    }
}

/// The answer's text, or the error's.
type Running = BoxFuture<'static, Result<String, String>>;

struct Entry {
    definition: rmcp::model::Tool,
    run: Box<dyn Fn(JsonObject, Call) -> Running + Send + Sync>,
}

#[derive(Default)]
pub struct Toolbox(Vec<Entry>);

impl Toolbox {
    pub fn with<T: Tool>(self) -> Self {
        self.add::<T>(answer::error)
    }

    /// For a tool whose errors are JSON, as its answers are.
    pub fn with_json<T: Tool>(self) -> Self {
        self.add::<T>(json_answer::error)
    }

    fn add<T: Tool>(mut self, explain: fn(&Error) -> String) -> Self {
        let reader = Reader::<T>::new("argument");
        let mut schema = reader.schema().as_object().cloned().unwrap_or_default();
        let description =
            schema.shift_remove("description").and_then(|text| text.as_str().map(str::to_owned));
        let definition = rmcp::model::Tool::new(T::NAME, description.unwrap_or_default(), schema)
            .with_annotations(T::EFFECT.into());
        let run = move |arguments: JsonObject, call| {
            let tool = reader.read(arguments.into());
            AssertUnwindSafe(async { tool?.run(call).await })
                .catch_unwind()
                .map(move |result| {
                    result.unwrap_or_else(|_| Err(Error::panicked())).map_err(|error| explain(&error))
                })
                .boxed()
        };
        self.0.push(Entry { definition, run: Box::new(run) });
        self
    }

    pub fn definitions(&self) -> Vec<rmcp::model::Tool> {
        self.0.iter().map(|entry| entry.definition.clone()).collect()
    }

    /// `None` if there is no such tool.
    pub fn call(&self, name: &str, arguments: JsonObject, call: Call) -> Option<Running> {
        let entry = self.0.iter().find(|entry| entry.definition.name == name)?;
        Some((entry.run)(arguments, call))
    }
}
