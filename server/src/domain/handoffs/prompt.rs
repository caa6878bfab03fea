//! What the target is told, and the command that tells it.

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;
use shared::{Assignment, Envelope, ExecutionMode, HandoffId, NewHandoff};

use super::{Asker, check::check, mirror, record};
use crate::{
    agents::{
        launch::{self, Launch, Prompt},
        setup::Registration,
    },
    domain::{App, text::Door},
    error::{Error, Result},
};

pub const SUFFIX: &str = "prompt.md";
/// A terminal takes a longer paste badly.
const LONGEST_INLINE: usize = 4_000;

pub enum Source {
    Stored(String),
    Inline(Box<NewHandoff>),
}

#[derive(Serialize)]
pub struct Rendered {
    prompt: String,
    suggested_argv: Vec<String>,
    launch_command: String,
    advisory_notes: Vec<String>,
}

/// Quotes do not keep a terminal from acting on a pasted tab or escape.
pub fn fits_inline(prompt: &str) -> bool {
    prompt.len() <= LONGEST_INLINE && !prompt.contains(|c: char| c.is_control() && c != '\n')
}

pub fn of(envelope: &Envelope) -> String {
    text(Some(&envelope.id), &envelope.assignment, envelope.folder())
}

fn text(id: Option<&HandoffId>, it: &Assignment, folder: Option<&str>) -> String {
    let list = |title: &str, items: &[String]| {
        (!items.is_empty()).then(|| format!("{title}:\n- {}", items.join("\n- ")))
    };
    let mode = match it.execution_mode {
        ExecutionMode::Patch => "Change the code. Do not commit or push.",
        ExecutionMode::Test => "Run the tests and report. Do not change the code to make them pass.",
        ExecutionMode::Plan => "Write a plan. Change no file.",
        ExecutionMode::Review | ExecutionMode::ReadOnly => "Change no file.",
    };
    let parts = [
        id.map(|id| format!("First call claim_handoff with handoff_id {id}. If another session holds it, stop.")),
        Some(format!(
            "HANDOFF from {} to {}: {}\nMode: {}. {mode}{}",
            it.source_agent,
            it.target_agent,
            it.task_title,
            it.execution_mode,
            folder.map(|folder| format!("\nFolder: {folder}")).unwrap_or_default(),
        )),
        list(if it.execution_mode.writes() { "Change only these files" } else { "Keep to these files" }, &it.allowed_files),
        list("Leave these files alone", &it.forbidden_files),
        list("You may run", &it.allowed_commands),
        list("Constraints", &it.constraints),
        Some(format!("Task:\n{}", it.task_description)),
        list("Expected output", &it.expected_output),
        id.map(|id| format!("When you are done, call complete_handoff with handoff_id {id}, status completed or failed, and that output as the summary.")),
    ];
    parts.iter().flatten().join("\n\n")
}

pub fn with_launch<T>(
    app: &App,
    assignment: &Assignment,
    folder: Option<&str>,
    build: impl FnOnce(&Launch) -> anyhow::Result<T>,
) -> Result<T> {
    let support = app.settings.handoff_dir.join("launch");
    let built = Registration::for_runs(&app.home).and_then(|registration| {
        build(&Launch { assignment, folder, registration: &registration, support: &support })
    });
    built.map_err(|error| Error::unavailable(format!("The command line cannot be made: {error:#}.")))
}

pub fn command(app: &App, envelope: &Envelope) -> Result<String> {
    let (prompt, file) = (of(envelope), mirror::file(app, &envelope.id, SUFFIX));
    let prompt = if fits_inline(&prompt) { Prompt::Inline(&prompt) } else { Prompt::File(&file) };
    with_launch(app, &envelope.assignment, envelope.folder(), |launch| launch.command(prompt))
}

/// For `target`, whichever agent the handoff names. Rendering a stored one is noted in its audit.
pub async fn render(app: &App, asker: &Asker, source: Source, target: shared::Peer) -> Result<Rendered> {
    let (id, assignment, folder) = match source {
        Source::Stored(id) => {
            let noted = record::change(app, asker.caller.clone(), &id, async move |_, record| {
                record.audit(&format!("rendered_{target}_prompt"), json!({}));
                Ok(())
            });
            let envelope = noted.await?.value.envelope;
            let folder = envelope.folder().map(String::from);
            (Some(envelope.id), envelope.assignment, folder)
        }
        Source::Inline(new) => {
            let assignment = check(&Door::global(app).await?, *new)?.assignment;
            let folder = asker.working_dir(app, assignment.placing.working_dir.as_deref()).await?;
            (None, assignment, folder)
        }
    };
    let assignment = Assignment { target_agent: target, ..assignment };
    let prompt = text(id.as_ref(), &assignment, folder.as_deref());
    let (suggested_argv, launch_command) = with_launch(app, &assignment, folder.as_deref(), |launch| {
        if fits_inline(&prompt) {
            return Ok((launch.argv(Some(&prompt))?, launch.command(Prompt::Inline(&prompt))?));
        }
        let file = launch
            .support
            .join(format!("{}.{SUFFIX}", hex::encode(&<sha2::Sha256 as sha2::Digest>::digest(&prompt)[..8])));
        crate::text_file::keep(&file, &prompt)?;
        Ok((launch.argv(None)?, launch.command(Prompt::File(&file))?))
    })?;
    Ok(Rendered {
        prompt,
        suggested_argv,
        launch_command,
        advisory_notes: launch::advisory_notes(&assignment),
    })
}
