//! Creating a task.

use shared::{Card, Change, ItemKind, Stage, TaskFields, TaskId, TaskKey, Written, first_position};
use sqlx::types::Json;

use super::{card, dependencies, fields, tracker};
use crate::{
    domain::{App, Caller, Write, insights, projects, search, sessions, text::Door},
    error::{Error, Result},
};

/// The task is bound to the caller only if that named its session. Creating is not a move, so the
/// rules ask nothing of the first stage.
pub async fn create(app: &App, caller: Caller, project: String, fields: TaskFields) -> Result<Written<Card>> {
    let fields = fields::check(&Door::of_project(app, &project).await?, fields)?;
    if fields.title.is_none() {
        return Err(Error::invalid("A new task needs a `title`."));
    }
    let bind = caller.identity.names_a_session();

    app.write(caller, async move |w| {
        let mut project = projects::find(&mut w.tx.db, &project).await?;
        projects::set_archived(w, &mut project, false).await?;
        let mut card = Card {
            project_id: project.id,
            project: project.slug,
            session: w.session.clone().filter(|_| bind),
            version: 1,
            created_at: w.tx.now.clone(),
            updated_at: w.tx.now.clone(),
            moved_at: w.tx.now.clone(),
            ..Card::default()
        };
        card.assign(&fields);
        card.closed_at = (card.stage == Stage::Done).then(|| w.tx.now.clone());
        card.attention.since =
            (card.waiting_on.is_some() || card.closed_at.is_some()).then(|| w.tx.now.clone());
        card::mark(&mut card, &w.app.settings);
        insights::follow_wait(w, &mut card).await?;

        insert(w, &mut card).await?;
        if let Some(Some(keys)) = &fields.blocked_by {
            dependencies::set(w, &mut card, keys).await?;
            card::store(w, &mut card).await?;
        }
        fields::save_texts(w, card.id, &fields).await?;
        search::refresh(&mut w.tx.db, ItemKind::Task, card.id.0).await?;
        tracker::record(w, &Card::default(), &card).await?;
        w.log(&card, Change::TaskCreated { title: card.title.clone(), stage: card.stage }).await?;
        sessions::open_binding(w, &card).await?;
        Ok(card)
    })
    .await
}

/// Gives `card` its key and id.
async fn insert(w: &mut Write<'_>, card: &mut Card) -> Result<()> {
    let next = sqlx::query!(
        r#"UPDATE project SET last_number = last_number + 1 WHERE id = ?
           RETURNING last_number, (SELECT coalesce(max(id), 0) + 1 FROM task) AS "id!: TaskId""#,
        card.project_id
    )
    .fetch_one(&mut w.tx.db)
    .await?;
    card.key = TaskKey(format!("{}-{}", card.project, next.last_number));
    (card.id, card.position) = (next.id, first_position(next.id));
    sqlx::query!(
        "INSERT INTO task (id, position, key, project_id, title, stage, stage_note, size, priority, waiting_on,
             next_step, branch, doc_path, tracker_name, tracker_ref, tracker_url, tracker_logged, session_id,
             version, created_at, updated_at, moved_at, closed_at, attention)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        card.id,
        card.position,
        card.key,
        card.project_id,
        card.title,
        card.stage,
        card.stage_note,
        card.size,
        card.priority,
        card.waiting_on,
        card.next_step,
        card.branch,
        card.doc_path,
        card.tracker_name,
        card.tracker_ref,
        card.tracker_url,
        card.tracker_logged,
        card.session.as_ref().map(|session| session.id),
        card.version,
        card.created_at,
        card.updated_at,
        card.moved_at,
        card.closed_at,
        Json(&card.attention),
    )
    .execute(&mut w.tx.db)
    .await?;
    Ok(())
}
