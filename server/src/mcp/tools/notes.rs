//! Adding, changing and reading memory notes.

use shared::{NewNote, Note, NoteFields, NoteId, NoteKind, NoteScope, excerpt};

use super::prelude::*;
use crate::{
    domain::notes::{self, Added, Candidate, Likeness},
    error::Error,
};

/// Remember something for later sessions. Without `op`, similar notes are listed first, for you to choose one.
#[derive(Deserialize, JsonSchema)]
pub struct MemoryAdd {
    scope: NoteScope,
    kind: NoteKind,
    title: String,
    body: String,
    project: Option<String>,
    role: Option<String>,
    tags: Option<Vec<String>>,
    source: Option<String>,
    /// Date to check it again
    review_at: Option<String>,
    op: Option<Operation>,
    /// Note to update or supersede
    target: Option<i64>,
    base_version: Option<u32>,
    #[serde(default)]
    force_new: bool,
    #[serde(flatten)]
    who: Who,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Add,
    Update,
    Supersede,
    Noop,
}

impl Tool for MemoryAdd {
    const NAME: &str = "memory_add";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let fields = NoteFields {
            kind: Some(self.kind),
            title: Some(self.title),
            body: Some(self.body),
            tags: self.tags,
            source: clearing(self.source),
            review_at: clearing(self.review_at),
        };
        let caller = self.who.caller(&call)?;
        let target = self
            .target
            .map(NoteId)
            .ok_or_else(|| Error::invalid("This `op` needs `target`, the id of a note."));
        let (likeness, supersedes) = match self.op {
            Some(Operation::Noop) => return Ok("Nothing was written.".into()),
            Some(Operation::Update) => {
                let base = self.base_version.ok_or_else(|| {
                    Error::invalid("op=update needs `base_version`, the number in the note's v<n>.")
                });
                return Ok(answer::written(
                    notes::update(&call.app, caller, target?, base?, fields).await?,
                    updated,
                ));
            }
            Some(Operation::Supersede) => (Likeness::Never, Some(target?)),
            Some(Operation::Add) if self.force_new => (Likeness::Never, None),
            Some(Operation::Add) => (Likeness::Strong, None),
            None if self.target.is_some_and(|id| id > 0) => {
                return Err(Error::invalid("`target` needs `op`: update or supersede."));
            }
            None => (Likeness::AnyWord, None),
        };
        let new = NewNote {
            scope: self.scope,
            project: given(self.project),
            role: given(self.role),
            fields,
            supersedes,
        };
        let added = notes::add(&call.app, caller, new, likeness).await?;
        match &added.value {
            Added::HeldBack(alike) if likeness == Likeness::Strong => Err(Error::conflict(choices(alike))),
            _ => Ok(answer::written(added, |added| match added {
                Added::HeldBack(alike) => choices(&alike),
                Added::Note(note) => {
                    let replaces = supersedes.map(|old| format!(" It supersedes #{old}."));
                    format!("Added note {}.{}", describe(&note), replaces.unwrap_or_default())
                }
            })),
        }
    }
}

fn choices(candidates: &[Candidate]) -> String {
    let line = |candidate: &Candidate| {
        let Note { id, version, title, body, .. } = &candidate.note;
        let strong = if candidate.is_strong() { " (strong match)" } else { "" };
        let first_line = excerpt(body.text.lines().next().unwrap_or_default(), 200);
        format!(
            "- #{id} v{version} “{title}” · similarity {:.2}{strong} · “{first_line}”",
            candidate.similarity
        )
    };
    format!(
        "Nothing was written, because these notes may say the same:\n{}\nCall memory_add again with `op`:\n\
         - update, with `target` and `base_version`, rewrites that note\n\
         - supersede, with `target`, replaces it and keeps it in history\n\
         - add writes a separate note, and beside a strong match needs force_new=true\n\
         - noop, if it is known already",
        candidates.iter().map(line).join("\n")
    )
}

/// Change a note. "-" clears tags and review_at.
#[derive(Deserialize, JsonSchema)]
pub struct MemoryUpdate {
    id: i64,
    base_version: u32,
    title: Option<String>,
    body: Option<String>,
    tags: Option<Vec<String>>,
    review_at: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for MemoryUpdate {
    const NAME: &str = "memory_update";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let Self { id, base_version, title, body, tags, review_at, who } = self;
        let fields = NoteFields {
            title: given(title),
            body: given(body),
            tags,
            review_at: clearing(review_at),
            ..NoteFields::default()
        };
        Ok(answer::written(
            notes::update(&call.app, who.caller(&call)?, NoteId(id), base_version, fields).await?,
            updated,
        ))
    }
}

/// Read a note in full, by the id that memory_search gives.
#[derive(Deserialize, JsonSchema)]
pub struct MemoryGet {
    id: i64,
}

impl Tool for MemoryGet {
    const NAME: &str = "memory_get";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let note = notes::recall(&call.app, NoteId(self.id)).await?;
        let ended = note.superseded_by.zip(note.superseded_at.as_ref());
        let facts = [
            Some(format!("Note {}", describe(&note))),
            Some(format!("Written {}", answer::mark(&note.made))),
            (note.version > 1).then(|| format!("Changed {}", answer::mark(&note.changed))),
            ended.map(|(newer, at)| format!("Valid until {}, superseded by #{newer}", answer::time(at))),
            note.source.as_ref().map(|source| format!("Source: {source}")),
            (!note.tags.is_empty()).then(|| format!("Tags: {}", note.tags.join(", "))),
            note.review_at.as_ref().map(|day| {
                format!(
                    "Review on {day}{}",
                    if note.is_due { " (due: check that it still holds)" } else { "" }
                )
            }),
            Some(format!("Read count: {}", note.read_count)),
            Some(answer::quote(&note.body.text)),
        ];
        Ok(facts.iter().flatten().join("\n"))
    }
}

fn updated(note: Note) -> String {
    format!("Updated note {}.", describe(&note))
}

fn describe(note: &Note) -> String {
    let whose = note.project.as_ref().map(|slug| &slug.0).or(note.role.as_ref());
    let whose = whose.map(|whose| format!(" {whose}")).unwrap_or_default();
    format!(
        "#{} v{} “{}” · scope {}{whose} · kind {}",
        note.id, note.version, note.title, note.scope, note.kind
    )
}
