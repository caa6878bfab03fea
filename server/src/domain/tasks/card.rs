//! A card's way to and from its row.

use shared::{
    Attention, Blocker, Card, HandoffSummary, PlanSummary, ProjectId, ReviewSummary, SessionId, Size, Slug,
    Stage, TaskId, TaskKey, Timestamp, excerpt, limits,
};
use sqlx::{SqliteConnection, types::Json};

use crate::{
    clock,
    domain::{Write, insights},
    error::{Error, Result},
    settings::Settings,
    store::Subject,
};

/// A row of the `card` view. sqlx misjudges which columns of a view can be null, so queries on views
/// are `_unchecked`: their SQL and column names are checked, and their types come from the struct.
pub struct CardRow {
    pub id: TaskId,
    pub key: TaskKey,
    pub project_id: ProjectId,
    pub project: Slug,
    pub title: String,
    pub stage: Stage,
    #[expect(dead_code, reason = "queries sort by it")]
    pub stage_rank: i64,
    pub stage_note: Option<String>,
    pub size: Option<Size>,
    pub priority: i32,
    pub position: String,
    pub waiting_on: Option<String>,
    pub next_step: Option<String>,
    pub next_step_stale: bool,
    pub branch: Option<String>,
    pub doc_path: Option<String>,
    pub tracker_name: Option<String>,
    pub tracker_ref: Option<String>,
    pub tracker_url: Option<String>,
    pub tracker_logged: bool,
    pub session_id: Option<SessionId>,
    pub session_name: Option<String>,
    pub desktop_id: Option<String>,
    pub unread_replies: i64,
    pub plan: Option<Json<PlanSummary>>,
    pub review: Option<Json<ReviewSummary>>,
    pub handoff: Option<Json<HandoffSummary>>,
    pub blocked_by: Option<Json<Vec<Blocker>>>,
    pub attention: Json<Attention>,
    pub version: i64,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub moved_at: Timestamp,
    pub closed_at: Option<Timestamp>,
    pub archived_at: Option<Timestamp>,
    pub restored_at: Option<Timestamp>,
}

impl CardRow {
    pub fn into_card(self, settings: &Settings) -> Card {
        let session = self.session_id.zip(self.session_name);
        let mut card = Card {
            id: self.id,
            key: self.key,
            project_id: self.project_id,
            project: self.project,
            title: self.title,
            stage: self.stage,
            stage_note: self.stage_note,
            size: self.size,
            priority: self.priority,
            position: self.position,
            waiting_on: self.waiting_on,
            next_step: self.next_step,
            next_step_stale: self.next_step_stale,
            branch: self.branch,
            doc_path: self.doc_path,
            tracker_name: self.tracker_name,
            tracker_ref: self.tracker_ref,
            tracker_url: self.tracker_url,
            tracker_logged: self.tracker_logged,
            session: session.map(|(id, name)| settings.session_ref(id, name, self.desktop_id)),
            unread_replies: self.unread_replies,
            plan: self.plan.map(|plan| plan.0),
            review: self.review.map(|review| review.0),
            handoff: self.handoff.map(|handoff| handoff.0),
            blocked_by: self.blocked_by.map(|blockers| blockers.0).unwrap_or_default(),
            attention: self.attention.0,
            version: self.version,
            created_at: self.created_at,
            updated_at: self.updated_at,
            moved_at: self.moved_at,
            closed_at: self.closed_at,
            archived_at: self.archived_at,
            restored_at: self.restored_at,
            ..Card::default()
        };
        mark(&mut card, settings);
        card
    }
}

/// Works out the marks that depend on the settings and the date, and so are never stored.
pub(super) fn mark(card: &mut Card, settings: &Settings) {
    let done = card.stage == Stage::Done;
    card.needs_owner = !done
        && !card.attention.answered
        && card.waiting_on.as_deref().is_some_and(|who| settings.names_owner(who));
    card.not_logged = done && settings.require_tracker_log && !card.tracker_logged;
    let window_began = card.closed_at.as_ref().map(|closed| card.restored_at.iter().fold(closed, Ord::max));
    card.archived = card.archived_at.is_some()
        || !card.not_logged
            && window_began.is_some_and(|at| *at < clock::days_ago(settings.done_window_days));
}

impl From<&Card> for Subject {
    fn from(card: &Card) -> Self {
        Self { project: Some(card.project_id), task: Some(card.id) }
    }
}

/// The task with that key, in any letter case, or with that id.
pub async fn find(db: &mut SqliteConnection, settings: &Settings, task: &str) -> Result<Card> {
    let key = task.trim().to_ascii_lowercase();
    let id = key.trim_start_matches('#').parse::<i64>().ok();
    let query = sqlx::query_as_unchecked!(
        CardRow,
        "SELECT * FROM card WHERE id = coalesce(?, (SELECT id FROM task WHERE key = ?))",
        id,
        key
    );
    match query.fetch_optional(db).await? {
        Some(row) => Ok(row.into_card(settings)),
        None => Err(Error::not_found(format!(
            "Unknown task `{}`. Pass a key such as acme-shop-12, or a task's id; task_list shows them.",
            excerpt(task, limits::NAME),
        ))),
    }
}

pub async fn by_ids(db: &mut SqliteConnection, settings: &Settings, ids: &[TaskId]) -> Result<Vec<Card>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let query = sqlx::query_as_unchecked!(
        CardRow,
        "SELECT * FROM card WHERE id IN (SELECT value FROM json_each(?))",
        Json(ids)
    );
    Ok(query.map(|row| row.into_card(settings)).fetch_all(db).await?)
}

/// Stores `card` as the task's next version.
pub async fn save(w: &mut Write<'_>, card: &mut Card) -> Result<()> {
    card.version += 1;
    card.updated_at = w.tx.now.clone();
    store(w, card).await
}

/// Stores `card` at the same version, for a change to no field of the task: its plan, review or Inbox state.
pub async fn store(w: &mut Write<'_>, card: &mut Card) -> Result<()> {
    mark(card, &w.app.settings);
    insights::follow_wait(w, card).await?;
    sqlx::query!(
        "UPDATE task SET title = ?, stage = ?, stage_note = ?, size = ?, priority = ?, waiting_on = ?,
             next_step = ?, next_step_stale = ?, branch = ?, doc_path = ?, tracker_name = ?,
             tracker_ref = ?, tracker_url = ?, tracker_logged = ?, session_id = ?, version = ?,
             updated_at = ?, closed_at = ?, plan = ?, review = ?, attention = ?, blocked_by = ?,
             position = ?, moved_at = ?, archived_at = ?, restored_at = ?
         WHERE id = ?",
        card.title,
        card.stage,
        card.stage_note,
        card.size,
        card.priority,
        card.waiting_on,
        card.next_step,
        card.next_step_stale,
        card.branch,
        card.doc_path,
        card.tracker_name,
        card.tracker_ref,
        card.tracker_url,
        card.tracker_logged,
        card.session.as_ref().map(|session| session.id),
        card.version,
        card.updated_at,
        card.closed_at,
        card.plan.as_ref().map(Json),
        card.review.map(Json),
        Json(&card.attention),
        Some(Json(&card.blocked_by)).filter(|blockers| !blockers.is_empty()),
        card.position,
        card.moved_at,
        card.archived_at,
        card.restored_at,
        card.id,
    )
    .execute(&mut w.tx.db)
    .await?;
    Ok(())
}
