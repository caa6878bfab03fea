//! Checking values for a task's fields, and storing the two long ones.

use shared::{Field, FieldKind, TaskFields, TaskId};
use sqlx::types::Json;

use crate::{
    domain::{Write, text::Door},
    error::Result,
};

/// `fields` with their text tidied, if each is what its field takes.
pub fn check(door: &Door, mut fields: TaskFields) -> Result<TaskFields> {
    for &field in Field::ALL {
        let rule = match field.spec().kind {
            FieldKind::Line(max) => door.line(field.as_str(), max),
            FieldKind::Text(max) | FieldKind::Markdown(max) => door.block(field.as_str(), max),
            FieldKind::Url(max) => door.url(field.as_str(), max),
            FieldKind::Stage | FieldKind::Size | FieldKind::Integer | FieldKind::Flag | FieldKind::Tasks => {
                continue;
            }
        };
        match fields.text_mut(field) {
            Some(edit) => *edit = rule.edit(edit.take())?,
            None => fields.title = fields.title.map(|title| rule.required(&title)).transpose()?,
        }
    }
    Ok(fields)
}

/// Stores the description and progress in `fields`. Returns those that differ from what was there.
pub(super) async fn save_texts<'a>(
    w: &mut Write<'_>,
    task: TaskId,
    fields: &'a TaskFields,
) -> Result<Vec<(Field, Option<&'a str>)>> {
    let mut changed = Vec::new();
    for (field, edit) in [(Field::Description, &fields.description), (Field::Progress, &fields.progress)] {
        let query = match edit {
            None => continue,
            Some(None) => sqlx::query!("DELETE FROM task_text WHERE task_id = ? AND field = ?", task, field),
            Some(Some(body)) => sqlx::query!(
                "INSERT INTO task_text (task_id, field, author, body) VALUES (?, ?, ?, ?)
                 ON CONFLICT DO UPDATE SET author = excluded.author, body = excluded.body
                 WHERE body != excluded.body",
                task,
                field,
                Json(&w.actor),
                body,
            ),
        };
        if query.execute(&mut w.tx.db).await?.rows_affected() > 0 {
            changed.push((field, edit.as_ref().and_then(Option::as_deref)));
        }
    }
    Ok(changed)
}
