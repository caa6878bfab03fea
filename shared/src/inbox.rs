//! Why a task needs the owner.

use serde::{Deserialize, Serialize};

use crate::{Card, SessionId, Stage, Status, Timestamp, keywords::keywords};

keywords! {
    /// In the order in which a row lists them.
    pub enum Reason {
        Question = "question",
        Plan = "plan",
        Review = "review",
        Reply = "reply",
        Waiting = "waiting",
        Warning = "warning",
        NotLogged = "not_logged",
    }
}

/// A reason that the owner has dismissed, or with `until` snoozed. It returns when it arises anew.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Muted {
    pub reason: Reason,
    pub until: Option<Timestamp>,
}

/// What the Inbox keeps on a task. The database holds this JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Attention {
    /// When a reason last arose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
    /// Since when its agent has been waiting for the owner, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits_since: Option<Timestamp>,
    /// The owner has answered since `waiting_on` was last written.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub answered: bool,
    /// What the rules said of the last move, if an agent made it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub muted: Vec<Muted>,
    /// The open ones, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Question {
    pub text: String,
    pub options: Vec<String>,
    /// It gets the answer even if the task is another session's.
    pub asker: Option<SessionId>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Reply {
    /// The text of the question.
    pub question: String,
    pub answer: String,
    #[serde(default)]
    pub keep_as_decision: bool,
}

impl Attention {
    /// If so, writing `waiting_on` again is a new question even in the same words.
    pub fn has_dealt_with_the_wait(&self) -> bool {
        self.answered || self.muted.iter().any(|muted| muted.reason == Reason::Waiting)
    }
}

impl Card {
    /// Whether `reason` holds, muted or not.
    pub fn has(&self, reason: Reason) -> bool {
        let open = self.stage != Stage::Done;
        match reason {
            _ if self.archived_at.is_some() => false,
            Reason::Question => open && !self.attention.questions.is_empty(),
            Reason::Plan => {
                open && self
                    .plan
                    .as_ref()
                    .is_some_and(|it| !it.accepted && !it.changes_asked && it.current.is_some())
            }
            Reason::Review => {
                matches!(self.stage, Stage::Review | Stage::Test) && self.review.is_some_and(|it| it.open > 0)
            }
            Reason::Reply => self.unread_replies > 0,
            Reason::Waiting => self.needs_owner,
            Reason::Warning => open && !self.attention.warnings.is_empty(),
            Reason::NotLogged => self.not_logged,
        }
    }

    /// Each reason that holds and is not dismissed, with the end of its snooze if it has had one.
    pub fn reasons(&self) -> impl Iterator<Item = (Reason, Option<&Timestamp>)> {
        Reason::ALL.iter().filter(|reason| self.has(**reason)).filter_map(|&reason| {
            match self.attention.muted.iter().find(|muted| muted.reason == reason) {
                Some(muted) => Some((reason, Some(muted.until.as_ref()?))),
                None => Some((reason, None)),
            }
        })
    }

    /// The reasons that are before the owner at `now`.
    pub fn due(&self, now: &Timestamp) -> Vec<Reason> {
        self.reasons()
            .filter(|(_, until)| until.is_none_or(|until| until <= now))
            .map(|(reason, _)| reason)
            .collect()
    }

    /// It has a reason, not dismissed, that an agent needs an answer to.
    pub fn waits_for_the_owner(&self) -> bool {
        self.reasons()
            .any(|(it, _)| matches!(it, Reason::Question | Reason::Plan | Reason::Review | Reason::Waiting))
    }

    /// Given its session's status: the agent has stopped, and cannot go on without the owner.
    pub fn holds_up(&self, session: Option<Status>) -> bool {
        let needs_an_answer = self.has(Reason::Question)
            || self.has(Reason::Plan)
            || self.has(Reason::Waiting) && !self.has(Reason::Review);
        session == Some(Status::Waiting) || session == Some(Status::Idle) && needs_an_answer
    }

    /// Sorts the Inbox: agents that are held up first, then whatever has waited longest.
    pub fn inbox_place(&self, session: Option<Status>) -> impl Ord + use<> {
        (!self.holds_up(session), session != Some(Status::Waiting), self.attention.since.clone(), self.id)
    }
}

/// What a row shows beyond its card.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct InboxDetail {
    pub plan_steps: Vec<String>,
    pub plan_revision: i64,
    /// The start of each of the ten latest unread replies, oldest first.
    pub replies: Vec<String>,
    /// The latest report's first line.
    pub report: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct InboxRow {
    /// As of the answer. Empty if all are snoozed.
    pub reasons: Vec<Reason>,
    pub card: Card,
    #[serde(flatten)]
    pub detail: InboxDetail,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Mute {
    /// Snoozes the reason for this long. Without it, the reason is dismissed.
    pub minutes: Option<u16>,
}
