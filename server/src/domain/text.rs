//! The door through which all stored text comes: tidied, held to its field's limit, and scanned for secrets.
//!
//! Use cases call this before they queue a write, so that no other writer waits for it.

use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use itertools::Itertools;
use shared::Edit;

use super::secrets::{self, Scan};
use crate::error::{Error, Result};

/// What one field accepts.
#[derive(Clone, Copy)]
pub struct Rule {
    field: &'static str,
    max: usize,
    form: Form,
    scan: Scan,
}

#[derive(Clone, Copy)]
enum Form {
    Line,
    Block,
    Url,
}

/// One line: a line break or other control character becomes a space.
pub const fn line(field: &'static str, max: usize) -> Rule {
    Rule { field, max, form: Form::Line, scan: Scan::Unmistakable }
}

pub const fn block(field: &'static str, max: usize) -> Rule {
    Rule { field, max, form: Form::Block, scan: Scan::Unmistakable }
}

/// An `http` or `https` address that reads as what it is.
pub const fn url(field: &'static str, max: usize) -> Rule {
    Rule { field, max, form: Form::Url, scan: Scan::Unmistakable }
}

impl Rule {
    pub const fn thorough(self) -> Self {
        Self { scan: Scan::Thorough, ..self }
    }

    pub fn required(self, text: &str) -> Result<String> {
        let missing = || Error::invalid(format!("`{}` is empty. Give it some text.", self.field));
        self.optional(Some(text))?.ok_or_else(missing)
    }

    /// Blank text counts as none.
    pub fn optional(self, text: Option<impl AsRef<str>>) -> Result<Option<String>> {
        let Self { field, max, form, scan } = self;
        let text = text.as_ref().map_or("", |text| text.as_ref().trim());
        if text.chars().all(|c| c.is_whitespace() || is_invisible(c)) {
            return Ok(None);
        }
        let text = match form {
            Form::Line => text.split(breaks_line).map(str::trim).filter(|part| !part.is_empty()).join(" "),
            Form::Block | Form::Url => text.replace("\r\n", "\n"),
        };
        let length = text.chars().count();
        if length > max {
            return Err(Error::invalid(format!(
                "`{field}` is {length} characters long and the limit is {max}. Shorten it."
            )));
        }
        secrets::refuse(field, &text, scan)?;
        if matches!(form, Form::Url) && !is_plain_web_address(&text) {
            return Err(Error::invalid(format!(
                "`{field}` must be an http:// or https:// address with no spaces or invisible characters."
            )));
        }
        Ok(Some(text))
    }

    /// Blank text clears the field.
    pub fn edit(self, edit: Edit<String>) -> Result<Edit<String>> {
        edit.map(|text| self.optional(text)).transpose()
    }
}

fn breaks_line(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

fn is_invisible(c: char) -> bool {
    c.is_control() || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

fn is_plain_web_address(text: &str) -> bool {
    let scheme = text.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https"))
        && !text.chars().any(|c| c.is_whitespace() || is_invisible(c))
        && url::Url::parse(text).is_ok()
}
