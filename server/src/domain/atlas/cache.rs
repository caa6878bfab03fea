//! Keeping the server's atlas current. It is checked when it is used, so nothing watches or polls.

use std::sync::Arc;

use shared::{Change, Role};
use tokio::sync::{
    Mutex,
    broadcast::{Receiver, error::TryRecvError},
};

use super::{Atlas, last_good_global};
use crate::{
    domain::{App, Write, policy},
    error::Result,
    store::{Store, Subject},
};

pub struct Cache {
    state: Mutex<State>,
    /// Held from planning an edit until it is stored.
    pub(super) turn: Mutex<()>,
}

struct State {
    /// A write is published before its caller hears of it, so what is not here has not happened.
    changes: Receiver<Change>,
    /// With the text that `policy.json` had; `None` if that could not be read.
    loaded: Option<(Arc<Atlas>, Option<String>)>,
}

impl Cache {
    pub fn new(store: &Store) -> Self {
        Self { state: Mutex::new(State { changes: store.subscribe(), loaded: None }), turn: Mutex::default() }
    }
}

/// Not for use in a job: a changed `policy.json` makes this write.
pub async fn current(app: &App) -> Result<Arc<Atlas>> {
    let state = &mut *app.atlas.state.lock().await;
    loop {
        match state.changes.try_recv() {
            Ok(change) if !change.is_about_access() => {}
            Ok(_) | Err(TryRecvError::Lagged(_)) => state.loaded = None,
            Err(_) => break,
        }
    }
    let text = policy::file::read(&app.home).ok();
    if let Some((atlas, _)) = state.loaded.as_ref().filter(|(_, read)| *read == text) {
        return Ok(atlas.clone());
    }

    let file = policy::file::read_valid(&app.home);
    let (atlas, last_good) = {
        let db = &mut *app.store.snapshot().await?;
        (Arc::new(Atlas::load(db, &file).await?), last_good_global(db).await?)
    };
    if let Some(text) = file.ok().filter(|text| *text != last_good) {
        app.write(Role::Owner.into(), async move |w| keep_global(w, &text).await).await?;
    }
    state.loaded = Some((atlas.clone(), text));
    Ok(atlas)
}

/// Loaded anew, which also shows what the owner's own SQLite client has done.
pub async fn fresh(app: &App) -> Result<Arc<Atlas>> {
    app.atlas.state.lock().await.loaded = None;
    current(app).await
}

pub(super) async fn keep_global(w: &mut Write<'_>, text: &str) -> Result<()> {
    if last_good_global(&mut w.tx.db).await? != text {
        sqlx::query!("REPLACE INTO global_policy (id, body) VALUES (1, ?)", text)
            .execute(&mut w.tx.db)
            .await?;
        w.log(Subject::default(), Change::PolicyUpdated { scope: "global".into() }).await?;
    }
    Ok(())
}
