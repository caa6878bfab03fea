//! Which files changed while a handoff was worked on, by whom, and whether they were its to change.

mod baseline;
mod globs;
mod listing;
mod tracks;

use std::{cmp::Reverse, path::Path};

use itertools::Itertools;
use shared::{Author, ChangedFile, HandoffResult};

use self::globs::Bounds;
pub use self::{
    baseline::Baseline,
    globs::{check_globs, make_relative},
    listing::Listing,
    tracks::Tracks,
};
use super::record::Record;
use crate::{domain::App, error::Result};

const MOST_LISTED: usize = 500;

/// A result that holds only the files.
pub async fn check(app: &App, record: &Record) -> Result<HandoffResult> {
    let (envelope, track) = (&record.envelope, app.handoffs.tracks.end(record.id()));
    let (root, changed) = match Baseline::load(app, record).await?.changes(envelope).await {
        Ok(changes) => changes,
        Err(why) => {
            return Ok(HandoffResult {
                scope_unchecked: Some(format!("{why:#}")),
                ..HandoffResult::default()
            });
        }
    };
    let bounds = Bounds::of(envelope, &root);
    let file = |path: String| {
        let by = match &track {
            _ if envelope.checkout.is_some() => Author::Run,
            Some(track) if track.accounts_for(&Path::new(&root).join(&path)) => Author::Run,
            Some(_) => Author::Meanwhile,
            None => Author::Unknown,
        };
        let violation = bounds.violation(&path);
        ChangedFile { flagged: violation.is_some() && by != Author::Meanwhile, violation, by, path }
    };
    let mut changed_files =
        changed.into_iter().map(file).sorted_by_key(|file| Reverse(file.flagged)).collect_vec();
    let unlisted_files = changed_files.len().saturating_sub(MOST_LISTED);
    changed_files.truncate(MOST_LISTED);
    Ok(HandoffResult { changed_files, unlisted_files, ..HandoffResult::default() })
}
