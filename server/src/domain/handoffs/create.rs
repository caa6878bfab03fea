//! Recording a handoff.

use std::{path::Path, time::Duration};

use itertools::Itertools;
use serde_json::json;
use shared::{
    Assignment, AuditMetadata, Card, Envelope, ExecutionMode, FromTemplate, HandoffId, HandoffStatus,
    NewHandoff, Peer, Placing, Written, excerpt,
};

use super::{
    Asker,
    admission::{Admission, Standing},
    asker::Place,
    check::check,
    mirror, prompt, read,
    record::{self, Record},
    scope, templates, worktree,
};
use crate::{
    agents::launch,
    clock,
    domain::{
        App,
        atlas::{self, Scope},
        folders::real_path,
        projects, tasks,
        text::Door,
    },
    error::{Error, Result},
};

/// Clients give up on a call after 60 seconds.
pub const PATIENCE: Duration = Duration::from_secs(45);
const TITLE: usize = 80;

pub type Created = Written<Envelope>;

/// A run that starts at once is waited for, as long as `patience` lasts.
pub async fn create(
    app: &App,
    asker: &Asker,
    mut new: NewHandoff,
    patience: Option<Duration>,
) -> Result<Created> {
    let (card, folder) = situate(app, asker, &new.assignment.placing).await?;
    let (place, atlas) = (Place::of(app, folder.as_deref()).await?, atlas::current(app).await?);
    let project = card.as_ref().map(|card| card.project_id).or(place.project);
    let policy = atlas.policy(project.map_or(Scope::Global, Scope::Project));

    let placing = &mut new.assignment.placing;
    (placing.working_dir, placing.board_task) =
        (folder.clone(), card.as_ref().map(|card| card.key.0.clone()));
    scope::make_relative(&mut new.assignment);
    let new = check(&Door::under(policy), new)?;
    if new.assignment.placing.working_dir != folder {
        return Err(Error::invalid(
            "The folder's path holds a control character or ends in a space. Rename it.",
        ));
    }
    let spawns = new.assignment.placing.auto_spawn;
    let standing = if spawns { Standing::of(app, asker).await?.refuse_a_run()? } else { Standing::default() };

    let mut record = open_record(app, new).await?;
    record.project = project.map(|id| (id, atlas.project_by_id(id).slug.clone()));
    record.task = card.map(|card| (card.id, card.key));
    record.place = place.root().map(Into::into);
    if spawns {
        let own_folder = asker.folder(app).await?;
        Admission::of(
            app,
            &record.envelope,
            asker.caller.role,
            &standing,
            own_folder.as_deref(),
            policy.spawn(),
        )
        .apply(&mut record);
    }

    let starts = record.envelope.status == HandoffStatus::Queued
        && !record.needs_owner
        && app.handoffs.runs.has_room(app);
    let written = app.write(asker.caller.clone(), async move |w| {
        record.source_session = w.actor.session.filter(|_| w.linked);
        record.save(w).await.map(|()| record.envelope)
    });
    let mut created = mirror::after(app, written.await?).await;
    if let Some(folder) = folder.filter(|folder| !Path::new(folder).is_dir()) {
        created.warnings.push(format!("There is no folder {folder} on the server's machine. Unless its target works on another, check `working_dir`."));
    }
    if let Some(patience) = patience.filter(|_| starts) {
        created.value = hear_out(app, &created.value.id, patience.min(PATIENCE)).await?;
    }
    Ok(created)
}

/// A result that goes into this answer need not be told again.
async fn hear_out(app: &App, id: &HandoffId, patience: Duration) -> Result<Envelope> {
    let envelope = read::wait_for(app, &id.0, patience).await?.envelope;
    if envelope.status.is_final() {
        record::jot(app, id, |record| record.untold = false).await?;
    }
    Ok(envelope)
}

/// Its task, and its folder: the one given, else the asker's own, else that of the task's project.
async fn situate(app: &App, asker: &Asker, placing: &Placing) -> Result<(Option<Card>, Option<String>)> {
    let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
    let folder = asker.working_dir(app, given(&placing.working_dir).as_deref()).await?;
    let Some(task) = given(&placing.board_task) else { return Ok((None, folder)) };
    let db = &mut *app.store.pool().acquire().await?;
    let card = tasks::find(db, &app.settings, &task).await?;
    let of_project = projects::find(db, &card.project.0).await?.repo_path.as_deref().map(real_path);
    Ok((Some(card), folder.or(of_project.filter(|path| path.starts_with('/')))))
}

