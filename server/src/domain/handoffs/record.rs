//! A handoff's way to and from its row. Every change to one is a line of its audit trail.

use serde_json::{Value, json};
use shared::{
    AuditLine, Change, Envelope, HandoffId, HandoffSummary, ItemKind, ProjectId, SessionId, Slug, TaskId,
    TaskKey, Written, excerpt,
};
use sqlx::{SqliteConnection, types::Json};

use super::mirror;
use crate::{
    domain::{App, Caller, Write, search},
    error::{Error, Result},
    store::Subject,
};

/// How many flagged files a summary names.
const FLAGGED: usize = 5;

pub struct Record {
    /// 0 until it is stored.
    pub number: i64,
    pub envelope: Envelope,
    pub project: Option<(ProjectId, Slug)>,
    pub task: Option<(TaskId, TaskKey)>,
    pub place: Option<String>,
    pub is_history: bool,
    pub needs_owner: bool,
    pub source_session: Option<SessionId>,
    pub untold: bool,
    pub claimer: Option<SessionId>,
    pub run_session: Option<String>,
    pub process: Option<String>,
    unsaved: Vec<(String, Value)>,
}

impl Record {
    pub fn new(envelope: Envelope) -> Self {
        Self {
            number: 0,
            envelope,
            project: None,
            task: None,
            place: None,
            is_history: false,
            needs_owner: false,
            source_session: None,
            untold: false,
            claimer: None,
            run_session: None,
            process: None,
            unsaved: Vec::new(),
        }
    }

    /// Takes the id in any letter case.
    pub async fn find(db: &mut SqliteConnection, id: &str) -> Result<Self> {
        let row = sqlx::query!(
            r#"SELECT number AS "number!", project_id, task_id, place, is_history, source_session, untold, claimer,
                      run_session, process, summary, envelope
               FROM handoff WHERE id IN (trim(?1), 'h_' || upper(substr(trim(?1), 3)))"#,
            id,
        );
        let row = row.fetch_optional(db).await?.ok_or_else(|| {
            Error::not_found(format!(
                "There is no handoff `{}`. list_handoffs shows their ids.",
                excerpt(id, 60)
            ))
            .coded("handoff_not_found")
        })?;
        let summary = row.summary.0;
        Ok(Self {
            number: row.number,
            project: row.project_id.zip(summary.project),
            task: row.task_id.zip(summary.task),
            place: row.place,
            is_history: row.is_history,
            needs_owner: summary.needs_owner,
            source_session: row.source_session,
            untold: row.untold,
            claimer: row.claimer,
            run_session: row.run_session,
            process: row.process,
            ..Self::new(row.envelope.0)
        })
    }

    pub async fn read(app: &App, id: &str) -> Result<Self> {
        Self::find(&mut *app.store.pool().acquire().await?, id).await
    }

    pub fn id(&self) -> &HandoffId {
        &self.envelope.id
    }

    /// For the events that RelayOS has.
    pub fn audit(&mut self, event: &str, detail: Value) {
        self.unsaved.push((event.into(), detail));
    }

    /// For any other. It is a `custom` one, so that readers of RelayOS's format take it.
    pub fn note(&mut self, label: &str, mut detail: Value) {
        detail["label"] = label.into();
        self.audit("custom", detail);
    }

    pub fn summary(&self) -> HandoffSummary {
        let Envelope { id, created_at, status, assignment, audit_metadata, approval, spawn, result, .. } =
            &self.envelope;
        HandoffSummary {
            id: id.clone(),
            created_at: created_at.clone(),
            source_agent: assignment.source_agent,
            target_agent: assignment.target_agent,
            status: *status,
            task_title: assignment.task_title.clone(),
            execution_mode: assignment.execution_mode,
            auto_spawn: assignment.placing.auto_spawn,
            tags: audit_metadata.provenance.tags.clone(),
            project: self.project.clone().map(|(_, slug)| slug),
            task: self.task.clone().map(|(_, key)| key),
            approval: approval.clone(),
            flagged: result
                .iter()
                .flat_map(shared::HandoffResult::flagged)
                .take(FLAGGED)
                .map(|file| file.path.clone())
                .collect(),
            needs_owner: self.needs_owner,
            usage: spawn.as_ref().and_then(|spawn| spawn.usage),
        }
    }

