//! Archiving and restoring tasks and projects, with a way back.

use serde::de::IgnoredAny;

use super::{toasts::Toasts, turn::in_turn};
use crate::api;

/// `paths` are theirs in the API, and `name` says what they are.
pub fn set_archived(toasts: Toasts, paths: Vec<String>, name: String, archived: bool) {
    in_turn(send(toasts, paths.clone(), archived));
    let undo = move || in_turn(send(toasts, paths.clone(), !archived));
    toasts.offer_undo(format!("{} {name}.", if archived { "Archived" } else { "Restored" }), undo);
}

async fn send(toasts: Toasts, paths: Vec<String>, archived: bool) {
    for path in paths.iter().map(|path| format!("{path}/archived")) {
        let answer =
            if archived { api::put::<IgnoredAny>(&path, &()).await } else { api::delete(&path).await };
        if let Err(problem) = answer {
            toasts.withdraw_undo();
            return toasts.fail(problem.message);
        }
    }
}
