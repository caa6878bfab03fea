//! Tests of the built binary, a module a feature. Each test has a server and a home of its own.

mod api;
mod arguments;
mod bindings;
mod bridge;
mod commands;
mod comments;
mod decisions;
mod durability;
mod events;
mod gate;
mod hook_command;
mod linking;
mod projects;
mod protocol;
mod reference;
mod reports;
mod rules;
mod settings;
mod setup;
mod status;
mod stream;
mod support;
mod task_reads;
mod task_writes;
mod tracker;
mod waking;
