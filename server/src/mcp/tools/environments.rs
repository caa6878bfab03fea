//! Reading a project's environments, and proposing changes to them.

use serde_json::{Map, Value};
use shared::{
    Access, AccessKind, AccessValue, Capability, Grant, GuardMode, LevelChoice, Proposal, Proposed, Role,
    Slug, StandChange, StandKind, StandView,
};

use super::prelude::*;
use crate::domain::{App, proposals, stands};

/// Read a project's environments before you touch a server, cluster or database: how to reach each, and what you may do there.
#[derive(Deserialize, JsonSchema)]
pub struct EnvironmentsGet {
    project: String,
    /// The character to go on from, after a cut
    offset: Option<u32>,
}

impl Tool for EnvironmentsGet {
    const NAME: &str = "environments_get";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        environments_text(&call.app, &self.project, self.offset).await
    }
}

pub async fn environments_text(app: &App, project: &str, offset: Option<u32>) -> Result<String> {
    let all = stands::list(app, project, Role::Agent).await?;
    let body = if all.stands.is_empty() {
        "It has no environments, so it is unguarded: nothing keeps an agent off its servers. Name them with environment_propose.".into()
    } else {
        format!(
            "Levels: none = do not touch, read = only look, ask = ask the owner before each action, full = act as needed.\n\n{}",
            all.stands.iter().map(|view| stand(view, all.mode)).join("\n\n"),
        )
    };
    let text =
        format!("# Environments of {}\nPreset {} · guard mode {}\n{body}", all.project, all.preset, all.mode);
    Ok(answer::part(EnvironmentsGet::NAME, text, offset))
}

fn stand(view: &StandView, project_mode: GuardMode) -> String {
    let StandView { stand, changed, .. } = view;
    let grants = view.grants.iter().map(|(capability, it)| format!("{capability} {}", grant(it))).join(", ");
    let state =
        stand.login_state_path.as_ref().map(|path| format!(" · login state: {path}")).unwrap_or_default();
    let lines = [
        Some(format!("## {} ({})", stand.name, stand.kind)),
        stand.base_url.as_ref().map(|url| format!("- Base URL: {url}")),
        Some(format!("- Agents' level: {}", grant(&view.grant))),
        (!grants.is_empty()).then(|| format!("- Overrides: {grants}")),
        (view.mode != project_mode).then(|| format!("- Guard mode: {}", view.mode)),
        Some(format!("- Sign-in: {}{state}", if stand.sign_in_allowed { "allowed" } else { "not allowed" })),
    ];
    let access = stand.access.iter().map(|entry| format!("- Access by {}: {}", entry.kind, entry.summary()));
    let last = [
        stand.notes.as_ref().map(|notes| format!("- Notes:\n{}", answer::quote(notes))),
        Some(format!("- Last changed by {}, {}", changed.by, answer::time(&changed.at))),
    ];
    lines.into_iter().flatten().chain(access).chain(last.into_iter().flatten()).join("\n")
}

fn grant(Grant { level, layer }: &Grant) -> String {
    match layer.as_deref() {
        None => level.to_string(),
        Some("preset:default") => format!("{level} (default)"),
        Some(layer) => format!("{level} (policy: {layer})"),
    }
}

/// Propose a new environment, or a change to one. Nothing changes until the owner accepts. Give references such as $DB_PASSWORD, never secrets.
#[derive(Deserialize, JsonSchema)]
pub struct EnvironmentPropose {
    project: String,
    change: Change,
    reason: String,
    #[serde(flatten)]
    who: Who,
}

#[derive(Deserialize, JsonSchema)]
struct Change {
    /// Its name
    environment: String,
    /// A new one needs it
    kind: Option<StandKind>,
    base_url: Option<String>,
    notes: Option<String>,
    sign_in_allowed: Option<bool>,
    login_state_path: Option<String>,
    level: Option<LevelChoice>,
    overrides: Option<Overrides>,
    /// Entries to add
    #[serde(default)]
    access: Vec<Entry>,
}

#[derive(Default, Deserialize, JsonSchema)]
struct Overrides {
    sign_in: Option<LevelChoice>,
    ssh: Option<LevelChoice>,
    kubectl: Option<LevelChoice>,
    db: Option<LevelChoice>,
    deploy: Option<LevelChoice>,
}

#[derive(Deserialize, JsonSchema)]
struct Entry {
    kind: AccessKind,
    /// ssh: alias, host, port, user, key_path_ref; kubectl: context, namespace; db: type, host, port, port_forward, database, user, password_ref; gitops: repo, path, branch; logs, monitoring: url
    fields: Map<String, Value>,
}

impl From<Entry> for Access {
    fn from(Entry { kind, fields }: Entry) -> Self {
        let value = |value| match value {
            Value::String(text) => AccessValue::Text(text),
            Value::Null => AccessValue::Text(String::new()),
            // The use case refuses these, and their value goes no further.
            Value::Object(_) | Value::Array(_) => AccessValue::TestSecret { value: None, test: true },
            plain => AccessValue::Text(plain.to_string()),
        };
        Self { id: None, kind, fields: fields.into_iter().map(|(name, it)| (name, value(it))).collect() }
    }
}

impl Tool for EnvironmentPropose {
    const NAME: &str = "environment_propose";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let (given, text) = (self.change, |text| edit(text).map(Option::unwrap_or_default));
        let Overrides { sign_in, ssh, kubectl, db, deploy } = given.overrides.unwrap_or_default();
        let overrides = Capability::ALL.iter().zip([sign_in, ssh, kubectl, db, deploy]);
        let change = StandChange {
            kind: given.kind,
            base_url: text(given.base_url),
            notes: text(given.notes),
            sign_in_allowed: given.sign_in_allowed,
            login_state_path: text(given.login_state_path),
            level: given.level,
            overrides: overrides.filter_map(|(capability, level)| Some((*capability, level?))).collect(),
            access: given.access.into_iter().map(Into::into).collect(),
            ..StandChange::default()
        };
        let environment = answer::line(&given.environment);
        let proposed =
            Proposed::Environment { project: Slug(self.project), environment, change: change.into() };
        Ok(answer::written(
            proposals::add(&call.app, self.who.caller(&call)?, proposed, &self.reason).await?,
            proposal_text,
        ))
    }
}

pub fn proposal_text(proposal: Proposal) -> String {
    let shown = |value: &Option<String>| {
        value.as_deref().map_or("(none)".into(), |value| shared::excerpt(value, 200))
    };
    let differences = proposal
        .differences
        .iter()
        .map(|it| format!("\n- {}: {} → {}", it.field, shown(&it.before), shown(&it.after)));
    format!(
        "Proposal #{} for **{}** waits for the owner. Nothing has changed yet.{}{}",
        proposal.id,
        proposal.proposed.target(),
        differences.format(""),
        if proposal.widens.is_empty() {
            ""
        } else {
            "\nIt widens access on live, so the owner must confirm it twice."
        },
    )
}
