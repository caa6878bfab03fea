//! Tests of the built binary, a module a feature. Each test has a server and a home of its own.

mod api;
mod arguments;
mod bindings;
mod commands;
mod decisions;
mod durability;
mod events;
mod gate;
mod projects;
mod protocol;
mod reference;
mod reports;
mod rules;
mod settings;
mod stream;
mod support;
mod task_reads;
mod task_writes;
mod tracker;
