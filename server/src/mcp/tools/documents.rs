//! Listing, reading and writing a project's documents.

use shared::{Document, DocumentEdit, DocumentSummary, DocumentVersion, Page, Section, excerpt};

use super::prelude::*;
use crate::{
    domain::{App, documents, paging::Window},
    error::Error,
};

/// How much of an answer's room the list of anchors may take.
const ANCHORS: usize = 3_000;

/// List a project's documents: specs, status, briefs, runbooks, ADRs.
#[derive(Deserialize, JsonSchema)]
pub struct DocList {
    project: String,
    #[serde(flatten)]
    paged: Paged,
}

impl Tool for DocList {
    const NAME: &str = "doc_list";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let (window, project) = (self.paged.window(100), self.project.trim().to_ascii_lowercase());
        let page = documents::list(&call.app, &project, window).await?;
        if page.items.is_empty() {
            return Ok(answer::empty(
                window.offset,
                "No documents. Create one with doc_update and base_version 0.",
            ));
        }
        let line =
            |it: &DocumentSummary| format!("- {} · relaybay://doc/{project}/{}", describe(it), it.name);
        Ok(answer::list(Self::NAME, &page, window.offset, "", line))
    }
}

/// Read a document or one section. A long one comes back as its outline.
#[derive(Deserialize, JsonSchema)]
pub struct DocGet {
    project: String,
    doc: String,
    /// A heading's anchor
    section: Option<String>,
    version: Option<u32>,
    /// Reads a long text in parts, from this character
    offset: Option<u32>,
}

impl Tool for DocGet {
    const NAME: &str = "doc_get";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let (section, version) = (given(self.section), self.version.filter(|version| *version > 0));
        let document =
            documents::get(&call.app, &self.project, &self.doc, section.as_deref(), version).await?;
        Ok(show(document, self.offset))
    }
}

pub async fn document_text(app: &App, project: &str, name: &str) -> Result<String> {
    Ok(show(documents::get(app, project, name, None, None).await?, None))
}

fn show(Document { summary, shown_version, body, outline }: Document, offset: Option<u32>) -> String {
    let older =
        (shown_version != summary.version).then(|| format!(" Below is the older version {shown_version}."));
    let header = format!(
        "{}. To change it, pass base_version={}.{}",
        describe(&summary),
        summary.version,
        older.unwrap_or_default()
    );
    let anchors = excerpt(&outline.iter().map(|section| &section.anchor).join(", "), ANCHORS);
    let whole = format!(
        "{header}\nSections: {}\n\n{}",
        if outline.is_empty() { "none" } else { &anchors },
        body.text
    );
    if answer::fits(&whole) || offset.is_some() || outline.len() < 2 {
        return answer::part(&format!("{} for version {shown_version}", DocGet::NAME), whole, offset);
    }

    let lead = format!(
        "{header}\nThe text has {} characters, too many for one answer. Call doc_get with `section` set to an anchor below, or with offset=0 to read all of it in parts.\n\n",
        body.text.chars().count()
    );
    let line = |Section { anchor, heading, level, characters }: &Section| {
        format!("{} {heading} · {anchor} · {characters} characters", "#".repeat(usize::from(*level)))
    };
    let down_to = |level: u8| Page {
        items: outline.iter().filter(|it| it.level <= level).cloned().collect(),
        more: false,
    };
    let fitted = (1..=6)
        .rev()
        .map(down_to)
        .filter(|page| page.items.len() > 1)
        .map(|page| (answer::fit(&page, &lead, line), page.items.len()));
    let ((lines, shown), _) =
        fitted.collect_vec().into_iter().find_or_last(|((_, shown), all)| shown == all).unwrap_or_default();
    let rest = (shown < outline.len()).then(|| {
        format!(
            "\n{} more headings are left out. A section's answer lists those within it.",
            outline.len() - shown
        )
    });
    format!("{lead}{lines}{}", rest.unwrap_or_default())
}

fn describe(DocumentSummary { name, title, kind, version, changed }: &DocumentSummary) -> String {
    format!("**{name}** “{title}” · {kind} · version {version} · changed {}", answer::mark(changed))
}

/// Write a document's next version, whole or one section. If it has changed since you read it, you get the current text to merge.
#[derive(Deserialize, JsonSchema)]
pub struct DocUpdate {
    project: String,
    /// A name such as spec or adr-001
    doc: String,
    /// Markdown
    body: String,
    reason: String,
    /// The version you read; 0 creates
    base_version: u32,
    /// Anchor of the section to replace, with its subsections
    section: Option<String>,
    title: Option<String>,
    kind: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for DocUpdate {
    const NAME: &str = "doc_update";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let Self { project, doc, body, reason, base_version, section, title, kind, who } = self;
        let edit = DocumentEdit {
            body,
            reason,
            base_version,
            section: given(section),
            title: given(title),
            kind: given(kind),
        };
        let saved = documents::update(&call.app, who.caller(&call)?, project, &doc, edit).await?;
        Ok(answer::written(saved, |documents::Saved { summary, is_new_version }| match summary.version {
            _ if !is_new_version => {
                format!("The text is unchanged, so no version was written: {}.", describe(&summary))
            }
            1 => format!("Created {}.", describe(&summary)),
            _ => format!("Saved {}.", describe(&summary)),
        }))
    }
}

/// List a document's versions, newest first. With both versions given, also their diff.
#[derive(Deserialize, JsonSchema)]
pub struct DocHistory {
    project: String,
    doc: String,
    from_version: Option<u32>,
    to_version: Option<u32>,
    offset: Option<u32>,
}

impl Tool for DocHistory {
    const NAME: &str = "doc_history";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let line = |DocumentVersion { version, made, section, reason, characters }: &DocumentVersion| {
            let section = section.as_ref().map_or("whole".into(), |anchor| format!("section {anchor}"));
            format!(
                "- v{version} · {} · {section} · “{reason}” · {characters} characters · base v{}",
                answer::mark(made),
                version - 1
            )
        };
        match (self.from_version, self.to_version) {
            (None, None) => {
                let window = Window::new(100, self.offset);
                let page = documents::history(&call.app, &self.project, &self.doc, window).await?;
                if page.items.is_empty() {
                    return Ok(answer::empty(window.offset, ""));
                }
                Ok(answer::list(Self::NAME, &page, window.offset, "", line))
            }
            (Some(from), Some(to)) => {
                let diff = documents::diff(&call.app, &self.project, &self.doc, from, to).await?.unified;
                let page = documents::history(&call.app, &self.project, &self.doc, Window::first(20)).await?;
                let older = if page.more {
                    "\nWithout the two versions, doc_history lists older ones too."
                } else {
                    ""
                };
                let diff = if diff.is_empty() {
                    "The two texts are the same.".into()
                } else {
                    answer::quote(diff.trim_end())
                };
                Ok(answer::part(
                    Self::NAME,
                    format!("{}{older}\n\n{diff}", page.items.iter().map(line).join("\n")),
                    self.offset,
                ))
            }
            _ => Err(Error::invalid(
                "A diff needs both `from_version` and `to_version`. Pass both, or neither.",
            )),
        }
    }
}
