//! Comparing and merging texts, line by line.

use std::time::Duration;

use shared::{Diff, Edits, Merged};
use similar::{TextDiff, TextMerge};

use super::read::Stored;
use crate::{
    domain::App,
    error::{Error, Result},
};

/// After this, a diff is still right, but may be longer than it need be.
const PATIENCE: Duration = Duration::from_millis(500);

/// Version 0 is the empty text before the first.
pub async fn diff(app: &App, project: &str, name: &str, from: u32, to: u32) -> Result<Diff> {
    let db = &mut *app.store.pool().acquire().await?;
    let stored = Stored::find(db, project, name).await?;
    let mut texts = [String::new(), String::new()];
    for (text, version) in texts.iter_mut().zip([from, to]).filter(|(_, version)| *version > 0) {
        *text = stored.body(db, version).await? + "\n";
    }
    off_the_runtime(move || {
        let lines = TextDiff::configure().timeout(PATIENCE).diff_lines(&texts[0], &texts[1]);
        Diff { unified: lines.unified_diff().header(&format!("v{from}"), &format!("v{to}")).to_string() }
    })
    .await
}

pub async fn merge(Edits { base, mine, theirs }: Edits) -> Result<Merged> {
    off_the_runtime(move || {
        let [base, mine, theirs] = [base, mine, theirs].map(|text| format!("{}\n", text.trim()));
        let mut merged = TextMerge::from_lines(&base, &mine, &theirs);
        merged.labels("before", "yours", "theirs");
        Merged { text: merged.to_string(), conflicts: merged.conflict_count() }
    })
    .await
}

async fn off_the_runtime<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::panicked())
}
