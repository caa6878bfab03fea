//! What sessions are told of handoffs through their hooks, and what their end means for one.

use serde_json::json;
use shared::{Client, Envelope, HandoffId, HandoffSummary, Page, SessionId};

use super::{asker::Place, read, record::Record};
use crate::{
    domain::{App, Write, paging::Window},
    error::Result,
};

/// How many results, and how many offers, go into one answer.
const AT_ONCE: u32 = 2;
const OFFERED: u32 = 3;

/// The end of a handoff, for the session that made it.
pub struct Notice(pub Envelope);

/// What waits for a session that starts.
pub type Offer = Page<HandoffSummary>;

pub async fn take_notices(w: &mut Write<'_>, session: SessionId) -> Result<Vec<Notice>> {
    let told = sqlx::query_scalar!(
        r#"UPDATE handoff SET untold = 0
           WHERE number IN (SELECT number FROM handoff WHERE source_session = ? AND untold = 1 ORDER BY number LIMIT ?)
           RETURNING envelope AS "envelope!""#,
        session,
        AT_ONCE,
    );
    Ok(told.fetch_all(&mut w.tx.db).await?.into_iter().map(|envelope| Notice(envelope.0)).collect())
}

/// The notice did not reach its session after all.
pub async fn untell(w: &mut Write<'_>, Notice(envelope): &Notice) -> Result<()> {
    sqlx::query!("UPDATE handoff SET untold = 1 WHERE id = ?", envelope.id).execute(&mut w.tx.db).await?;
    Ok(())
}

/// A run has its own handoff, and is told of no other.
pub async fn offers_for(
    app: &App,
    client: Client,
    hook_id: &str,
    cwd: Option<&str>,
) -> Result<Option<Offer>> {
    let place = Place::of(app, cwd).await?;
    let db = &mut *app.store.pool().acquire().await?;
    let run = sqlx::query_scalar!("SELECT id FROM handoff WHERE run_session = ?", hook_id)
        .fetch_optional(&mut *db)
        .await?;
    if run.is_some() {
        return Ok(None);
    }
    let offer = read::offered(db, &place, Some(client.into()), Window::first(OFFERED)).await?;
    Ok(Some(offer).filter(|offer| !offer.items.is_empty()))
}

/// The supervisor then checks their files and ends them, which no job may do.
pub async fn abandon_claims(w: &mut Write<'_>, session: SessionId) -> Result<()> {
    let claimed = sqlx::query_scalar!(
        r#"UPDATE handoff SET abandoned = 1 WHERE claimer = ? AND status = 'claimed' AND NOT abandoned RETURNING id AS "id!: HandoffId""#,
        session,
    );
    for id in claimed.fetch_all(&mut w.tx.db).await? {
        let mut record = Record::find(&mut w.tx.db, &id.0).await?;
        record.note("claimer_ended", json!({}));
        record.save(w).await?;
    }
    Ok(())
}
