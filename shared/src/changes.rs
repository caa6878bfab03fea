//! What a task's branch has changed in its repository.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Changes {
    pub branch: Option<String>,
    /// The checkout whose uncommitted work is included.
    pub folder: Option<String>,
    /// The commit that it is compared with.
    pub base: String,
    pub files: Vec<FileChange>,
    pub unlisted_files: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct FileChange {
    pub path: String,
    pub renamed_from: Option<String>,
    /// Lines added and removed. A file that is binary or over 1 MiB has none.
    pub lines: Option<(usize, usize)>,
}

/// A line of a diff. One with neither number starts a hunk.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct DiffLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// Its text in pieces, each with its kind of syntax, such as `keyword`, or an empty one.
    pub pieces: Vec<(String, String)>,
}
