//! Comments between the owner and agents: their threads, their delivery, and waking an idle agent.

mod delivery;
mod read;
mod thread;
mod wake;
mod write;

pub use self::{
    delivery::{Letter, Post},
    read::{Conversation, conversation},
    thread::Thread,
    wake::{LONGEST_WAIT, wait},
    write::{Read, acknowledge, mark_replies_read, post, reply},
};
pub(super) use self::{
    delivery::{count_unread, deliver, remind, take_back},
    read::on_steps,
    wake::wake_codex_sessions,
    write::{Draft, announce, tell, tell_session},
};
