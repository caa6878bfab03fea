//! A module a route.

pub mod activity;
pub mod agents;
pub mod archive;
pub mod board;
pub mod docs;
pub mod handoffs;
pub mod inbox;
pub mod insights;
pub mod not_found;
pub mod policy;
mod project;
pub mod projects;
pub mod settings;
pub mod sign_in;
pub mod stands;
pub mod task;
pub mod welcome;
