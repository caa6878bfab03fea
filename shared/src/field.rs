//! A task's editable fields: the one list behind validation, the task schema and the board's editor.

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Size, Stage, keywords::keywords, limits};

keywords! {
    pub enum Field {
        Title = "title",
        Stage = "stage",
        StageNote = "stage_note",
        Size = "size",
        Priority = "priority",
        BlockedBy = "blocked_by",
        WaitingOn = "waiting_on",
        NextStep = "next_step",
        Branch = "branch",
        DocPath = "doc_path",
        Description = "description",
        Progress = "progress",
        TrackerName = "tracker_name",
        TrackerRef = "tracker_ref",
        TrackerUrl = "tracker_url",
        TrackerLogged = "tracker_logged",
    }
}

/// What a field holds. The number is the most characters that it takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FieldKind {
    Line(usize),
    Text(usize),
    Markdown(usize),
    Url(usize),
    Stage,
    Size,
    Integer,
    Flag,
    Tasks,
}

pub struct FieldSpec {
    pub label: &'static str,
    pub kind: FieldKind,
    pub about: &'static str,
}

impl Field {
    #[rustfmt::skip]
    pub const fn spec(self) -> FieldSpec {
        use FieldKind::{Flag, Integer, Line, Markdown, Text, Url};
        use limits::{NAME, NOTE, PROSE, TITLE};
        let (label, kind, about) = match self {
            Self::Title => ("Title", Line(TITLE), "What the task is, in a line"),
            Self::Stage => ("Stage", FieldKind::Stage, "A new value moves the task"),
            Self::StageNote => ("Stage note", Text(NOTE), "Shown beside the stage until the next move"),
            Self::Size => ("Size", FieldKind::Size, "How much work it is"),
            Self::Priority => ("Priority", Integer, "Higher is listed first; 0 by default"),
            Self::BlockedBy => ("Blocked by", FieldKind::Tasks, "The tasks that must be done first, of any project"),
            Self::WaitingOn => ("Waiting on", Text(NOTE), "Who acts next"),
            Self::NextStep => ("Next step", Text(NOTE), "What happens next; stale after a move until written again"),
            Self::Branch => ("Branch", Line(NOTE), "The git branch"),
            Self::DocPath => ("Document", Line(NOTE), "Where the task's document is"),
            Self::Description => ("Description", Markdown(PROSE), "What to do and why"),
            Self::Progress => ("Progress", Markdown(PROSE), "A running summary of everything done so far"),
            Self::TrackerName => ("Tracker", Line(NAME), "The issue tracker's name"),
            Self::TrackerRef => ("Issue", Line(NAME), "The issue's key, such as ENG-12"),
            Self::TrackerUrl => ("Issue link", Url(NOTE), "The issue's address"),
            Self::TrackerLogged => ("Work logged", Flag, "Whether the work is logged in the tracker"),
        };
        FieldSpec { label, kind, about }
    }

    pub const fn can_be_cleared(self) -> bool {
        !matches!(self, Self::Title | Self::Stage | Self::Priority | Self::TrackerLogged)
    }
}

/// `None` leaves a field as it is, `Some(None)` clears it, and `Some(Some(_))` sets it.
pub type Edit<T> = Option<Option<T>>;

/// Tells an explicit `null` from a field that was left out.
pub(crate) fn edit<'de, T: Deserialize<'de>, D: Deserializer<'de>>(value: D) -> Result<Edit<T>, D::Error> {
    Option::deserialize(value).map(Some)
}

/// For a field that cannot be cleared.
fn not_null<'de, T: Deserialize<'de>, D: Deserializer<'de>>(value: D) -> Result<Option<T>, D::Error> {
    Option::deserialize(value)?.map(Some).ok_or_else(|| serde::de::Error::custom("it cannot be cleared"))
}

/// Values for a task's fields. One that is left out stays as it is; `null` or `""` clears it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TaskFields {
    /// Required for a new task.
    #[serde(deserialize_with = "not_null", skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(deserialize_with = "not_null", skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub stage_note: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub size: Option<Option<Size>>,
    #[serde(deserialize_with = "not_null", skip_serializing_if = "Option::is_none")]
    pub priority: Option<i32>,
    /// Task keys. They replace those before.
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<Option<Vec<String>>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub waiting_on: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub next_step: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub branch: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub doc_path: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub description: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub progress: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub tracker_name: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub tracker_ref: Option<Option<String>>,
    #[serde(deserialize_with = "edit", skip_serializing_if = "Option::is_none")]
    pub tracker_url: Option<Option<String>>,
    #[serde(deserialize_with = "not_null", skip_serializing_if = "Option::is_none")]
    pub tracker_logged: Option<bool>,
}

impl TaskFields {
    /// The slot of `field`, if it holds text that can be cleared.
    pub fn text_mut(&mut self, field: Field) -> Option<&mut Edit<String>> {
        Some(match field {
            Field::StageNote => &mut self.stage_note,
            Field::WaitingOn => &mut self.waiting_on,
            Field::NextStep => &mut self.next_step,
            Field::Branch => &mut self.branch,
            Field::DocPath => &mut self.doc_path,
            Field::Description => &mut self.description,
            Field::Progress => &mut self.progress,
            Field::TrackerName => &mut self.tracker_name,
            Field::TrackerRef => &mut self.tracker_ref,
            Field::TrackerUrl => &mut self.tracker_url,
            Field::Title
            | Field::Stage
            | Field::Size
            | Field::Priority
            | Field::BlockedBy
            | Field::TrackerLogged => {
                return None;
            }
        })
    }
}
