//! Comments between the owner and an agent.

use serde::{Deserialize, Serialize};

use crate::{Actor, CommentId, Markdown, Timestamp};

/// When a comment reached a stage on its way, and with whom.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Mark {
    pub at: Timestamp,
    pub by: Actor,
}

/// The owner's comment is sent, then delivered, then read. An agent's reply is only ever read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Comment {
    pub id: CommentId,
    pub author: Actor,
    pub body: Markdown,
    pub in_reply_to: Option<CommentId>,
    /// The number of the review step that it is about.
    pub step: Option<u32>,
    pub created_at: Timestamp,
    pub delivered: Option<Mark>,
    pub read: Option<Mark>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewComment {
    pub body: String,
}
