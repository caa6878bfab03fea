//! Agent sessions: who a caller is, what its hooks say, and which task it works on.

mod binding;
mod identity;
mod lifecycle;
mod names;
mod observe;
mod presence;
mod read;
mod recognise;
mod tracked;

pub use self::{
    binding::{Bound, assign, bind, unbind},
    identity::Identity,
    lifecycle::mark_ended,
    names::rename,
    observe::{Answer, Greeting, Moment, Observation, Terminal, observe},
    presence::Presences,
    read::{get, integrations, list, project_of_caller},
};
pub(super) use self::{
    binding::{bindings, open_binding, take_up},
    identity::identify,
    lifecycle::watch_all,
    names::answering_to,
    read::by_ids,
    tracked::Tracked,
};
