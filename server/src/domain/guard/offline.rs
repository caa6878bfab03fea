//! The same guard inside `relaybay hook`, for when the server gives no answer. It only reads the database.

use shared::{Outcome, Ruling};

use super::{Call, Findings, Intent, Origin, OwnHome, act::Effect, conclude, for_client, project_of};
use crate::{
    domain::{atlas::Atlas, policy},
    error::Result,
    home::Home,
    store,
};

pub fn judge(home: &Home, origin: &Origin, call: &Call) -> Ruling {
    let intent = call.intent(&OwnHome::new(home));
    let (may_change, trespass) =
        (intent.acts.iter().any(|act| act.effect > Effect::Reads), intent.trespass.clone());
    if intent.acts.is_empty() || !home.database().exists() {
        return Findings::only(trespass).rule(None);
    }
    futures::executor::block_on(with_database(home, origin, call, intent)).unwrap_or_else(|_| {
        let mut ruling = Findings::only(trespass).rule(None);
        if may_change && ruling.decision == Outcome::Pass {
            ruling.decision = Outcome::Ask;
            ruling.reason = "relaybay guard: the stands cannot be read, and this may change one, so the owner must agree. `relaybay doctor` says what is wrong.".into();
        }
        for_client(ruling, origin.client)
    })
}

async fn with_database(home: &Home, origin: &Origin, call: &Call, intent: Intent) -> Result<Ruling> {
    let db = &mut store::read_only(&home.database()).await?;
    let findings = Findings::of(&Atlas::load(db, &policy::file::read_valid(home)).await?, intent);
    let project = if findings.depend_on_the_caller() { project_of(db, origin, call).await? } else { None };
    let judged = conclude(findings.rule(project.as_ref()), origin, call);
    // A full disk must not turn a refusal into silence.
    _ = judged.entry.map(|entry| entry.spool(home));
    Ok(judged.ruling)
}
