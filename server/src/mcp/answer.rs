//! Building answers: within the size that clients pass on whole, with others' text marked as such.

use std::fmt::Display;

use itertools::Itertools;
use shared::{Card, Decision, Mark, Page, Timestamp, Written, excerpt};

use crate::error::Error;

/// No answer is longer, counted as JavaScript counts.
pub const MAX_CHARS: usize = 40_000;
/// Kept free for what follows a cut.
const RESERVE: usize = 600;

pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

pub fn fits(text: &str) -> bool {
    length(text) <= MAX_CHARS - RESERVE
}

/// A conflict comes with the text to merge into.
pub fn error(Error { message, current, .. }: &Error) -> String {
    match current.as_ref().map(|current| quote(&current.text)) {
        None => message.clone(),
        Some(text) if fits(&text) => format!("{message}\nThe current text:\n{text}"),
        Some(_) => {
            format!("{message}\nThe current text is too long for this answer: doc_get reads it by sections.")
        }
    }
}

/// A write's answer, then its warnings, a line each.
pub fn written<T>(written: Written<T>, say: impl FnOnce(T) -> String) -> String {
    std::iter::once(say(written.value)).chain(written.warnings).join("\n")
}

/// The items of `page` that fit beside `taken`, and how many those are.
pub fn fit<T>(page: &Page<T>, taken: &str, render: impl FnMut(&T) -> String) -> (String, usize) {
    let mut room = (MAX_CHARS - RESERVE).saturating_sub(length(taken));
    let fits = |item: &String| room.checked_sub(length(item) + 1).map(|left| room = left).is_some();
    let items = page.items.iter().map(render).take_while(fits).collect_vec();
    (items.join("\n"), items.len())
}

/// The items that fit beside `taken`, and how to get those that follow them.
pub fn list<T>(
    tool: &str,
    page: &Page<T>,
    offset: u32,
    taken: &str,
    render: impl FnMut(&T) -> String,
) -> String {
    let (text, shown) = fit(page, taken, render);
    if shown == page.items.len() && !page.more {
        return text;
    }
    format!("{text}\n\nThere are more: call {tool} with offset={}.", offset as usize + shown)
}

/// For a page with no items: `none` if the list has none at all.
pub fn empty(offset: u32, none: &str) -> String {
    if offset == 0 { none.into() } else { format!("The list ends before offset={offset}.") }
}

/// As much of `text` as fits, from the character at `offset`, and how to get the rest.
pub fn part(tool: &str, text: String, offset: Option<u32>) -> String {
    let offset = offset.unwrap_or(0) as usize;
    if offset == 0 && fits(&text) {
        return text;
    }
    let mut room = MAX_CHARS - RESERVE;
    let fits = |c: &char| room.checked_sub(c.len_utf16()).map(|left| room = left).is_some();
    let mut part: String = text.chars().skip(offset).take_while(fits).collect();
    let (end, total) = (offset + part.chars().count(), text.chars().count());
    if offset > 0 {
        part.insert_str(0, &format!("[Continued from character {offset}, perhaps inside a quotation.]\n"));
    }
    if end < total {
        part +=
            &format!("\n[Cut at character {end} of {total}. For the rest, call {tool} with offset={end}.]");
    }
    part
}

/// `text` word for word, in a fence that it cannot close, so that it cannot pass as the answer's own.
pub fn quote(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}

/// `text` on one line, however long.
pub fn line(text: &str) -> String {
    excerpt(text, usize::MAX)
}

/// Such as `2027-01-02 13:45 UTC`.
pub fn time(at: &Timestamp) -> String {
    format!("{} UTC", at.0.get(..16).unwrap_or(&at.0).replace('T', " "))
}

/// Such as `by Checkout, 2027-01-02 13:45 UTC`.
pub fn mark(Mark { at, by }: &Mark) -> String {
    format!("by {by}, {}", time(at))
}

/// How every answer about a write names its task.
pub fn task(card: &Card) -> impl Display {
    format!("**{}** “{}” · stage {} · version {}", card.key, card.title, card.stage, card.version)
}

/// The next step, cut to `max` characters.
pub fn next_step(card: &Card, max: usize) -> Option<String> {
    let stale = if card.next_step_stale { " (stale)" } else { "" };
    card.next_step.as_ref().map(|step| format!("{}{stale}", excerpt(step, max)))
}

/// The current issue and its work log's state, if there is anything to say about either.
pub fn tracker(card: &Card) -> Option<String> {
    let mark = if card.not_logged { Some("not logged") } else { card.tracker_logged.then_some("logged ✓") };
    match (card.issue(), mark) {
        (Some(issue), Some(mark)) => Some(format!("{issue}, {mark}")),
        (issue, mark) => issue.or(mark.map(String::from)),
    }
}

/// A decision on one line, its text cut to `max` characters.
pub fn decision(decision: &Decision, max: usize) -> String {
    let facts = [
        decision.task.as_ref().map(|task| format!("task {task}")),
        decision.decided_by.as_ref().map(|who| format!("decided by {who}")),
        decision.source.as_ref().map(|source| format!("source: {source}")),
        Some(format!("recorded by {}, {}", decision.author, time(&decision.created_at))),
        decision.superseded_by.map(|newer| format!("superseded by #{newer}")),
    ];
    format!("- #{} “{}” · {}", decision.id, excerpt(&decision.text, max), facts.iter().flatten().join(" · "))
}

/// The newest decisions under a heading, or nothing.
pub fn decisions(page: &Page<Decision>, max: usize) -> Option<String> {
    let more = if page.more { "\ndecision_list has older ones." } else { "" };
    let lines = page.items.iter().map(|it| decision(it, max)).join("\n");
    (!page.items.is_empty()).then(|| format!("## Recent decisions\n{lines}{more}"))
}