    /// Stores it with its new lines of audit, and tells the boards and its task's card.
    pub async fn save(&mut self, w: &mut Write<'_>) -> Result<()> {
        let (is_new, now, id) = (self.number == 0, w.tx.now.clone(), self.id().clone());
        let line = |(event, detail)| AuditLine { ts: now.clone(), handoff_id: id.clone(), event, detail };
        let lines: Vec<_> = self.unsaved.drain(..).map(line).collect();
        let Some(last) = lines.last() else { return self.store(&mut w.tx.db, &[]).await };
        self.envelope.audit_metadata.event_count += lines.len() as u32;
        (self.envelope.audit_metadata.last_event_ts, self.envelope.updated_at) = (now.clone(), now);
        self.store(&mut w.tx.db, &lines).await?;

        let (summary, task) = (self.summary(), self.task.as_ref().map(|(id, _)| *id));
        if task.is_some() {
            sqlx::query!(
                "UPDATE task SET handoff = ?1 WHERE id = ?2 AND (?3 OR handoff ->> 'id' = ?4)",
                Json(&summary),
                task,
                is_new,
                id
            )
            .execute(&mut w.tx.db)
            .await?;
        }
        let (handoff, title) = (id, summary.task_title);
        let change = match is_new {
            true => Change::HandoffCreated {
                handoff,
                title,
                target: summary.target_agent,
                status: summary.status,
            },
            false => {
                let tells = self.source_session.filter(|_| self.untold);
                Change::HandoffUpdated {
                    handoff,
                    title,
                    status: summary.status,
                    event: last.name().into(),
                    tells,
                }
            }
        };
        w.log(Subject { project: self.project.as_ref().map(|(id, _)| *id), task }, change).await
    }

    /// The row and `lines` alone.
    pub async fn store(&mut self, db: &mut SqliteConnection, lines: &[AuditLine]) -> Result<()> {
        let (summary, was_read_in) = (self.summary(), self.is_history && self.number == 0);
        let stored = sqlx::query_scalar!(
            r#"INSERT INTO handoff (id, created_at, status, source, target, project_id, task_id, place, is_history,
                   needs_owner, source_session, untold, claimer, run_session, process, summary, envelope)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT (id) DO UPDATE SET status = excluded.status, needs_owner = excluded.needs_owner,
                   untold = excluded.untold, claimer = excluded.claimer, run_session = excluded.run_session,
                   process = excluded.process, summary = excluded.summary, envelope = excluded.envelope
               RETURNING number AS "number!""#,
            summary.id,
            summary.created_at,
            summary.status,
            summary.source_agent,
            summary.target_agent,
            self.project.as_ref().map(|(id, _)| *id),
            self.task.as_ref().map(|(id, _)| *id),
            self.place,
            self.is_history,
            self.needs_owner,
            self.source_session,
            self.untold,
            self.claimer,
            self.run_session,
            self.process,
            Json(&summary),
            Json(&self.envelope),
        );
        let has_new_text = self.number == 0 || self.envelope.result.is_some() && !lines.is_empty();
        self.number = stored.fetch_one(&mut *db).await?;
        if has_new_text {
            search::refresh(db, ItemKind::Handoff, self.number).await?;
        }
        sqlx::query!(
            "INSERT INTO handoff_audit (number, is_history, line) SELECT ?, ?, value FROM json_each(?)",
            self.number,
            was_read_in,
            Json(lines),
        )
        .execute(db)
        .await?;
        Ok(())
    }

    pub fn fail(&mut self, code: &str, message: String) {
        self.audit("spawn_failed", json!({ "reason": code, "message": message }));
        self.envelope.status = shared::HandoffStatus::Failed;
        self.envelope.error = Some(shared::Failure { code: code.into(), message });
    }
}

/// Changes one handoff in a job, and then brings its files up to date.
pub async fn change(
    app: &App,
    caller: Caller,
    id: &str,
    edit: impl AsyncFnOnce(&mut Write<'_>, &mut Record) -> Result<()> + Send + 'static,
) -> Result<Written<Record>> {
    let id = id.to_owned();
    let written = app.write(caller, async move |w| {
        let mut record = Record::find(&mut w.tx.db, &id).await?;
        edit(w, &mut record).await?;
        record.save(w).await.map(|()| record)
    });
    Ok(mirror::after(app, written.await?).await)
}

/// For what only the server keeps of a handoff, which makes no line of its audit.
pub async fn jot(app: &App, id: &HandoffId, edit: impl FnOnce(&mut Record) + Send + 'static) -> Result<()> {
    let jotted = change(app, shared::Role::Agent.into(), &id.0, async |_, record| {
        edit(record);
        Ok(())
    });
    jotted.await.map(drop)
}
