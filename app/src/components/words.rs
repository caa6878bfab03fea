//! What the board calls things.

use shared::{
    Actor, Capability, Change, Field, FieldChange, HoldupKind, Link, Outcome, Reason, Role, Size, Stage,
    Status, StepStatus, UnlogReason,
};

use super::tag::Tone;

pub fn stage(stage: Stage) -> &'static str {
    match stage {
        Stage::Plan => "Plan",
        Stage::Dev => "Dev",
        Stage::Review => "Review",
        Stage::Test => "Test",
        Stage::Live => "Live",
        Stage::Done => "Done",
    }
}

pub fn stage_choices() -> Vec<(String, String)> {
    Stage::ALL.iter().map(|&it| (it.to_string(), stage(it).into())).collect()
}

pub fn size_choices(none: &str) -> Vec<(String, String)> {
    none_or(none, Size::ALL.iter().map(|size| (size.to_string(), format!("Size {size}"))))
}

/// For a menu whose first choice, labelled `none`, has the empty value.
pub fn none_or(none: &str, choices: impl IntoIterator<Item = (String, String)>) -> Vec<(String, String)> {
    [(String::new(), none.into())].into_iter().chain(choices).collect()
}

/// For a menu whose values are their own labels.
pub fn choices(values: &[impl ToString]) -> Vec<(String, String)> {
    values.iter().map(|value| (value.to_string(), value.to_string())).collect()
}

pub fn capability(capability: Capability) -> &'static str {
    match capability {
        Capability::SignIn => "Sign in",
        Capability::Ssh => "ssh",
        Capability::Kubectl => "kubectl",
        Capability::Db => "Database",
        Capability::Deploy => "Deploy",
    }
}

pub fn outcome(outcome: Outcome) -> (Tone, &'static str) {
    match outcome {
        Outcome::Pass => (Tone::Ok, "Passed"),
        Outcome::Log => (Tone::Wait, "Logged only"),
        Outcome::Warn => (Tone::Wait, "Warned"),
        Outcome::Ask => (Tone::Wait, "Asked"),
        Outcome::Deny => (Tone::Bad, "Denied"),
    }
}

pub fn count(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Such as `1. Table · 2. Page`.
pub fn numbered(titles: &[String]) -> String {
    (1..).zip(titles).map(|(number, title)| format!("{number}. {title}")).collect::<Vec<_>>().join(" · ")
}

pub fn replies(unread: i64) -> Option<String> {
    (unread > 0).then(|| count(unread as usize, "reply", "replies"))
}

pub fn step_status(status: StepStatus) -> &'static str {
    match status {
        StepStatus::Pending => "Pending",
        StepStatus::InProgress => "In progress",
        StepStatus::Done => "Done",
        StepStatus::Blocked => "Blocked",
    }
}

pub fn reason(reason: Reason) -> &'static str {
    match reason {
        Reason::Question => "Question",
        Reason::Plan => "Plan",
        Reason::Review => "Review",
        Reason::Reply => "Reply",
        Reason::Waiting => "Waiting on you",
        Reason::Warning => "Rule warning",
        Reason::NotLogged => "Not logged",
    }
}

pub fn holdup(kind: HoldupKind) -> &'static str {
    match kind {
        HoldupKind::Permission => "Permission",
        HoldupKind::Guard => "Stopped by the guard",
        HoldupKind::Question => "Question",
        HoldupKind::Plan => "Plan",
        HoldupKind::Failed => "API error",
        HoldupKind::Finished => "Turn finished",
    }
}

/// An agent cannot pass for the owner by its choice of name.
pub fn actor(actor: &Actor) -> String {
    match (actor.role, actor.name.as_deref()) {
        (Role::Owner, name) => name.unwrap_or("You").into(),
        (Role::Agent, None) => "An agent".into(),
        (Role::Agent, Some(name)) => format!("{name} (agent)"),
    }
}

