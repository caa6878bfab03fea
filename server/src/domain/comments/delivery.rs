//! Handing a session the owner's comments, and the results of its handoffs.

use shared::{Change, CommentId, ProjectId, SessionId, TaskId, TaskKey};
use sqlx::{SqliteConnection, types::Json};

use crate::{
    domain::{
        Write,
        handoffs::{self, Notice},
    },
    error::Result,
    store::Subject,
};

/// How much one answer holds. Clients turn more than 10,000 characters into a file and a preview.
const ROOM: usize = 7_600;
/// What is said around each comment, at most.
const FRAME: usize = 110;
/// How often one comment may keep a turn from ending.
const STOP_BLOCKS_PER_COMMENT: i64 = 2;

/// A comment of the owner on its way to an agent.
pub struct Letter {
    pub id: CommentId,
    /// `None` if it was written to the session itself.
    pub task: Option<TaskKey>,
    pub body: String,
}

/// What one answer carries.
#[derive(Default)]
pub struct Post {
    pub letters: Vec<Letter>,
    pub notices: Vec<Notice>,
}

impl Post {
    pub fn if_any(self) -> Option<Self> {
        Some(self).filter(|post| !post.letters.is_empty() || !post.notices.is_empty())
    }
}

/// A row of the `mail` view.
struct Mail {
    id: CommentId,
    recipient: SessionId,
    delivered_to: Option<SessionId>,
    stop_blocks: i64,
    #[expect(dead_code, reason = "only waking asks for it")]
    quiet_until: Option<String>,
    project_id: Option<ProjectId>,
    task_id: Option<TaskId>,
    task: Option<TaskKey>,
    body: String,
}

/// The comments that `session` has not been handed, oldest first and as many as fit.
pub async fn deliver(w: &mut Write<'_>, session: SessionId) -> Result<Post> {
    let mail = sqlx::query_as_unchecked!(
        Mail,
        "SELECT * FROM mail WHERE recipient = ?1 AND delivered_to IS NOT ?1 ORDER BY id",
        session
    );
    let mail = mail.fetch_all(&mut w.tx.db).await?;
    hand_over(w, session, mail, 0).await
}

/// The comments that are still unread as the session's turn ends, those that are new to it first.
pub async fn remind(w: &mut Write<'_>, session: SessionId) -> Result<Post> {
    let mail = sqlx::query_as_unchecked!(
        Mail,
        "SELECT * FROM mail WHERE recipient = ?1 AND stop_blocks < ?2 ORDER BY delivered_to IS ?1, id",
        session,
        STOP_BLOCKS_PER_COMMENT,
    );
    let mail = mail.fetch_all(&mut w.tx.db).await?;
    hand_over(w, session, mail, 1).await
}

/// The post did not reach its session after all.
pub async fn take_back(w: &mut Write<'_>, post: &Post) -> Result<()> {
    for notice in &post.notices {
        handoffs::untell(w, notice).await?;
    }
    for letter in &post.letters {
        sqlx::query!("UPDATE comment SET delivered = NULL, delivered_to = NULL WHERE id = ?", letter.id)
            .execute(&mut w.tx.db)
            .await?;
    }
    Ok(())
}

pub async fn count_unread(db: &mut SqliteConnection, session: SessionId) -> Result<i64> {
    Ok(sqlx::query_scalar!(r#"SELECT count(*) AS "count!: i64" FROM mail WHERE recipient = ?"#, session)
        .fetch_one(db)
        .await?)
}

async fn hand_over(w: &mut Write<'_>, session: SessionId, mail: Vec<Mail>, stop_blocks: i64) -> Result<Post> {
    let (mut letters, mut used) = (Vec::new(), 0);
    for mail in mail {
        used += mail.body.encode_utf16().count() + FRAME;
        if used > ROOM && !letters.is_empty() {
            break;
        }
        sqlx::query!(
            "UPDATE comment SET delivered = iif(delivered_to IS ?1, delivered, ?2), delivered_to = ?1, stop_blocks = ?3
             WHERE id = ?4",
            mail.recipient,
            Json(w.mark()),
            mail.stop_blocks + stop_blocks,
            mail.id,
        )
        .execute(&mut w.tx.db)
        .await?;
        if mail.delivered_to != Some(mail.recipient) {
            let subject = Subject { project: mail.project_id, task: mail.task_id };
            w.log(subject, Change::CommentDelivered { comment: mail.id, session: mail.recipient }).await?;
        }
        letters.push(Letter { id: mail.id, task: mail.task, body: mail.body });
    }
    // Results wait for an answer that the owner's words leave room in.
    let notices = if used < ROOM / 4 { handoffs::take_notices(w, session).await? } else { Vec::new() };
    Ok(Post { letters, notices })
}
