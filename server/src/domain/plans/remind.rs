//! Reminding an agent of the step that it is on.

use shared::{TaskKey, excerpt, limits, now_doing};

use crate::{domain::App, error::Result};

/// How many of a session's tasks one reminder covers.
const TASKS: u32 = 3;

#[derive(Clone, PartialEq)]
pub struct Reminder {
    pub task: TaskKey,
    pub accepted: bool,
    pub step: usize,
    pub steps: usize,
    pub title: String,
    pub details: Option<String>,
    pub now_doing: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Start,
    /// Calls for a reminder only if that would say something new.
    TodoChange,
    /// Calls for one every `plan_reminder_every` times.
    ToolCall,
}

/// Nothing, unless the occasion calls for it and one of the session's plans is unfinished.
pub async fn remind(app: &App, hook_id: &str, occasion: Occasion) -> Result<Vec<Reminder>> {
    let every = app.settings.plan_reminder_every;
    let is_due = app.presence.edit(hook_id, |entry| {
        entry.unreminded_calls = entry.unreminded_calls.saturating_add(1);
        occasion == Occasion::Start || every > 0 && entry.unreminded_calls >= every
    });
    if !is_due && occasion != Occasion::TodoChange {
        return Ok(Vec::new());
    }

    let plans = sqlx::query!(
        "SELECT key, body, todo FROM terminal
         JOIN task ON task.session_id = terminal.session_id
         JOIN plan ON task_id = task.id
         WHERE terminal.session_id = (SELECT session_id FROM hook_link WHERE hook_id = ?) AND link != 'guessed'
           AND stage != 'done' AND task.plan ->> 'current' IS NOT NULL
         ORDER BY updated_at DESC LIMIT ?",
        hook_id,
        TASKS,
    );
    let reminders = plans.fetch_all(app.store.pool()).await?.into_iter().filter_map(|row| {
        let (step, current) = row.body.current()?;
        Some(Reminder {
            task: row.key,
            accepted: row.body.accepted.is_some(),
            step,
            steps: row.body.steps.len(),
            title: current.title.clone(),
            details: current.details.as_ref().map(|details| excerpt(&details.text, limits::REMARK)),
            now_doing: now_doing(&row.todo).map(Into::into),
        })
    });
    let reminders: Vec<_> = reminders.collect();
    Ok(app.presence.edit(hook_id, |entry| {
        if !is_due && entry.reminded_of == reminders {
            return Vec::new();
        }
        (entry.unreminded_calls, entry.reminded_of) = (0, reminders.clone());
        reminders
    }))
}
