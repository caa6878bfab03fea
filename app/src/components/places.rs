//! Where one can go.

use shared::{Hit, ItemKind, Slug};

/// Each with the key that leads there after G, and its URL.
pub const PAGES: [(&str, &str, &str); 7] = [
    ("Inbox", "i", "/inbox"),
    ("All tasks", "b", "/board"),
    ("Agents", "a", "/agents"),
    ("Handoffs", "h", "/handoffs"),
    ("Activity", "y", "/activity"),
    ("Projects", "p", "/projects"),
    ("Settings", "s", "/settings"),
];

/// A project's pages besides its board, each with the end of its URL.
pub const OF_A_PROJECT: [(&str, &str); 4] = [
    ("Docs & rules", "docs"),
    ("Stands & access", "environments"),
    ("Insights", "insights"),
    ("Archive", "archive"),
];

/// A note of no project is among the notes of each, and opens in those of `host`.
pub fn of_hit(Hit { kind, id, task, project, .. }: &Hit, host: &Slug) -> String {
    let docs = format!("/p/{}/docs", project.as_ref().unwrap_or(host));
    match (kind, task) {
        (ItemKind::Document, _) => format!("{docs}?doc={id}"),
        (ItemKind::Note, _) => format!("{docs}?tab=notes&note={id}"),
        (ItemKind::Handoff, _) => format!("/handoffs?handoff={id}"),
        (ItemKind::Report, Some(task)) => format!("/t/{task}?tab=reports"),
        (ItemKind::Decision, Some(task)) => format!("/t/{task}?tab=decisions"),
        (_, Some(task)) => format!("/t/{task}"),
        (_, None) => format!("{docs}?tab=decisions"),
    }
}
