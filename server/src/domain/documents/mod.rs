//! A project's documents. Every version is kept whole.

mod compare;
mod read;
mod sections;
mod write;

pub use self::{
    compare::{diff, merge},
    read::{get, history, list},
    sections::{MARKDOWN, split_front_matter},
    write::{Saved, update},
};
