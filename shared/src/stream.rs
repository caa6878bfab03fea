//! The messages of `/api/v1/events`.

use serde::{Deserialize, Serialize};

use crate::{Card, Event, EventId, HandoffSummary, InboxDetail, Presence, Project, Session};

/// The `data` of one server-sent event. Its SSE name is the same as its `kind`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StreamMessage {
    /// First on every stream: each event after `from` will follow.
    Ready {
        from: EventId,
        /// Names the board that this server holds, so that an open one can tell it is outdated.
        build: String,
    },
    /// The events up to `from` will not be replayed. Load everything again.
    Resync {
        from: EventId,
    },
    Update(Box<LiveEvent>),
    /// What the session with this hook id, or the run of the handoff with this id, is doing now.
    /// It is in no log, and is not replayed.
    Presence {
        hook_id: String,
        presence: Presence,
    },
    /// `/holdups` has changed. Only the owner's streams get this.
    Holdups,
    /// Sent in silence, so that a dead connection can be told from a quiet one.
    Ping,
}

impl StreamMessage {
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Ready { .. } => "ready",
            Self::Resync { .. } => "resync",
            Self::Update(_) => "update",
            Self::Presence { .. } => "presence",
            Self::Holdups => "holdups",
            Self::Ping => "ping",
        }
    }

    /// What to send as `Last-Event-ID` in order to go on after this message.
    pub fn cursor(&self) -> Option<EventId> {
        match self {
            Self::Ready { from, .. } | Self::Resync { from } => Some(*from),
            Self::Update(update) => Some(update.event.id),
            Self::Presence { .. } | Self::Holdups | Self::Ping => None,
        }
    }
}

/// The longest that a healthy stream stays silent.
pub const PING_SECONDS: u32 = 15;

/// An event and what it changed, as that stood when the event was sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct LiveEvent {
    pub event: Event,
    pub card: Option<Card>,
    /// Comes with a card that has a reason to be in the Inbox.
    pub inbox: Option<InboxDetail>,
    pub project: Option<Project>,
    pub handoff: Option<HandoffSummary>,
    pub sessions: Vec<Session>,
}
