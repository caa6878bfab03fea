//! The rules document, the partial layers that it is merged from, and its hash.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use shared::{Field, ReportState, RulesMode, Size, Stage, limits};

const GUIDANCE: &str = "Keep the board true, because the owner reads it instead of your terminal. \
    Report when a piece of work ends or you are blocked, and say what you checked. With every report \
    and move, bring progress, next_step and waiting_on up to date. If you need a decision, name who \
    makes it in waiting_on, and record the answer with decision_add.";

#[derive(Debug, Clone, Serialize)]
pub struct Document {
    pub report_format: ReportFormat,
    pub stage_requirements: BTreeMap<Stage, Vec<Requirement>>,
    pub description_template: Option<String>,
    pub guidance: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct ReportFormat {
    pub first_line: String,
    pub states: Vec<ReportState>,
    pub sizes: Vec<Size>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "WrittenRequirement")]
#[schemars(with = "WrittenRequirement")]
pub enum Requirement {
    ReportSinceStageChange,
    FieldPresent { field: Field },
    PlanAccepted { unless_size: Vec<Size> },
}

/// One flat object, so that a mistake in it can be named by its key.
#[derive(Deserialize, JsonSchema)]
struct WrittenRequirement {
    kind: RequirementKind,
    field: Option<Field>,
    unless_size: Option<Vec<Size>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum RequirementKind {
    ReportSinceStageChange,
    FieldPresent,
    PlanAccepted,
}

impl TryFrom<WrittenRequirement> for Requirement {
    type Error = &'static str;

    fn try_from(written: WrittenRequirement) -> Result<Self, Self::Error> {
        use RequirementKind as Kind;
        match (written.kind, written.field, written.unless_size) {
            (Kind::ReportSinceStageChange, None, None) => Ok(Self::ReportSinceStageChange),
            (Kind::FieldPresent, Some(field), None) => Ok(Self::FieldPresent { field }),
            (Kind::PlanAccepted, None, sizes) => {
                Ok(Self::PlanAccepted { unless_size: sizes.unwrap_or_default() })
            }
            _ => Err(
                "In `stage_requirements`, the kind field_present needs `field` and no other kind takes it, \
                      and only plan_accepted takes `unless_size`.",
            ),
        }
    }
}

/// `[rules]` in `config.toml`, or a project's override.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RulesLayer {
    report_format: ReportFormatLayer,
    stage_requirements: BTreeMap<Stage, Vec<Requirement>>,
    #[schemars(length(max = limits::PROSE))]
    description_template: Option<String>,
    #[schemars(length(max = limits::PROSE))]
    guidance: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
struct ReportFormatLayer {
    #[schemars(length(max = limits::TITLE))]
    first_line: Option<String>,
    states: Option<Vec<ReportState>>,
    sizes: Option<Vec<Size>>,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            report_format: ReportFormat {
                first_line: "state · size · gist".into(),
                states: ReportState::ALL.into(),
                sizes: Size::ALL.into(),
            },
            stage_requirements: BTreeMap::from([
                (Stage::Dev, vec![Requirement::PlanAccepted { unless_size: vec![Size::S] }]),
                (Stage::Test, vec![Requirement::ReportSinceStageChange]),
                (Stage::Done, vec![Requirement::FieldPresent { field: Field::Progress }]),
            ]),
            description_template: None,
            guidance: GUIDANCE.into(),
        }
    }
}

impl Document {
    /// The layer's guidance takes the place of the built-in text.
    pub fn with_config(mut self, mut layer: RulesLayer) -> Self {
        if let Some(guidance) = layer.guidance.take() {
            self.guidance = tidy(&guidance);
        }
        self.with_override(layer)
    }

    /// The layer's guidance is added after what is there.
    pub fn with_override(mut self, layer: RulesLayer) -> Self {
        let (old, new) = (self.report_format, layer.report_format);
        self.report_format = ReportFormat {
            first_line: new.first_line.map_or(old.first_line, |line| tidy(&line)),
            states: new.states.unwrap_or(old.states),
            sizes: new.sizes.unwrap_or(old.sizes),
        };
        self.stage_requirements.extend(layer.stage_requirements);
        self.stage_requirements.retain(|_, requirements| !requirements.is_empty());
        if let Some(template) = layer.description_template {
            self.description_template = Some(tidy(&template)).filter(|template| !template.is_empty());
        }
        if let Some(guidance) = layer.guidance {
            self.guidance = tidy(&format!("{}\n\n{}", self.guidance, guidance.trim()));
        }
        self
    }

    /// The first 8 hex digits of the SHA-256 of the document and its mode, as JSON with sorted keys.
    pub fn hash(&self, mode: RulesMode) -> String {
        let mut json = serde_json::json!(self);
        json["rules_mode"] = mode.as_str().into();
        json.sort_all_objects();
        hex::encode(&Sha256::digest(json.to_string())[..4])
    }
}

fn tidy(text: &str) -> String {
    text.trim().replace("\r\n", "\n")
}