/// What the actor did, as the rest of a sentence.
pub fn change(change: &Change) -> String {
    match change {
        Change::ProjectCreated { name } => format!("created the project “{name}”"),
        Change::ProjectUpdated { fields } => {
            format!("changed the project's {}", fields.join(", ").replace('_', " "))
        }
        Change::ProjectArchived {} => "archived the project".into(),
        Change::ProjectRestored {} => "restored the project".into(),
        Change::TaskReordered {} => "changed its place in the column".into(),
        Change::TaskArchived {} => "archived it".into(),
        Change::TaskRestored {} => "restored it".into(),
        Change::TaskCreated { title, stage: to } => format!("created “{title}” in {}", stage(*to)),
        Change::TaskUpdated { fields } => fields.iter().map(field_change).collect::<Vec<_>>().join(", "),
        Change::StageChanged { from, to, note, .. } => {
            let note = note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
            format!("moved it from {} to {}{note}", stage(*from), stage(*to))
        }
        Change::SessionBound { name, .. } => format!("bound the session “{name}”"),
        Change::SessionUnbound { name, .. } => format!("unbound the session “{name}”"),
        Change::TrackerUnlogged { reason } => {
            let work = match reason {
                UnlogReason::Report => "a report",
                UnlogReason::Progress => "new progress",
                UnlogReason::Reopened => "a move back",
            };
            format!("left the work log behind with {work}")
        }
        Change::SessionSeen { name, .. } => format!("introduced the session “{name}”"),
        Change::SessionRenamed { name, .. } => format!("renamed a session to “{name}”"),
        Change::AliasAdded { name, alias, .. } => format!("made “{alias}” an alias of “{name}”"),
        Change::SessionLinked { name, link, .. } => match link {
            Link::Exact => format!("linked its hooks to “{name}”"),
            Link::Guessed => format!("was taken to be “{name}”, by its folder"),
            Link::Unlinked => format!("started as “{name}”, and may be one of the desktop sessions"),
        },
        Change::StatusChanged { status, activity, .. } => match status {
            Status::Ended => activity.clone(),
            status => format!("is {status}: {activity}"),
        },
        Change::BranchChanged { branch: Some(branch), .. } => format!("switched to the branch {branch}"),
        Change::BranchChanged { branch: None, .. } => "left its branch".into(),
        Change::CommentAdded { summary, .. } => format!("wrote: {summary}"),
        Change::CommentDelivered { comment, .. } => format!("was handed comment #{comment}"),
        Change::CommentRead { comment, .. } => format!("read comment #{comment}"),
        Change::TodoUpdated { now_doing: Some(item), .. } => format!("is now doing: {item}"),
        Change::TodoUpdated { now_doing: None, .. } => "changed its todo list".into(),
        Change::PlanSet { steps: 0, .. } => "removed the plan".into(),
        Change::PlanSet { steps, .. } => format!("wrote a plan of {}", count(*steps, "step", "steps")),
        Change::PlanStepUpdated { step, title, status, deviation } => {
            let deviation =
                deviation.as_ref().map(|why| format!(", with a deviation: {why}")).unwrap_or_default();
            format!("marked plan step {step} “{title}” as {}{deviation}", step_status(*status).to_lowercase())
        }
        Change::PlanAccepted { .. } => "accepted the plan".into(),
        Change::PlanChangesRequested { .. } => "asked for changes to the plan".into(),
        Change::ReviewStepAdded { step, title } => format!("added review step {step} “{title}”"),
        Change::ReviewStepUpdated { step, title } => format!("opened review step {step} “{title}” anew"),
        Change::ReviewStepRemoved { step, title } => format!("removed review step {step} “{title}”"),
        Change::ReviewStepAccepted { step, title } => format!("accepted review step {step} “{title}”"),
        Change::ReviewStepRejected { step, title } => format!("rejected review step {step} “{title}”"),
        Change::AttachmentAdded { attachment, .. } => format!("attached screenshot #{attachment}"),
        Change::AttachmentUpdated { attachment } => format!("changed screenshot #{attachment}"),
        Change::AttachmentRemoved { attachment } => format!("removed screenshot #{attachment}"),
        Change::InboxMuted { reason: it, until } => {
            format!(
                "{} “{}” in the Inbox",
                if until.is_some() { "snoozed" } else { "dismissed" },
                reason(*it)
            )
        }
        Change::InboxRestored { reason: it } => format!("brought “{}” back to the Inbox", reason(*it)),
        Change::ReportAdded { status: Some(status), summary, .. } => format!("reported {status} · {summary}"),
        Change::ReportAdded { status: None, summary, .. } => format!("reported: {summary}"),
        Change::EnvironmentCreated { environment, kind } => format!("added the {kind} stand “{environment}”"),
        Change::EnvironmentUpdated { environment, fields } => {
            format!("changed {} of the stand “{environment}”", fields.join(", ").replace('_', " "))
        }
        Change::EnvironmentDeleted { environment } => format!("deleted the stand “{environment}”"),
        Change::AccessAdded { environment, kind } => format!("added {kind} access to “{environment}”"),
        Change::AccessUpdated { environment, kind } => format!("changed {kind} access to “{environment}”"),
        Change::AccessRemoved { environment, kind } => format!("removed {kind} access to “{environment}”"),
        Change::EnvironmentProposed { target, .. } => format!("proposed a change to the stand {target}"),
        Change::PolicyProposed { target, .. } => format!("proposed a change to the policy ({target})"),
        Change::EnvironmentProposalAccepted { proposal, target }
        | Change::PolicyProposalAccepted { proposal, target } => {
            format!("accepted proposal #{proposal} for {target}")
        }
        Change::EnvironmentProposalRejected { proposal, target }
        | Change::PolicyProposalRejected { proposal, target } => {
            format!("rejected proposal #{proposal} for {target}")
        }
        Change::PolicyUpdated { scope } => format!("changed the policy ({scope})"),
        Change::HandoffCreated { title, target, .. } => {
            format!("handed “{title}” to {}", target.client().label())
        }
        Change::HandoffUpdated { title, event, .. } => {
            format!("updated the handoff “{title}”: {}", event.replace('_', " "))
        }
        Change::LiveAction(action) => format!("called {} on “{}”", action.tool, action.environment),
        Change::DocumentUpdated { doc, version, reason, .. } => {
            format!("wrote version {version} of “{doc}”: {reason}")
        }
        Change::MemoryAdded { title, .. } => format!("added the note “{title}”"),
        Change::MemoryUpdated { title, .. } => format!("changed the note “{title}”"),
        Change::BlockUpdated { label, .. } => format!("wrote the block “{label}”"),
        Change::BlockDeleted { label } => format!("deleted the block “{label}”"),
        Change::RulesUpdated { .. } => "changed the rules".into(),
        Change::BlockerChanged { blocker, done } => {
            format!("{} {blocker}, which this waits for", if *done { "finished" } else { "reopened" })
        }
        Change::QuestionAsked { summary } => format!("asked: {summary}"),
        Change::DecisionAdded { summary, .. } => format!("recorded a decision: {summary}"),
    }
}

fn field_change(FieldChange { field, to }: &FieldChange) -> String {
    let name = field.spec().label.to_lowercase();
    match (field, to.as_deref()) {
        (_, None) => format!("cleared {name}"),
        (Field::Description | Field::Progress, _) => format!("rewrote the {name}"),
        (Field::TrackerLogged, Some("true")) => "marked the work as logged".into(),
        (Field::TrackerLogged, _) => "marked the work as not logged".into(),
        (_, Some(to)) => format!("set {name} to “{to}”"),
    }
}
