//! Reading in the handoffs that RelayOS left in the handoff folder.

use std::{collections::HashSet, fs, path::PathBuf};

use itertools::Itertools;
use serde_json::Value;
use shared::{AuditLine, Envelope, HandoffStatus, Role};

use super::{mirror, record::Record};
use crate::{
    domain::{
        App,
        secrets::{self, Scan},
    },
    error::Result,
    text_file::BOM,
};

/// Each file is read once: after that its id is known.
pub async fn take_in(app: &App) -> Result<()> {
    let envelopes = unknown_files(app).await?.iter().filter_map(|file| envelope_in(file).ok()).collect_vec();
    if envelopes.is_empty() {
        return Ok(());
    }
    let mut lines = audit_lines(app).into_iter().into_group_map_by(|line| line.handoff_id.clone());
    let stored = app.write(Role::Agent.into(), async move |w| {
        for envelope in envelopes {
            let mut record = Record::new(envelope);
            record.is_history = true;
            record.store(&mut w.tx.db, &lines.remove(record.id()).unwrap_or_default()).await?;
        }
        Ok(())
    });
    stored.await.map(drop)
}

/// The envelopes' files whose ids the database lacks.
pub async fn unknown_files(app: &App) -> Result<Vec<PathBuf>> {
    let files =
        fs::read_dir(mirror::envelopes(app)).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files = files.filter(|file| file.extension().is_some_and(|it| it == "json")).peekable();
    if files.peek().is_none() {
        return Ok(Vec::new());
    }
    let known = sqlx::query_scalar!("SELECT id FROM handoff").fetch_all(app.store.pool()).await?;
    let known: HashSet<_> = known.into_iter().map(|id| id.0).collect();
    Ok(files
        .filter(|file| !known.contains(&*file.file_stem().unwrap_or_default().to_string_lossy()))
        .sorted()
        .collect())
}

pub fn envelope_in(file: &PathBuf) -> anyhow::Result<Envelope> {
    let mut stored: Value = serde_json::from_str(fs::read_to_string(file)?.trim_start_matches(BOM))?;
    secrets::mask_json(&mut stored, Scan::Unmistakable);
    if let Some(output) = stored.get_mut("expected_output").filter(|output| output.is_string()) {
        *output = vec![output.take()].into();
    }
    let mut envelope: Envelope = serde_json::from_value(stored)?;
    // The id names its files, so it must not lead anywhere else.
    anyhow::ensure!(
        file.file_stem().is_some_and(|stem| *stem == *envelope.id.0),
        "its id is not its file's name"
    );
    if !envelope.status.is_final() && envelope.status != HandoffStatus::Recorded {
        envelope.status = HandoffStatus::Failed;
        envelope.error = Some(shared::Failure {
            code: "interrupted".into(),
            message: "Its end was never recorded.".into(),
        });
    }
    Ok(envelope)
}

/// Those of `audit.jsonl` that can be read.
pub fn audit_lines(app: &App) -> Vec<AuditLine> {
    let text = fs::read(mirror::audit_file(app)).unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let text = secrets::mask(text.trim_start_matches(BOM), Scan::Unmistakable);
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}
