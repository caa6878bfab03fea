//! `policy.json`, the global layer.

use anyhow::Context;

use super::Policy;
use crate::{
    error::{Error, Result},
    home::Home,
    text_file,
};

/// Its text; empty if there is no such file.
pub fn read(home: &Home) -> Result<String> {
    text_file::read(&home.policy())
        .context("save it as UTF-8 text")
        .map_err(|error| Error::invalid(format!("{error:#}")))
}

/// Its text, if that is a valid layer.
pub fn read_valid(home: &Home) -> Result<String> {
    let text = read(home)?;
    Policy::global(&text).map(|_| text)
}

pub fn write(home: &Home, text: &str) -> Result<()> {
    text_file::replace(&home.policy(), text).map_err(|error| {
        Error::unavailable(format!("Cannot write {}: {error:#}. Nothing changed.", home.policy().display()))
    })
}
