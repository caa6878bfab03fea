//! The door through which all stored text comes: tidied, held to its field's limit, and scanned for secrets.
//!
//! Use cases call this before they queue a write, so that no other writer waits for it.

use std::sync::Arc;

use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use itertools::Itertools;
use shared::{Edit, TaskKey};

use super::{
    App,
    atlas::{self, Scope},
    policy::Policy,
    secrets::{self, Exemptions, Scan},
};
use crate::error::{Error, Result};

/// With the exemptions of the policy where the text is to be kept. The default has none.
#[derive(Default)]
pub struct Door {
    exemptions: Arc<Exemptions>,
    scan: Scan,
}

/// What one field accepts.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    door: &'a Door,
    field: &'a str,
    max: usize,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Line,
    Block,
    Url,
    Handle,
}

impl Door {
    pub fn under(policy: &Policy) -> Self {
        Self { exemptions: policy.exemptions.clone(), ..Self::default() }
    }

    pub async fn global(app: &App) -> Result<Self> {
        Ok(Self::under(atlas::current(app).await?.policy(Scope::Global)))
    }

    /// The use case itself says so if there is no such project.
    pub async fn of_project(app: &App, project: &str) -> Result<Self> {
        Ok(Self::under(atlas::current(app).await?.policy_in(project)))
    }

    pub async fn of_scope(app: &App, project: Option<&str>) -> Result<Self> {
        match project {
            Some(project) => Self::of_project(app, project).await,
            None => Self::global(app).await,
        }
    }

    pub async fn of_task(app: &App, task: &str) -> Result<Self> {
        let key = match task.trim().trim_start_matches('#').parse::<i64>() {
            Ok(id) => {
                sqlx::query_scalar!("SELECT key FROM task WHERE id = ?", id)
                    .fetch_optional(app.store.pool())
                    .await?
            }
            Err(_) => Some(TaskKey(task.into())),
        };
        Self::of_project(app, key.unwrap_or_default().project()).await
    }

    /// For text that every later agent will read.
    pub fn thorough(self) -> Self {
        Self { scan: Scan::Thorough, ..self }
    }

    /// One line: a line break or other control character becomes a space.
    pub fn line<'a>(&'a self, field: &'a str, max: usize) -> Rule<'a> {
        Rule { door: self, field, max, form: Form::Line }
    }

    pub fn block<'a>(&'a self, field: &'a str, max: usize) -> Rule<'a> {
        Rule { door: self, field, max, form: Form::Block }
    }

    /// An `http` or `https` address that reads as what it is.
    pub fn url<'a>(&'a self, field: &'a str, max: usize) -> Rule<'a> {
        Rule { door: self, field, max, form: Form::Url }
    }

    /// A name that goes into URLs. It is kept in lower case.
    pub fn handle<'a>(&'a self, field: &'a str, max: usize) -> Rule<'a> {
        Rule { door: self, field, max, form: Form::Handle }
    }

    /// For a value that the `name` of its own field gives away.
    pub fn refuse_by_name(&self, field: &str, name: &str, value: &str) -> Result<()> {
        secrets::refuse_by_name(field, name, value, &self.exemptions)
    }
}

impl Rule<'_> {
    pub fn required(self, text: &str) -> Result<String> {
        let missing = || Error::invalid(format!("`{}` is empty. Give it some text.", self.field));
        self.optional(Some(text))?.ok_or_else(missing)
    }

    /// Blank text counts as none.
    pub fn optional(self, text: Option<impl AsRef<str>>) -> Result<Option<String>> {
        let Self { door, field, max, form } = self;
        let text = text.as_ref().map_or("", |text| text.as_ref().trim_start_matches('\u{feff}').trim());
        if text.chars().all(|c| c.is_whitespace() || is_invisible(c)) {
            return Ok(None);
        }
        let text = match form {
            Form::Line => text.split(breaks_line).map(str::trim).filter(|part| !part.is_empty()).join(" "),
            Form::Handle => text.to_owned(),
            Form::Block | Form::Url => text.replace("\r\n", "\n").replace('\r', "\n"),
        };
        let length = text.chars().count();
        if length > max {
            return Err(Error::invalid(format!(
                "`{field}` is {length} characters long and the limit is {max}. Shorten it."
            )));
        }
        secrets::refuse(field, &text, door.scan, &door.exemptions)?;
        match form {
            Form::Url if !is_plain_web_address(&text) => Err(Error::invalid(format!(
                "`{field}` must be an http:// or https:// address with no spaces or invisible characters."
            ))),
            Form::Handle if !is_handle(&text) => Err(Error::invalid(format!(
                "`{field}` takes Latin letters and digits, and after the first also - _ and . Write it like release-notes."
            ))),
            Form::Handle => Ok(Some(text.to_ascii_lowercase())),
            _ => Ok(Some(text)),
        }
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

fn is_handle(text: &str) -> bool {
    text.char_indices().all(|(at, c)| c.is_ascii_alphanumeric() || at > 0 && "-_.".contains(c))
}

fn is_plain_web_address(text: &str) -> bool {
    let scheme = text.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https"))
        && !text.chars().any(|c| c.is_whitespace() || is_invisible(c))
        && url::Url::parse(text).is_ok()
}
