//! Which of a board's cards are shown. It is kept in the URL.

use leptos::prelude::*;
use leptos_router::params::ParamsMap;
use shared::{Card, SessionId, Size, Stage, Status};

use super::{board::Slot, clock::Clock, sessions::Sessions};
use crate::api::encode;

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub text: String,
    pub needs_me: bool,
    pub blocked: bool,
    pub agent: Option<SessionId>,
    pub size: Option<Size>,
}

impl Filter {
    pub fn read(query: &ParamsMap) -> Self {
        Self {
            text: query.get("q").unwrap_or_default(),
            needs_me: query.get_str("needs") == Some("me"),
            blocked: query.get_str("blocked") == Some("true"),
            agent: query.get_str("agent").and_then(|id| id.parse().ok()).map(SessionId),
            size: query.get_str("size").and_then(Size::parse),
        }
    }

    /// `path` with this filter, and with the panel of `task`.
    pub fn url(&self, path: &str, task: Option<&str>) -> String {
        let parameters = [
            // The router decodes a value twice.
            (!self.text.is_empty()).then(|| format!("q={}", encode(&self.text.replace('%', "%25")))),
            self.needs_me.then(|| "needs=me".into()),
            self.blocked.then(|| "blocked=true".into()),
            self.agent.map(|id| format!("agent={id}")),
            self.size.map(|size| format!("size={size}")),
            task.map(|key| format!("task={key}")),
        ];
        let query = parameters.into_iter().flatten().collect::<Vec<_>>().join("&");
        if query.is_empty() { path.into() } else { format!("{path}?{query}") }
    }

    pub fn test(self, sessions: Sessions, clock: Clock) -> impl Fn(&Slot) -> bool {
        let words: Vec<_> = self.text.split_whitespace().map(str::to_lowercase).collect();
        let now = self.needs_me.then(|| clock.now());
        let fits = move |card: &Card| {
            let session = card.session.as_ref().map(|it| it.id);
            let is_open = card.stage != Stage::Done;
            let is_prompted =
                || is_open && session.and_then(|id| sessions.status(id)) == Some(Status::Waiting);
            now.as_ref().is_none_or(|now| !card.due(now).is_empty() || is_prompted())
                && (!self.blocked || is_open && card.open_blockers().is_some())
                && (self.agent.is_none() || session == self.agent)
                && (self.size.is_none() || card.size == self.size)
        };
        move |slot| words.iter().all(|word| slot.text.contains(word)) && slot.card.with_untracked(&fits)
    }
}
