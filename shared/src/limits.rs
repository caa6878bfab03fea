//! The most that each kind of text may hold, in characters, and the most items in a list.

/// An access field's name.
pub const WORD: usize = 40;
pub const STAND_NAME: usize = 60;
pub const SLUG: usize = 63;
/// Names of projects, sessions, trackers and people, and issue keys.
pub const NAME: usize = 100;
/// Titles and hook session ids. A report's summary is cut to this length.
pub const TITLE: usize = 200;
/// A decision's source, a step's outcome and deviation, and the reason for a plan.
pub const REMARK: usize = 300;
/// A stand's URL and each of its access values.
pub const REFERENCE: usize = 500;
/// A task's short fields, a project's description and path, a decision, a plan step's details
/// and a caption.
pub const NOTE: usize = 2_000;
pub const QUESTION: usize = 2_000;
pub const COMMENT: usize = 4_000;
pub const STAND_NOTES: usize = 4_000;
pub const NOTE_BODY: usize = 8_000;
pub const REVIEW_STEP: usize = 10_000;
/// A task's description and progress, the rules' guidance and template, and a block.
pub const PROSE: usize = 20_000;
/// What a handoff's target says of its work.
pub const RESULT: usize = 100_000;
/// A report, and a handoff's description.
pub const REPORT: usize = 200_000;
pub const DOCUMENT: usize = 2_000_000;

pub const PLAN_STEPS: usize = 30;
pub const REVIEW_STEPS: usize = 50;
pub const TODO_ITEMS: usize = 50;
pub const ACCESS_FIELDS: usize = 20;
/// A stand's access entries, and the names by which the guard knows it.
pub const STAND_NAMES: usize = 50;
/// In one project.
pub const STANDS: usize = 200;
/// In each of a handoff's lists.
pub const HANDOFF_ITEMS: usize = 200;
/// In one project, and in the global scope.
pub const BLOCKS: usize = 50;
/// A query's further words are left out.
pub const QUERY_WORDS: usize = 12;
pub const HITS: u32 = 50;
/// A question's options, each of which has a digit key, and a task's open questions.
pub const OPTIONS: usize = 9;
pub const BLOCKERS: usize = 50;
