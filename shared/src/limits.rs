//! The most that each kind of text may hold, in characters.

pub const SLUG: usize = 63;
/// Names of projects, sessions, trackers and people, and issue keys.
pub const NAME: usize = 100;
/// Titles and hook session ids. A report's summary is cut to this length.
pub const TITLE: usize = 200;
pub const SOURCE: usize = 300;
/// A task's short fields, a project's description and path, and a decision.
pub const NOTE: usize = 2_000;
pub const COMMENT: usize = 4_000;
/// A task's description and progress, and the rules' guidance and template.
pub const PROSE: usize = 20_000;
pub const REPORT: usize = 200_000;
