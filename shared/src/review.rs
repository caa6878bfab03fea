//! The checklist by which the owner accepts a task, and its screenshots.

use serde::{Deserialize, Serialize};

use crate::{Actor, AttachmentId, Comment, Mark, Markdown, Timestamp, keywords::keywords};

keywords! {
    pub enum ReviewStatus {
        Open = "open",
        Accepted = "accepted",
        Rejected = "rejected",
    }
}

/// The database holds a task's steps as this JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ReviewStep {
    pub title: String,
    pub details: Option<Markdown>,
    pub status: ReviewStatus,
    pub decided: Option<Mark>,
    /// Goes up whenever an agent changes the step. A decision names the revision that it is about.
    pub revision: i64,
}

/// What a card shows of its review.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ReviewSummary {
    pub open: usize,
    pub accepted: usize,
    pub rejected: usize,
}

impl ReviewSummary {
    pub fn of(steps: &[ReviewStep]) -> Option<Self> {
        let count = |status| steps.iter().filter(|step| step.status == status).count();
        (!steps.is_empty()).then(|| Self {
            open: count(ReviewStatus::Open),
            accepted: count(ReviewStatus::Accepted),
            rejected: count(ReviewStatus::Rejected),
        })
    }

    /// Such as `1/3`.
    pub fn progress(self) -> String {
        format!("{}/{}", self.accepted, self.open + self.accepted + self.rejected)
    }

    pub fn is_passed(self) -> bool {
        self.open + self.rejected == 0
    }
}

/// A screenshot. Its bytes are at `/api/v1/attachments/{id}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Attachment {
    pub id: AttachmentId,
    /// The number of the review step that it shows.
    pub step: Option<u32>,
    pub filename: Option<String>,
    pub media_type: String,
    pub bytes: i64,
    pub caption: Option<Markdown>,
    pub author: Actor,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Review {
    pub steps: Vec<ReviewStep>,
    pub attachments: Vec<Attachment>,
    /// The owner's comments on steps, oldest first.
    pub comments: Vec<Comment>,
}

keywords! {
    pub enum Verdict {
        Accept = "accept",
        Reject = "reject",
        /// Leaves the step as it is.
        Comment = "comment",
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct StepDecision {
    /// The step's number, from 1.
    pub step: u32,
    /// The revision that the owner has seen. The decision is refused if the step has changed since.
    pub revision: i64,
    pub verdict: Verdict,
    pub text: Option<String>,
}
