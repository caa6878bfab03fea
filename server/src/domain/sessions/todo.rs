//! The todo list that an agent keeps for itself. It is shown beside a plan, and never merged into it.

use shared::{Card, Change, SessionId, StepStatus, TodoItem, limits, now_doing};
use sqlx::{SqliteConnection, types::Json};

use super::names;
use crate::{domain::Write, error::Result};

pub enum TodoEdit {
    Replace(Vec<TodoItem>),
    Add(TodoItem),
    Update { id: String, text: Option<String>, status: Option<StepStatus> },
    Remove { id: String },
}

/// That of the task's session.
pub async fn todo_of(db: &mut SqliteConnection, card: &Card) -> Result<Vec<TodoItem>> {
    match &card.session {
        Some(session) => load(db, session.id).await,
        None => Ok(Vec::new()),
    }
}

async fn load(db: &mut SqliteConnection, session: SessionId) -> Result<Vec<TodoItem>> {
    let todo = sqlx::query_scalar!("SELECT todo FROM terminal WHERE session_id = ?", session)
        .fetch_optional(db)
        .await?;
    Ok(todo.map(|todo| todo.0).unwrap_or_default())
}

pub(super) async fn apply(w: &mut Write<'_>, session: SessionId, edit: &TodoEdit) -> Result<()> {
    let before = load(&mut w.tx.db, session).await?;
    let mut todo = before.clone();
    match edit {
        TodoEdit::Replace(items) => todo.clone_from(items),
        TodoEdit::Add(item) => {
            todo.retain(|other| other.id.is_none() || other.id != item.id);
            todo.push(item.clone());
        }
        TodoEdit::Remove { id } => todo.retain(|item| item.id.as_ref() != Some(id)),
        TodoEdit::Update { id, text, status } => {
            for item in todo.iter_mut().filter(|item| item.id.as_ref() == Some(id)) {
                item.status = status.unwrap_or(item.status);
                item.text = text.as_ref().unwrap_or(&item.text).clone();
            }
        }
    }
    // A list that is too long loses its oldest finished items first.
    let excess = todo.len().saturating_sub(limits::TODO_ITEMS);
    todo.extract_if(.., |item| item.status == StepStatus::Done).take(excess).for_each(drop);
    todo.truncate(limits::TODO_ITEMS);
    if todo == before {
        return Ok(());
    }
    sqlx::query!("UPDATE terminal SET todo = ? WHERE session_id = ?", Json(&todo), session)
        .execute(&mut w.tx.db)
        .await?;
    names::log_on_its_tasks(
        w,
        session,
        Change::TodoUpdated { session, now_doing: now_doing(&todo).map(Into::into) },
    )
    .await
}
