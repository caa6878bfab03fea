//! Agent sessions: who a caller is, and which task each works on.

mod binding;
mod identity;
mod names;

pub use self::{
    binding::{Bound, bind, unbind},
    identity::Identity,
};
pub(super) use self::{
    binding::{bindings, open_binding},
    identity::identify,
    names::answering_to,
};
