//! A markdown text's sections. A `#` in code, a quotation or a list starts none.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use itertools::Itertools;
use pulldown_cmark::{Event, Options, Parser, Tag};
use shared::{Section, excerpt, limits};

use crate::error::{Error, Result};

/// What markdown is read with, here and where it is rendered.
pub const MARKDOWN: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);

/// The front matter, and the rest. The parser would also take two rules further down for some.
pub fn split_front_matter(text: &str) -> (&str, &str) {
    let first = text
        .starts_with("---")
        .then(|| Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter().next());
    match first.flatten() {
        Some((Event::Start(Tag::MetadataBlock(_)), place)) => text.split_at(place.end),
        _ => ("", text),
    }
}

pub struct Span {
    pub section: Section,
    pub whole: Range<usize>,
    heading_end: usize,
}

pub fn sections(text: &str) -> Vec<Span> {
    let (mut spans, mut depth, mut is_in_heading) = (Vec::<Span>::new(), 0, false);
    let (front, rest) = split_front_matter(text);
    for (event, place) in Parser::new_ext(rest, MARKDOWN).into_offset_iter() {
        let place = front.len() + place.start..front.len() + place.end;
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
            // A comment or an image, unlike the `<T>` of a type.
            (Event::InlineHtml(tag), _) if tag.contains(' ') => {}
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

/// By its anchor, or by its heading if no other has the same.
pub fn find(text: &str, wanted: &str) -> Result<Span> {
    let (mut spans, name) = (sections(text), wanted.trim().trim_start_matches('#').trim_start());
    let by_heading = || {
        spans
            .iter()
            .positions(|span| span.section.heading.to_lowercase() == name.to_lowercase())
            .exactly_one()
            .ok()
    };
    match spans.iter().position(|span| span.section.anchor == name).or_else(by_heading) {
        Some(at) => Ok(spans.swap_remove(at)),
        None if spans.is_empty() => {
            Err(Error::not_found("The document has no headings. Leave `section` out."))
        }
        None => Err(Error::not_found(format!(
            "There is no one section `{}`. The anchors are: {}.",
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
    pub fn replace(&self, text: &str, body: &str) -> Result<String> {
        let has_heading = sections(body).first().is_some_and(|first| first.whole.start == 0);
        let (start, after) =
            (if has_heading { self.whole.start } else { self.heading_end }, &text[self.whole.end..]);
        if text[start..self.whole.end].trim() == body.trim() {
            return Ok(text.into());
        }
        let new = [text[..start].trim_end_matches('\n'), body, after]
            .into_iter()
            .filter(|part| !part.is_empty())
            .join("\n\n");
        if !after.is_empty() && !sections(&new).iter().any(|span| span.whole.start == new.len() - after.len())
        {
            return Err(Error::invalid(
                "`body` leaves a code fence or an HTML comment open, which would swallow the sections after it. Close it.",
            ));
        }
        Ok(new)
    }
}

/// The headings that `old` has and `new` lacks.
pub fn lost(old: &str, new: &str) -> Option<String> {
    let kept: HashSet<_> = sections(new).into_iter().map(|span| span.section.heading).collect();
    let lost =
        sections(old).into_iter().map(|span| span.section.heading).filter(|heading| !kept.contains(heading));
    Some(excerpt(&lost.map(|heading| format!("“{heading}”")).join(", "), limits::REFERENCE))
        .filter(|all| !all.is_empty())
}
