//! The tools, a file a group.

mod bindings;
mod blocks;
mod claims;
mod comments;
mod decisions;
mod documents;
mod environments;
mod events;
mod handoffs;
mod notes;
mod plans;
mod policy;
mod projects;
mod reports;
mod review;
mod rules;
mod search;
mod snapshot;
mod task_reads;
mod task_writes;

pub use self::{
    documents::document_text, environments::environments_text, rules::rules_text, snapshot::snapshot_text,
};
use super::tool::Toolbox;

pub fn all() -> Toolbox {
    let board = Toolbox::default()
        .with::<projects::ProjectList>()
        .with::<projects::ProjectUpsert>()
        .with::<snapshot::ProjectSnapshot>()
        .with::<task_reads::TaskList>()
        .with::<task_reads::TaskGet>()
        .with::<task_writes::TaskCreate>()
        .with::<task_writes::TaskUpdate>()
        .with::<task_writes::TaskPatch>()
        .with::<task_writes::TaskSetStage>()
        .with::<bindings::TaskBindSession>()
        .with::<bindings::TaskUnbindSession>()
        .with::<claims::TaskClaim>()
        .with::<claims::QuestionAsk>()
        .with::<reports::ReportAdd>()
        .with::<plans::PlanSet>()
        .with::<plans::PlanGet>()
        .with::<plans::PlanStepUpdate>()
        .with::<plans::PlanAccept>()
        .with::<review::ReviewStepsSet>()
        .with::<review::ReviewStepUpdate>()
        .with::<review::ReviewGet>()
        .with::<review::AttachFile>()
        .with::<review::AttachmentCaption>()
        .with::<comments::CommentsList>()
        .with::<comments::CommentAdd>()
        .with::<comments::CommentAck>()
        .with::<decisions::DecisionAdd>()
        .with::<decisions::DecisionList>()
        .with::<documents::DocList>()
        .with::<documents::DocGet>()
        .with::<documents::DocUpdate>()
        .with::<documents::DocHistory>()
        .with::<notes::MemoryAdd>()
        .with::<notes::MemoryUpdate>()
        .with::<notes::MemoryGet>()
        .with::<search::MemorySearch>()
        .with::<blocks::BlockGet>()
        .with::<blocks::BlockSet>()
        .with::<events::EventsSince>()
        .with::<rules::RulesGet>()
        .with::<environments::EnvironmentsGet>()
        .with::<environments::EnvironmentPropose>()
        .with::<policy::PolicyGet>()
        .with::<policy::PolicyPropose>();
    handoffs::add_to(board)
}

/// What every file here uses.
mod prelude {
    pub use itertools::Itertools;
    pub use schemars::JsonSchema;
    pub use serde::Deserialize;

    pub use crate::{
        error::Result,
        mcp::{
            answer,
            arguments::{Paged, Who, clearing, edit, given},
            tool::{Call, Effect, Tool},
        },
    };
}
