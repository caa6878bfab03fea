//! What a tool is, and the table of them.

use std::panic::AssertUnwindSafe;

use futures::{FutureExt, future::BoxFuture};
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use shared::Role;

use crate::{
    domain::{App, Caller, sessions::Identity},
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
}

impl Call {
    /// The caller, for a tool that takes no word of its own about who it is.
    pub fn caller(&self) -> Caller {
        Caller { role: self.role, identity: Identity::default().proven_by(self.hook_id.clone()) }
    }
}

/// What a tool does to the board, for its annotations. None is destructive: no tool deletes a
/// record, and the event log notes every field that is written.
#[derive(Clone, Copy)]
pub enum Effect {
    Reads,
    /// Each call adds something.
    Adds,
    /// Brings something to a state, so that a second call changes nothing.
    Sets,
}

impl From<Effect> for ToolAnnotations {
    fn from(effect: Effect) -> Self {
        let local = Self::new().open_world(false);
        match effect {
            Effect::Reads => local.read_only(true),
            Effect::Adds => local.destructive(false),
            Effect::Sets => local.destructive(false).idempotent(true),
        }
    }
}

type Running = BoxFuture<'static, Result<String>>;

struct Entry {
    definition: rmcp::model::Tool,
    run: Box<dyn Fn(JsonObject, Call) -> Running + Send + Sync>,
}

#[derive(Default)]
pub struct Toolbox(Vec<Entry>);

impl Toolbox {
    pub fn with<T: Tool>(mut self) -> Self {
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
                .map(|result| result.unwrap_or_else(|_| Err(Error::panicked())))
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
