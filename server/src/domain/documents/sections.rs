//! A markdown text's sections. A `#` in code, a quotation or a list starts none.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use itertools::Itertools;
use pulldown_cmark::{Event, Options, Parser, Tag};
use shared::{Section, excerpt, limits};

use crate::error::{Error, Result};

/// What documents are read with, here and where they are rendered.
pub const MARKDOWN: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

pub struct Span {
    pub section: Section,
    pub whole: Range<usize>,
    heading_end: usize,
}

pub fn sections(text: &str) -> Vec<Span> {
    let (mut spans, mut depth, mut is_in_heading) = (Vec::<Span>::new(), 0, false);
    for (event, place) in Parser::new_ext(text, MARKDOWN).into_offset_iter() {
        match (event, spans.last_mut().filter(|_| is_in_heading)) {
            (Event::Start(Tag::Heading { level, .. }), _) if depth == 0 => {
                let section = Section {
                    anchor: String::new(),
                    heading: String::new(),
                    level: level as u8,
                    characters: 0,
                };
                let start = text[..place.start].rfind('\n').map_or(0, |end| end + 1);
                spans.push(Span { section, whole: start..text.len(), heading_end: place.end });
                (depth, is_in_heading) = (1, true);
            }
            (Event::Start(_), _) => depth += 1,
            (Event::End(_), _) => (depth, is_in_heading) = (depth - 1, is_in_heading && depth > 1),
            (Event::Text(words) | Event::Code(words) | Event::InlineHtml(words), Some(span)) => {
                span.section.heading += &words
            }
            (Event::SoftBreak, Some(span)) => span.section.heading.push(' '),
            _ => {}
        }
    }

    // Backwards, where the next heading of each level or a higher one starts.
    let mut next = [text.len(); 7];
    for Span { section, whole, .. } in spans.iter_mut().rev() {
        whole.end = next[usize::from(section.level)];
        next[usize::from(section.level)..].fill(whole.start);
        section.characters = text[whole.clone()].trim_end().chars().count();
        section.heading = excerpt(&section.heading, limits::TITLE);
    }
    let (mut taken, mut repeats) = (HashSet::new(), HashMap::new());
    for Span { section, .. } in &mut spans {
        let plain = anchor_of(&section.heading);
        let count = repeats.entry(plain.clone()).or_insert(1);
        section.anchor = plain.clone();
        while !taken.insert(section.anchor.clone()) {
            *count += 1;
            section.anchor = format!("{plain}-{count}");
        }
    }
    spans
}

fn anchor_of(heading: &str) -> String {
    let kept = heading
        .to_lowercase()
        .replace(|c: char| !(c.is_alphanumeric() || c.is_whitespace() || "-_".contains(c)), "");
    let anchor =
        kept.split(|c: char| c.is_whitespace() || c == '-').filter(|word| !word.is_empty()).join("-");
    if anchor.is_empty() { "section".into() } else { anchor }
}

/// By its anchor, or by its heading as that is written.
pub fn find(text: &str, wanted: &str) -> Result<Span> {
    let (mut spans, anchor) = (sections(text), anchor_of(wanted));
    match spans.iter().position(|span| span.section.anchor == anchor) {
        Some(at) => Ok(spans.swap_remove(at)),
        None if spans.is_empty() => {
            Err(Error::not_found("The document has no headings. Leave `section` out."))
        }
        None => Err(Error::not_found(format!(
            "There is no section `{}`. The anchors are: {}.",
            excerpt(wanted, limits::NAME),
            excerpt(&spans.iter().map(|span| &span.section.anchor).join(", "), limits::COMMENT),
        ))),
    }
}

impl Span {
    pub fn of<'a>(&self, text: &'a str) -> &'a str {
        text[self.whole.clone()].trim_end()
    }

    /// `text` with `body` in this section's place. Its heading stays unless `body` starts with one.
    pub fn replace(&self, text: &str, body: &str) -> String {
        let has_heading = sections(body).first().is_some_and(|first| first.whole.start == 0);
        let before = &text[..if has_heading { self.whole.start } else { self.heading_end }];
        let parts = [before.trim_end_matches('\n'), body, &text[self.whole.end..]];
        parts.into_iter().filter(|part| !part.is_empty()).join("\n\n")
    }
}
