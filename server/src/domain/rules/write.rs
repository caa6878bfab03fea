//! Writing a project's override.

use shared::{Change, Current, RulesEdit, RulesView, Written, limits};

use super::{of_project, parse_override};
use crate::{
    domain::{App, Caller, projects, text::Door},
    error::{Error, Result},
};

pub async fn set_override(
    app: &App,
    caller: Caller,
    project: String,
    edit: RulesEdit,
) -> Result<Written<RulesView>> {
    caller.must_be_owner("change the rules")?;
    let text = Door::of_project(app, &project)
        .await?
        .thorough()
        .block("text", limits::REPORT)
        .optional(Some(edit.text))?;
    text.as_deref().map(parse_override).transpose()?;
    app.write(caller, async move |w| {
        let db = &mut w.tx.db;
        let project = projects::find(db, &project).await?;
        let before = of_project(db, w.app, project.id).await?.view(Some(&project.slug));
        let stored = before.project_override.clone().unwrap_or_default();
        if edit.base.is_some_and(|base| base != stored) {
            let message = "The override has changed meanwhile. Nothing was saved. Merge your change into the current text.";
            return Err(Error::conflict(message).meeting(Current { version: 0, text: stored }));
        }
        let write = match &text {
            same if *same == before.project_override => return Ok(before),
            Some(text) => sqlx::query!("REPLACE INTO project_rules VALUES (?, ?, ?)", project.id, text, w.tx.now),
            None => sqlx::query!("DELETE FROM project_rules WHERE project_id = ?", project.id),
        };
        write.execute(&mut *db).await?;
        let after = of_project(db, w.app, project.id).await?.view(Some(&project.slug));
        w.log(&project, Change::RulesUpdated { hash: after.hash.clone() }).await?;
        Ok(after)
    })
    .await
}
