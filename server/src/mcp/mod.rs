//! MCP over stateless Streamable HTTP: arguments in, one use case, markdown out.

pub mod answer;
mod arguments;
mod instructions;
pub mod json_answer;
mod resources;
mod tool;
mod tools;

use std::sync::Arc;

use axum::http::{HeaderValue, request::Parts};
use percent_encoding::percent_decode;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
        ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use shared::{Peer, Role, excerpt, limits};

use self::tool::{Call, Toolbox};
use crate::{
    VERSION,
    domain::{App, sessions},
    http::MAX_BODY_BYTES,
};

/// Holds the stdio bridge's folder, percent-encoded.
pub const CWD_HEADER: &str = "relaybay-cwd";

/// Hold its `RELAYOS_CONFIG` and `HANDOFF_DIR` in the same way, if they are set.
pub const CONFIG_HEADER: &str = "relaybay-config";
pub const HANDOFF_DIR_HEADER: &str = "relaybay-handoff-dir";

/// Holds the process that started the bridge.
pub const PROCESS_HEADER: &str = "relaybay-process";

/// The tools that touch nothing but the board, and so need no approval.
pub fn closed_world_tools() -> Vec<String> {
    let is_closed = |tool: &rmcp::model::Tool| {
        tool.annotations.as_ref().is_some_and(|it| it.open_world_hint == Some(false))
    };
    tools::all().definitions().into_iter().filter(is_closed).map(|tool| tool.name.into()).collect()
}

#[derive(Clone)]
pub struct Handler {
    app: App,
    tools: Arc<Toolbox>,
    info: Arc<ServerConfig>,
}

/// Keeps no session, so a restart of the server costs its clients nothing.
pub fn service(app: App) -> StreamableHttpService<Handler, NeverSessionManager> {
    let info = ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
        .with_server_info(Implementation::new("relaybay", VERSION))
        .with_instructions(instructions::text(&app.rulebook.global));
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        // `http::origin` checks Host and Origin for every route.
        .disable_allowed_hosts();
    let handler = Handler { app, tools: Arc::new(tools::all()), info: Arc::new(info) };
    StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config)
}

type Context = RequestContext<RoleServer>;
type Paging = Option<PaginatedRequestParams>;

impl Handler {
    async fn call_of(&self, context: &Context) -> Option<Call> {
        let request = context.extensions.get::<Parts>()?;
        let meta = |key| context.meta.get(key)?.as_str().filter(|id| (1..=limits::TITLE).contains(&id.len()));
        // Claude Code names the tool call, which its PreToolUse hook has announced. Codex names the session.
        let tool_use = meta("claudecode/toolUseId");
        let mut announced = tool_use.and_then(|call| self.app.presence.caller_of(call));
        // That hook is lost if the server was down, but the bridge knows whose child it is.
        if let (Some(_), None, Some(Ok(process))) =
            (tool_use, &announced, request.headers.get(PROCESS_HEADER).map(HeaderValue::to_str))
        {
            announced = sessions::hook_id_in(&self.app, process).await.ok().flatten();
        }
        let path = |header| {
            request.headers.get(header).map(|path| percent_decode(path.as_bytes()).decode_utf8_lossy().into())
        };
        let sandbox = context.meta.get("x-codex-turn-metadata").map(|turn| &turn["sandbox_mode"]);
        Some(Call {
            app: self.app.clone(),
            role: *request.extensions.get::<Role>()?,
            client: tool_use.map(|_| Peer::Claude).or(meta("sessionId").map(|_| Peer::Codex)),
            is_read_only: sandbox.is_some_and(|mode| mode == "read-only")
                || announced
                    .as_ref()
                    .is_some_and(|id| self.app.presence.edit(id, |entry| entry.is_read_only)),
            hook_id: announced.or_else(|| meta("sessionId").map(Into::into)),
            cwd: path(CWD_HEADER),
            config: path(CONFIG_HEADER),
            handoff_dir: path(HANDOFF_DIR_HEADER),
        })
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::clone(&self.info)
    }

    async fn list_tools(&self, _: Paging, _: Context) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.definitions()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = self
            .call_of(&context)
            .await
            .ok_or_else(|| ErrorData::internal_error("the request has no role", None))?;
        let Some(running) = self.tools.call(&request.name, request.arguments.unwrap_or_default(), call)
        else {
            let message = format!("Unknown tool `{}`. tools/list names them.", excerpt(&request.name, 60));
            return Err(ErrorData::invalid_params(message, None));
        };
        let result = match running.await {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]),
        };
        Ok(result.into())
    }

    async fn list_resources(&self, _: Paging, _: Context) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(resources::list(&self.app).await?))
    }

    async fn list_resource_templates(
        &self,
        _: Paging,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(resources::read(&self.app, request.uri).await?.into())
    }
}
