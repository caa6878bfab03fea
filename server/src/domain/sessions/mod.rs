//! Agent sessions: who a caller is, what its hooks say, and which task it works on.

mod binding;
mod identity;
mod lifecycle;
mod names;
mod observation;
mod observe;
mod place;
mod presence;
mod read;
mod recognise;
mod todo;
mod tracked;

pub use self::{
    binding::{Bound, assign, bind, unbind},
    identity::Identity,
    lifecycle::mark_ended,
    names::rename,
    observation::{Moment, Observation, Terminal},
    observe::{Answer, Greeting, observe},
    presence::Presences,
    read::{get, hook_id_in, integrations, list, project_of_caller},
    todo::TodoEdit,
};
pub(super) use self::{
    binding::{bindings, open_binding, rebind, take_up, work_on},
    identity::identify,
    lifecycle::{go_on, watch_all},
    names::answering_to,
    read::by_ids,
    todo::todo_of,
    tracked::Tracked,
};
