//! Checking a move against the rules.

use itertools::Itertools;
use shared::{Card, Field, ProblemKind, RulesMode};
use sqlx::SqliteConnection;

use super::{document::Requirement, of_project};
use crate::{
    domain::Write,
    error::{Error, Result},
};

/// Takes the card as it will be, before its move is logged. Returns a warning for each requirement
/// of the new stage that is unmet; in strict mode, any one refuses the move.
pub async fn check_move(w: &mut Write<'_>, card: &Card) -> Result<Vec<String>> {
    let (db, stage) = (&mut w.tx.db, card.stage);
    let rules = of_project(db, w.app, card.project_id).await?;
    let mut unmet = Vec::new();
    for requirement in rules.document.stage_requirements.get(&stage).into_iter().flatten() {
        if !is_met(db, requirement, card).await? {
            unmet.push(requirement);
        }
    }
    if rules.mode == RulesMode::Strict && !unmet.is_empty() {
        let message =
            format!("Rules: moving to {stage} requires {}. Nothing changed.", unmet.iter().join(" and "));
        return Err(Error::new(ProblemKind::Rules, message));
    }
    Ok(unmet.iter().map(|need| format!("Warning (rules): moving to {stage} usually needs {need}.")).collect())
}

async fn is_met(db: &mut SqliteConnection, requirement: &Requirement, card: &Card) -> Result<bool> {
    Ok(match requirement {
        Requirement::ReportSinceStageChange => {
            let latest = sqlx::query_scalar!(
                r#"SELECT type AS "type!" FROM event
                   WHERE task_id = ? AND type IN ('report.added', 'task.stage_changed')
                   ORDER BY id DESC LIMIT 1"#,
                card.id
            );
            latest.fetch_optional(db).await?.is_some_and(|kind| kind == "report.added")
        }
        Requirement::FieldPresent { field: field @ (Field::Description | Field::Progress) } => {
            let text = sqlx::query_scalar!(
                "SELECT task_id FROM task_text WHERE task_id = ? AND field = ?",
                card.id,
                field
            );
            text.fetch_optional(db).await?.is_some()
        }
        Requirement::FieldPresent { field: Field::TrackerLogged } => card.tracker_logged,
        Requirement::FieldPresent { field } => card.value(*field).is_some(),
        Requirement::PlanAccepted { unless_size } => {
            card.plan.as_ref().is_some_and(|plan| plan.accepted)
                || card.size.is_some_and(|size| unless_size.contains(&size))
        }
    })
}
