//! A hook event as the clients send it. Prompts and tools' results are skipped unread, but for
//! those of the todo tools.

use axum::{
    body::Bytes,
    extract::{self, FromRequest},
};
use serde::Deserialize;
use serde_json::value::RawValue;
use shared::{Client, excerpt, limits};

use super::{keep, todo};
use crate::{
    agents::tool_call,
    domain::{
        guard::{Call, Origin},
        holdups::Request,
        sessions::{Moment, Observation, Terminal, TodoEdit},
    },
    error::{Error, Result},
};

#[derive(Deserialize)]
pub struct HookEvent {
    session_id: String,
    #[serde(default)]
    pub hook_event_name: String,
    cwd: Option<String>,
    pub(super) agent_id: Option<String>,
    pub(super) source: Option<String>,
    reason: Option<String>,
    tool_name: Option<String>,
    tool_input: Option<Box<RawValue>>,
    permission_mode: Option<String>,
    tool_use_id: Option<String>,
    message: Option<String>,
    notification_type: Option<String>,
    stop_hook_active: Option<bool>,
    pub(super) last_assistant_message: Option<Box<RawValue>>,
    pub(super) error: Option<Box<RawValue>>,
    #[serde(skip)]
    todo: Option<TodoEdit>,
}

/// Whatever the content type: a hook written with curl seldom sets one.
impl<S: Send + Sync> FromRequest<S> for HookEvent {
    type Rejection = Error;

    async fn from_request(request: extract::Request, state: &S) -> Result<Self> {
        let body = Bytes::from_request(request, state).await?;
        let mut event: Self = serde_json::from_slice(&body).map_err(|error| {
            Error::invalid(format!(
                "This is not a hook event: {}. Send the JSON that the client gives its hooks.",
                excerpt(&error.to_string(), 200)
            ))
        })?;
        if event.hook_event_name == "PostToolUse" {
            event.todo = event.tool_name.as_deref().and_then(|tool| todo::read(tool, &body));
        }
        Ok(event)
    }
}

impl HookEvent {
    pub fn hook_id(&self) -> Result<&str> {
        let id = self.session_id.as_str();
        let fits = !id.is_empty()
            && id.len() <= limits::TITLE
            && !id.contains(|c: char| c.is_whitespace() || c.is_control());
        fits.then_some(id).ok_or_else(|| {
            Error::invalid(format!("`session_id` must be one word of up to {} characters.", limits::TITLE))
        })
    }

    /// The tool call that is about to be made, if the guard has to see it.
    pub fn guarded_call(&self, client: Client, terminal: &Terminal) -> Option<(Origin, Call)> {
        let call = (self.hook_event_name == "PreToolUse").then(|| self.call())??;
        let origin = Origin { client, hook_id: self.session_id.clone(), attempt: terminal.attempt.clone() };
        Some((origin, Call { kubeconfig: terminal.kubeconfig.clone(), ..call }))
    }

    pub(super) fn call(&self) -> Option<Call> {
        tool_call::read(self.tool_name.as_deref()?, self.tool_input.as_ref()?.get(), self.cwd.clone())
    }

    /// The call, with all its arguments.
    pub(super) fn request(&self) -> Option<Request> {
        Some(Request {
            hook_id: self.session_id.clone(),
            subagent: self.agent_id.clone(),
            tool: self.tool_name.clone()?,
            folder: self.cwd.clone(),
            input: serde_json::from_str(self.tool_input.as_ref()?.get()).ok()?,
        })
    }

    /// `None` for an event that says nothing about the session's status.
    pub fn into_observation(self, client: Client, terminal: Terminal) -> Result<Option<Observation>> {
        let hook_id = self.hook_id()?.to_owned();
        let word = |text: Option<String>, otherwise: &str| {
            excerpt(text.as_deref().unwrap_or(otherwise), limits::TITLE)
        };
        let tool = word(self.tool_name, "a tool");
        let moment = match (self.hook_event_name.as_str(), self.notification_type.as_deref()) {
            ("SessionStart", _) => Moment::Start { source: word(self.source, "startup") },
            ("UserPromptSubmit", _) => Moment::Prompt,
            ("PreToolUse", _) => {
                let mcp_call =
                    self.tool_use_id.filter(|id| tool.starts_with("mcp__") && id.len() <= limits::TITLE);
                Moment::BeforeTool {
                    name: tool,
                    mcp_call,
                    is_read_only: self.permission_mode.as_deref() == Some("plan"),
                }
            }
            ("PostToolUse" | "PostToolUseFailure", _) => Moment::AfterTool { name: tool, todo: self.todo },
            // Codex has no Notification, and Claude Code sends its own only after some seconds.
            ("PermissionRequest", _) => Moment::Waiting { why: format!("asks to use {tool}") },
            ("Notification", Some("idle_prompt")) => Moment::Idle { why: "turn finished" },
            ("Notification", Some("auth_success")) => return Ok(None),
            ("Notification", _) => {
                Moment::Waiting { why: keep(self.message.as_deref().unwrap_or("needs you")) }
            }
            ("Stop", _) => Moment::Stop { continued: self.stop_hook_active == Some(true) },
            ("StopFailure", _) => Moment::Idle { why: "stopped by an API error" },
            ("Interrupt", _) => Moment::Idle { why: "interrupted" },
            ("SessionEnd", _) => Moment::End { reason: word(self.reason, "other") },
            _ => return Ok(None),
        };
        let cwd = self.cwd.filter(|cwd| cwd.starts_with('/') && cwd.len() <= limits::NOTE);
        Ok(Some(Observation { client, hook_id, cwd, subagent: self.agent_id, moment, terminal }))
    }
}
