//! Making handoffs.

use std::time::Duration;

use shared::{ExecutionMode, FromTemplate, HandoffStatus, NewHandoff, Overrides, Placing, Provenance};

use super::prelude::*;
use crate::{domain::handoffs::Created, json};

/// The use case holds this to what clients wait for.
const PATIENCE: Option<Duration> = Some(Duration::MAX);

/// Hand a task to Codex or Claude, with a built-in template's defaults. It is only recorded, unless auto_spawn is set.
#[derive(Deserialize, JsonSchema)]
pub struct CreateQuickHandoff {
    target_agent: Peer,
    task: String,
    /// codex: patch (the default), review, test or plan. claude: plan (the default) or review
    mode: Option<ExecutionMode>,
    /// Globs
    allowed_files: Option<Vec<String>>,
    forbidden_files: Option<Vec<String>>,
    constraints: Option<Vec<String>>,
    task_title: Option<String>,
    #[serde(flatten)]
    placing: Placing,
    #[serde(default)]
    audit_metadata: Provenance,
}

impl Tool for CreateQuickHandoff {
    const NAME: &str = "create_quick_handoff";
    const EFFECT: Effect = Effect::Spawns;

    async fn run(self, call: Call) -> Result<String> {
        let Self {
            target_agent,
            task,
            mode,
            allowed_files,
            forbidden_files,
            constraints,
            task_title,
            placing,
            audit_metadata,
        } = self;
        let template = handoffs::quick_template(target_agent, mode)?;
        let overrides = Overrides { allowed_files, forbidden_files, constraints, ..Overrides::default() };
        CreateHandoffFromTemplate(FromTemplate {
            template,
            task,
            task_title,
            overrides,
            placing,
            audit_metadata,
        })
        .run(call)
        .await
    }
}

/// Hand a task to another agent, from a named template and the project's .relayos/config.json.
#[derive(Deserialize, JsonSchema)]
pub struct CreateHandoffFromTemplate(FromTemplate);

impl Tool for CreateHandoffFromTemplate {
    const NAME: &str = "create_handoff_from_template";
    const EFFECT: Effect = Effect::Spawns;

    async fn run(self, call: Call) -> Result<String> {
        Ok(created(&call, handoffs::from_template(&call.app, &call.asker(), self.0, PATIENCE).await?))
    }
}

/// Hand a task to another agent, giving every field yourself. No template or project config applies.
#[derive(Deserialize, JsonSchema)]
pub struct CreateHandoff(NewHandoff);

impl Tool for CreateHandoff {
    const NAME: &str = "create_handoff";
    const EFFECT: Effect = Effect::Spawns;

    async fn run(self, call: Call) -> Result<String> {
        Ok(created(&call, handoffs::create(&call.app, &call.asker(), self.0, PATIENCE).await?))
    }
}

fn created(call: &Call, Created { value: envelope, warnings }: Created) -> String {
    let next = match (envelope.status, &envelope.approval) {
        (HandoffStatus::Recorded, _) => Some(format!(
            "Nothing runs yet. A {} session in this project can claim it, or the user runs launch_command.",
            envelope.assignment.target_agent
        )),
        (_, Some(_)) => {
            Some("Its run waits in the owner's Inbox. The result reaches you through your hooks.".into())
        }
        (status, _) => (!status.is_final()).then(|| {
            "The result reaches you through your hooks, or call read_handoff with wait_seconds.".into()
        }),
    };
    let answer = json!({
        "handoff_id": envelope.id,
        "envelope_path": handoffs::envelope_path(&call.app, &envelope.id),
        "launch_command": envelope.launch_command,
        "status": envelope.status,
        "advisory_notes": envelope.audit_metadata.enforcement_notes,
        "cli_detection": envelope.audit_metadata.cli_detection,
        "approval": envelope.approval,
        "checkout": envelope.checkout,
        "result": envelope.result,
        "error": envelope.error,
        "spawn": envelope.spawn,
        "next": next,
    });
    json_answer::object(json::without_nulls(answer), call.warnings(warnings))
}

/// Check a candidate for create_handoff, and get every issue at once. Nothing is recorded.
#[derive(Deserialize, JsonSchema)]
pub struct ValidateHandoff {
    /// The arguments of create_handoff
    payload: serde_json::Map<String, Value>,
}

impl Tool for ValidateHandoff {
    const NAME: &str = "validate_handoff";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let answer = match handoffs::validate(&call.app, self.payload).await? {
            Ok(normalized) => json!({ "ok": true, "normalized": normalized }),
            Err(issues) => json!({ "ok": false, "issues": issues }),
        };
        Ok(json_answer::object(answer, Vec::new()))
    }
}
