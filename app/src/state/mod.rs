//! What the board knows, and how that stays current.

pub mod access;
pub mod archive;
pub mod board;
pub mod clock;
pub mod draft;
pub mod filter;
pub mod handoffs;
pub mod inbox;
pub mod integrations;
pub mod live;
pub mod notices;
pub mod projects;
pub mod remote;
pub mod sessions;
mod tabs;
pub mod task;
pub mod theme;
pub mod toasts;
mod turn;
