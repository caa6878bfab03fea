//! Tasks: creating, changing and reading them.

mod card;
mod create;
mod fields;
mod read;
mod tracker;
mod update;

pub(super) use self::{
    card::{CardRow, by_ids, find, save, store},
    fields::check,
    read::page,
    update::{Cause, apply},
};
pub use self::{
    create::create,
    read::{Filter, board, get, list},
    update::{Updated, update},
};
