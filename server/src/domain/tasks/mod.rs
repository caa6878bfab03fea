//! Tasks: creating, changing and reading them.

mod board;
mod card;
mod claim;
mod create;
mod dependencies;
mod fields;
mod read;
mod tracker;
mod update;

pub use self::{
    board::{archive, archived, board, place},
    claim::{Wanted, claim, hand_to, start_commands},
    create::create,
    read::{Filter, get, list},
    update::{Updated, update},
};
pub(super) use self::{
    card::{CardRow, by_ids, find, save, store},
    fields::check,
    read::page,
    update::{Cause, apply},
};
