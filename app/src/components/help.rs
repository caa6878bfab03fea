//! The list of keys, and those that work on every page.

use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use super::{button::Button, commands::command, dialog::Dialog, keys::chord, places::PAGES};
use crate::state::theme::Theme;

const KEYS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Everywhere",
        &[
            ("Ctrl K", "Search, or run any action"),
            ("J K", "Next and previous; arrows too"),
            ("Enter", "Open"),
            ("Esc", "Cancel, or close"),
            ("Ctrl ↵", "Save, or send"),
            ("Z", "Undo"),
            ("?", "This list"),
        ],
    ),
    (
        "Board",
        &[
            ("H L", "Column to the left and right"),
            ("Shift ← →", "Move to the next stage"),
            ("Shift ↑ ↓", "Move up and down"),
            ("M", "Move to…"),
            ("X", "Select; Shift-click too"),
            ("E", "Archive"),
            ("C", "New task"),
            ("/", "Filter"),
        ],
    ),
    (
        "Inbox",
        &[
            ("A", "Accept, allow, or mark read"),
            ("R", "Answer, deny, or ask for changes"),
            ("1–9", "Pick an option"),
            ("S", "Snooze for an hour"),
            ("E", "Dismiss"),
        ],
    ),
    (
        "Task",
        &[
            ("[ ]", "Previous and next tab"),
            ("W", "Write to the agent"),
            ("A", "Accept the plan or the step"),
            ("R", "Ask for changes, or reject"),
            ("M", "Comment on the step"),
            ("V", "View its screenshots"),
            ("N", "Move on after a review"),
        ],
    ),
];

#[component]
pub fn Help() -> impl IntoView {
    let (open, navigate, Theme(theme)) = (RwSignal::new(false), use_navigate(), expect_context());
    chord("g", move |key| {
        PAGES.iter().filter(|page| page.1 == key).for_each(|(.., url)| navigate(url, Default::default()));
    });
    command("Keyboard shortcuts", "?", || true, move || open.set(true));
    for (name, label) in Theme::CHOICES {
        command(format!("Theme: {label}"), "", move || theme.get() != name, move || theme.set(name.into()));
    }
    let groups = || {
        let pages = PAGES.map(|(label, key, _)| row(&format!("G {}", key.to_uppercase()), label));
        let listed =
            KEYS.map(|(title, keys)| (title, keys.iter().map(|(keys, does)| row(keys, does)).collect_view()));
        let group = |(title, rows)| view! { <section><h3>{title}</h3><dl>{rows}</dl></section> };
        listed.into_iter().chain([("Go to", pages.into())]).map(group).collect_view()
    };
    view! {
        <Dialog open title="Keyboard shortcuts" attr:class="help">
            <Button hint="Esc" on:click=move |_| open.set(false)>"Close"</Button>
            <div class="groups">{groups}</div>
        </Dialog>
    }
}

fn row(keys: &str, does: &'static str) -> impl IntoView + use<> {
    let keys = keys.split(' ').map(|key| view! { <kbd>{key.to_owned()}</kbd> }).collect_view();
    view! { <dt>{keys}</dt><dd>{does}</dd> }
}
