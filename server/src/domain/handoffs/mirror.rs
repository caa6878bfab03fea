//! The files under the handoff folder, in RelayOS's format. They follow the database, unflushed.

use std::{
    collections::HashMap,
    fs::{self, DirBuilder, File},
    io::{self, Write as _},
    os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use itertools::Itertools;
use shared::{AuditLine, Envelope, HandoffId, Role, Written};
use tempfile::NamedTempFile;
use tokio::sync::Mutex;

use super::{history, prompt};
use crate::{domain::App, error::Result};

/// The id of the last line of the audit that is in the files.
#[derive(Default)]
pub struct Mirror(Mutex<i64>);

pub fn audit_file(app: &App) -> PathBuf {
    app.settings.handoff_dir.join("audit.jsonl")
}

pub fn envelopes(app: &App) -> PathBuf {
    app.settings.handoff_dir.join("envelopes")
}

/// Such as `envelopes/<id>.stdout.log`.
pub fn file(app: &App, id: &HandoffId, suffix: &str) -> PathBuf {
    envelopes(app).join(format!("{id}.{suffix}"))
}

pub fn make_folders(app: &App) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(envelopes(app))
}

pub fn append_to(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).mode(0o600).open(path)
}

/// The handoff is safe in the database, so a failure here is a warning, and the next write tries again.
pub async fn after<T>(app: &App, mut written: Written<T>) -> Written<T> {
    if let Err(error) = catch_up(app, &mut *app.handoffs.mirror.0.lock().await, HashMap::new()).await {
        let folder = app.settings.handoff_dir.display();
        written
            .warnings
            .push(format!("It is saved, but its files under {folder} could not be written: {error:#}."));
    }
    written
}

/// At the start: writes whatever a crash kept from the files.
pub async fn mend(app: &App) -> Result<()> {
    let cursor = &mut *app.handoffs.mirror.0.lock().await;
    let marks = sqlx::query!(
        r#"SELECT coalesce((SELECT whole_through FROM handoff_mirror), 0) AS "whole!: i64", coalesce(max(id), 0) AS "last!: i64" FROM handoff_audit"#
    );
    let marks = marks.fetch_one(app.store.pool()).await?;
    *cursor = marks.whole;
    if marks.whole == marks.last {
        return Ok(());
    }
    let present = history::audit_lines(app).iter().map(key).counts();
    if let Err(error) = catch_up(app, cursor, present).await {
        tracing::warn!(error = format!("{error:#}"), "cannot write the handoffs' files");
        return Ok(());
    }
    let mark = sqlx::query!("REPLACE INTO handoff_mirror (id, whole_through) VALUES (1, ?)", *cursor);
    app.write(Role::Agent.into(), async move |w| Ok(mark.execute(&mut w.tx.db).await?)).await.map(drop)
}

fn key(line: &AuditLine) -> String {
    format!("{} {} {}", line.handoff_id, line.ts, line.event)
}

/// `present` counts the lines that the file is known to hold already.
async fn catch_up(app: &App, cursor: &mut i64, mut present: HashMap<String, usize>) -> anyhow::Result<()> {
    let rows = sqlx::query!(
        r#"SELECT audit.id, line, handoff.is_history,
                  iif(audit.id = (SELECT max(id) FROM handoff_audit WHERE number = audit.number), envelope, NULL)
                      AS "envelope?: sqlx::types::Json<Envelope>"
           FROM handoff_audit AS audit JOIN handoff USING (number) WHERE audit.id > ? AND NOT audit.is_history ORDER BY audit.id"#,
        *cursor,
    );
    let rows = rows.fetch_all(app.store.pool()).await?;
    let Some(last) = rows.last().map(|row| row.id) else { return Ok(()) };
    make_folders(app)?;
    let mut lines = String::new();
    for row in rows {
        if let Some(envelope) = row.envelope.filter(|_| !row.is_history) {
            write_envelope(app, &envelope)?;
        }
        match present.get_mut(&key(&row.line)).filter(|count| **count > 0) {
            Some(count) => *count -= 1,
            None => lines += &format!("{}\n", serde_json::to_string(&row.line)?),
        }
    }
    append_lines(&audit_file(app), &lines)?;
    *cursor = last;
    Ok(())
}

fn write_envelope(app: &App, envelope: &Envelope) -> anyhow::Result<()> {
    let prompt = Some(prompt::of(envelope)).filter(|prompt| !prompt::fits_inline(prompt));
    for (suffix, text) in
        [("json", Some(serde_json::to_string_pretty(envelope)? + "\n")), (prompt::SUFFIX, prompt)]
    {
        let path = file(app, &envelope.id, suffix);
        if let Some(text) = text.filter(|text| !fs::read(&path).is_ok_and(|stored| stored == text.as_bytes()))
        {
            let mut draft = NamedTempFile::new_in(&app.settings.handoff_dir)?;
            draft.write_all(text.as_bytes())?;
            draft.persist(path)?;
        }
    }
    Ok(())
}

/// After a line that a crash cut short, they start on a new one.
fn append_lines(path: &Path, lines: &str) -> io::Result<()> {
    let (mut file, mut last) = (append_to(path)?, [b'\n']);
    if let Some(end) = file.metadata()?.len().checked_sub(1) {
        file.read_exact_at(&mut last, end)?;
    }
    file.write_all([if last == *b"\n" { "" } else { "\n" }, lines].concat().as_bytes())
}
