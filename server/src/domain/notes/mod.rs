//! Memory notes.

mod date;
mod read;
mod similar;
mod write;

pub use self::{
    read::{get, list, recall},
    similar::Candidate,
    write::{Added, Likeness, add, update},
};