async fn open_record(
    app: &App,
    NewHandoff { assignment, audit_metadata: provenance }: NewHandoff,
) -> Result<Record> {
    let (id, now) = (HandoffId(format!("h_{}", ulid::Ulid::generate())), clock::now());
    let (notes, cli_detection) =
        (launch::advisory_notes(&assignment), launch::detect(assignment.target_agent));
    let created = json!({ "source_agent": assignment.source_agent, "target_agent": assignment.target_agent, "task_title": assignment.task_title });
    let validated = json!({
        "model": assignment.model,
        "effort": assignment.effort,
        "execution_mode": assignment.execution_mode,
        "allowed_files": assignment.allowed_files,
        "forbidden_files": assignment.forbidden_files,
        "constraints": assignment.constraints,
    });
    let mut record = Record::new(Envelope {
        checkout: if assignment.placing.worktree {
            Some(worktree::add(app, &id, &assignment).await?)
        } else {
            None
        },
        id,
        created_at: now.clone(),
        updated_at: now,
        status: HandoffStatus::Recorded,
        assignment,
        launch_command: String::new(),
        audit_metadata: AuditMetadata {
            provenance,
            cli_detection,
            enforcement_notes: notes.clone(),
            ..AuditMetadata::default()
        },
        approval: None,
        claimed: None,
        spawn: None,
        result: None,
        error: None,
    });
    record.envelope.launch_command = prompt::command(app, &record.envelope)?;
    record.audit("created", created);
    record.audit("validated", validated);
    if !notes.is_empty() {
        record.audit("advisory_only_enforcement", json!({ "notes": notes }));
    }
    Ok(record)
}

pub async fn from_template(
    app: &App,
    asker: &Asker,
    mut call: FromTemplate,
    patience: Option<Duration>,
) -> Result<Created> {
    if call.task.trim().is_empty() {
        return Err(Error::invalid("`task` is empty. Say what the other agent is to do."));
    }
    call.placing.working_dir = call.placing.working_dir.or(call.overrides.working_dir.take());
    let (_, folder) = situate(app, asker, &call.placing).await?;
    let mut all = templates::list_templates(app, asker, folder.as_deref()).await?;
    let Some(found) =
        all.iter().position(|template| template.name.eq_ignore_ascii_case(call.template.trim()))
    else {
        let names = all.iter().map(|template| &template.name).join(", ");
        return Err(Error::not_found(format!(
            "There is no template `{}`. Use one of {names}.",
            excerpt(&call.template, 60)
        ))
        .coded("template_not_found"));
    };
    let mut template = all.swap_remove(found);
    if let Some(folder) = folder.filter(|_| call.placing.working_dir.is_some()) {
        templates::add_forbidden_in(&folder, &mut template)?;
    }
    templates::apply(&mut template, call.overrides, false);
    call.audit_metadata.tags.push(format!("template:{}", template.name));

    let assignment = Assignment {
        source_agent: template.source_agent.or(asker.client).unwrap_or(Peer::Claude),
        target_agent: template.target_agent,
        model: template.model,
        effort: template.effort,
        execution_mode: template.execution_mode,
        task_title: call
            .task_title
            .filter(|title| !title.trim().is_empty())
            .unwrap_or_else(|| title_of(&call.task)),
        task_description: call.task,
        allowed_files: template.allowed_files,
        forbidden_files: template.forbidden_files,
        constraints: template.constraints,
        expected_output: template.expected_output,
        allowed_commands: template.allowed_commands,
        placing: Placing { working_dir: call.placing.working_dir.or(template.working_dir), ..call.placing },
    };
    create(app, asker, NewHandoff { assignment, audit_metadata: call.audit_metadata }, patience).await
}

fn title_of(task: &str) -> String {
    let line = task.trim_start().lines().next().unwrap_or_default();
    let start: String = line.chars().take(TITLE).collect();
    let bare = start.trim_end_matches(|c: char| c.is_whitespace() || ".,;:!?…。！？".contains(c));
    if bare.is_empty() { start } else { bare.into() }
}

pub fn quick_template(target: Peer, mode: Option<ExecutionMode>) -> Result<String> {
    let mode = mode.unwrap_or(if target == Peer::Codex { ExecutionMode::Patch } else { ExecutionMode::Plan });
    let template = templates::built_in().find(|it| (it.target_agent, it.execution_mode) == (target, mode));
    template.map(|template| template.name).ok_or_else(|| {
        let message = format!("No built-in template has {target} in the mode {mode}. Use create_handoff_from_template with a project's template, or create_handoff.");
        Error::invalid(message).coded("quick_handoff_no_template")
    })
}
