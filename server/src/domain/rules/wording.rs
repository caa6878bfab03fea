//! The rules in words.

use std::fmt;

use itertools::Itertools;
use shared::{RulesMode, Slug};

use super::{
    Rules, Source,
    document::{ReportFormat, Requirement},
};

/// Completes "moving to test needs …".
impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ReportSinceStageChange => f.write_str("a report since the last stage change"),
            Self::FieldPresent { field } => write!(f, "{field} to be filled in"),
            Self::PlanAccepted { unless_size } if unless_size.is_empty() => f.write_str("an accepted plan"),
            Self::PlanAccepted { unless_size } => {
                write!(f, "an accepted plan (unless the task's size is {})", unless_size.iter().join(" or "))
            }
        }
    }
}

impl Requirement {
    fn in_brief(&self) -> &'static str {
        match self {
            Self::ReportSinceStageChange => "report",
            Self::FieldPresent { field } => field.as_str(),
            Self::PlanAccepted { .. } => "accepted plan",
        }
    }
}

impl fmt::Display for ReportFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Start a report with the line `{}` (states: {}; sizes: {}).",
            self.first_line,
            self.states.iter().unique().join(", "),
            self.sizes.iter().unique().join(", "),
        )
    }
}

impl Rules {
    /// The first line of a project's snapshot.
    pub fn in_brief(&self, project: &Slug) -> String {
        let stages = &self.document.stage_requirements;
        let mut needs = stages.iter().map(|(stage, needs)| {
            format!("{} before {stage}", needs.iter().map(Requirement::in_brief).join(" and "))
        });
        let needs = if stages.is_empty() { "no stage requirements".into() } else { needs.join(", ") };
        format!("Rules {}: {needs} (read relaybay://rules/{project}){}", self.hash, self.ignored())
    }

    fn ignored(&self) -> String {
        match &self.source {
            Source::IgnoredOverride { why, .. } => format!("; project override ignored: {why}"),
            Source::Global | Source::Override(_) => String::new(),
        }
    }

    pub(super) fn markdown(&self, project: Option<&Slug>) -> String {
        let Self { document, mode, hash, source } = self;
        let scope = match (project, source) {
            (None, _) => "global".into(),
            (Some(project), Source::Override(_)) => {
                format!("project {project} (the global rules with its override)")
            }
            (Some(project), _) => format!("project {project} (the global rules){}", self.ignored()),
        };
        let effect = match mode {
            RulesMode::Warn => "a move with an unmet requirement goes through with a warning",
            RulesMode::Strict => "a move with an unmet requirement is refused",
        };
        let mut stages = document
            .stage_requirements
            .iter()
            .map(|(stage, needs)| format!("- {stage}: {}", needs.iter().join("; ")));
        let sections = [
            ("Report format", document.report_format.to_string()),
            ("Stage requirements", stages.join("\n")),
            ("Description template", document.description_template.clone().unwrap_or_default()),
            ("Guidance", document.guidance.clone()),
        ];
        let mut sections = sections
            .iter()
            .map(|(title, body)| format!("## {title}\n\n{}", if body.is_empty() { "None." } else { body }));
        format!("# Rules {hash}\n\n- Scope: {scope}\n- Mode: {mode} ({effect})\n\n{}", sections.join("\n\n"))
    }
}
