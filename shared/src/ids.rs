//! Newtypes for everything that names a row, and for times.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! newtypes {
    ($inner:ty, $derives:meta: $($(#[$doc:meta])* $name:ident,)+) => {$(
        $(#[$doc])*
        #[$derives]
        #[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "server", derive(sqlx::Type, utoipa::ToSchema), sqlx(transparent))]
        pub struct $name(pub $inner);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}

newtypes! { i64, derive(Clone, Copy):
    AttachmentId,
    CommentId,
    DecisionId,
    /// Events are numbered in the order in which they were committed.
    EventId,
    NoteId,
    ProjectId,
    ProposalId,
    ReportId,
    SessionId,
    StandId,
    TaskId,
}

newtypes! { String, derive(Clone):
    /// `h_` and a ULID.
    HandoffId,
    /// A project's name in keys and URLs: lowercase letters, digits and dashes.
    Slug,
    /// A project's slug and the task's number in it, such as `acme-shop-12`.
    TaskKey,
    /// RFC 3339 in UTC, always with milliseconds, so that text order is time order.
    Timestamp,
}

impl TaskKey {
    /// The slug that it starts with.
    pub fn project(&self) -> &str {
        self.0.rsplit_once('-').map_or("", |(slug, _)| slug)
    }
}
