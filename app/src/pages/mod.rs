//! A module a route.

pub mod activity;
pub mod agents;
pub mod board;
pub mod inbox;
pub mod not_found;
pub mod projects;
pub mod settings;
pub mod sign_in;
pub mod task;
