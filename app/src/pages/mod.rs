//! A module a route.

pub mod activity;
pub mod board;
pub mod not_found;
pub mod projects;
pub mod sign_in;
pub mod task;
