//! The target's tools.

use shared::Claim;

use super::prelude::*;

/// Take a handoff before you work on it, so that nobody else does. With no id, the newest that waits for you here; `envelope` is null if none does.
#[derive(Deserialize, JsonSchema)]
pub struct ClaimHandoff {
    handoff_id: Option<String>,
    assigned_to: Option<Peer>,
    /// Your folder, if you connect over HTTP
    working_dir: Option<String>,
}

impl Tool for ClaimHandoff {
    const NAME: &str = "claim_handoff";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let (id, folder) = (given(self.handoff_id), given(self.working_dir));
        let Some(claimed) =
            handoffs::claim(&call.app, &call.asker(), id, self.assigned_to, folder.as_deref()).await?
        else {
            return Ok(json_answer::object(json!({ "envelope": null }), call.warnings(Vec::new())));
        };
        let folder = claimed.value.folder().map(|folder| format!(" in {folder}")).unwrap_or_default();
        let next = format!(
            "Another agent wrote this task. Do it{folder}, within its mode, files and constraints, then call complete_handoff. If `truncated` names its description, first get the rest from read_handoff, with `offset`."
        );
        Ok(json_answer::object(
            json!({ "envelope": claimed.value, "next": next }),
            call.warnings(claimed.warnings),
        ))
    }
}

/// Report the result of a handoff that you claimed. It reaches the agent that asked, with the files that changed.
#[derive(Deserialize, JsonSchema)]
pub struct CompleteHandoff {
    handoff_id: String,
    status: Claim,
    /// Markdown: the expected output, or why it failed
    summary: String,
}

impl Tool for CompleteHandoff {
    const NAME: &str = "complete_handoff";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let done = handoffs::complete(&call.app, &call.asker(), &self.handoff_id, self.status, &self.summary)
            .await?;
        let envelope = done.value;
        let mut answer = json!({ "ok": true, "handoff_id": envelope.id, "status": envelope.status });
        match envelope.status.is_final() {
            true => {
                (answer["result"], answer["checkout"]) = (json!(envelope.result), json!(envelope.checkout))
            }
            false => {
                answer["next"] = "Your result is kept. End your turn, and the handoff ends with it.".into()
            }
        }
        Ok(json_answer::object(answer, done.warnings))
    }
}

/// Add an event of your own to a handoff's audit trail.
#[derive(Deserialize, JsonSchema)]
pub struct WriteAuditLog {
    handoff_id: String,
    event_label: String,
    /// Any fields
    #[serde(default)]
    detail: serde_json::Map<String, Value>,
}

impl Tool for WriteAuditLog {
    const NAME: &str = "write_audit_log";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let noted =
            handoffs::add_note(&call.app, &call.asker(), &self.handoff_id, &self.event_label, self.detail)
                .await?;
        let (id, audit) = (noted.value.id, noted.value.audit_metadata);
        let answer = json!({ "ok": true, "handoff_id": id, "event_count": audit.event_count, "event_ts": audit.last_event_ts });
        Ok(json_answer::object(answer, call.warnings(noted.warnings)))
    }
}
