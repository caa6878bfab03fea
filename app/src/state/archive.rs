//! Archiving and restoring tasks and projects, with a way back.

use leptos::task::spawn_local;
use serde::de::IgnoredAny;

use super::toasts::Toasts;
use crate::api;

/// `paths` are theirs in the API, and `name` says what they are.
pub fn set_archived(toasts: Toasts, paths: Vec<String>, name: String, archived: bool) {
    spawn_local(async move {
        let changed = send(toasts, paths, archived).await;
        if !changed.is_empty() {
            let undo = move || {
                let paths = changed.clone();
                spawn_local(async move { _ = send(toasts, paths, !archived).await });
            };
            toasts.offer_undo(format!("{} {name}.", if archived { "Archived" } else { "Restored" }), undo);
        }
    });
}

/// Stops at the first refusal, and returns those that changed.
async fn send(toasts: Toasts, mut paths: Vec<String>, archived: bool) -> Vec<String> {
    for (at, path) in paths.iter().enumerate() {
        let path = format!("{path}/archived");
        let answer =
            if archived { api::put::<IgnoredAny>(&path, &()).await } else { api::delete(&path).await };
        if let Err(problem) = answer {
            toasts.fail(problem.message);
            paths.truncate(at);
            break;
        }
    }
    paths
}
