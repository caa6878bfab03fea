//! Binding sessions to tasks. Here `session` names the target, not the caller.

use shared::BindSession;

use super::prelude::*;
use crate::domain::sessions::{self, Bound};

/// Show a session as the one that works on a task. A plain name on a task with a desktop session becomes
/// that session's alias.
#[derive(Deserialize, JsonSchema)]
pub struct TaskBindSession {
    task: String,
    /// The desktop id (local_…) or name of the session to bind
    session: String,
    session_title: Option<String>,
    /// Ignored here
    hook_session: Option<String>,
}

impl Tool for TaskBindSession {
    const NAME: &str = "task_bind_session";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let target = BindSession { session: self.session, session_title: given(self.session_title) };
        let mut bound = sessions::bind(&call.app, call.caller(), self.task, target).await?;
        if given(self.hook_session).is_some() {
            bound.warnings.push("Note: hook_session is not linked here. Pass it on your own writes.".into());
        }
        Ok(answer::written(bound, |(card, bound)| {
            let (task, session) = (answer::task(&card), card.session.iter().join(""));
            match bound {
                Bound::Newly => format!("Bound {session} to {task}."),
                Bound::Already => format!("No changes: {task} is already bound to {session}."),
                Bound::Aliased(alias) => {
                    format!("{task} stays bound to {session}; “{alias}” is now its alias.")
                }
                Bound::NameTaken => {
                    format!("No changes: {task} is already bound to {session}; pass your local id.")
                }
            }
        }))
    }
}

/// Take the bound session off a task. The task's history keeps the binding.
#[derive(Deserialize, JsonSchema)]
pub struct TaskUnbindSession {
    task: String,
    /// Fail unless this session (desktop id or name) is the bound one
    session: Option<String>,
}

impl Tool for TaskUnbindSession {
    const NAME: &str = "task_unbind_session";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let unbound = sessions::unbind(&call.app, call.caller(), self.task, given(self.session)).await?;
        Ok(answer::written(unbound, |(card, session)| match session {
            Some(session) => format!("Unbound {session} from {}.", answer::task(&card)),
            None => format!("No changes: no session is bound to {}.", answer::task(&card)),
        }))
    }
}
