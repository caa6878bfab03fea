//! What is kept of sessions in memory only, by hook id: the hook path writes nothing for it.

use std::collections::{HashMap, HashSet, VecDeque};

use parking_lot::Mutex;
use shared::{Presence, Status, StreamMessage};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{agents::process::Process, domain::plans::Reminder};

/// Enough for every agent's calls while the slowest waits at a permission prompt.
const REMEMBERED_CALLS: usize = 4_096;

#[derive(Default)]
pub struct Entry {
    pub shown: Presence,
    /// It has started and had no prompt yet. It shows as working, but can be woken.
    pub at_first_prompt: bool,
    /// The subagent that it waits for the owner on behalf of, and the status to go back to.
    pub asker: Option<(String, Status)>,
    /// How often the end of this turn has been put off for unread comments.
    pub stop_blocks: u8,
    /// Tool calls since it was last reminded of its plan, and what it was told then.
    pub unreminded_calls: u16,
    pub reminded_of: Vec<Reminder>,
    /// Its client let it change no file at its last MCP call.
    pub is_read_only: bool,
    /// `codex queue` has been run since the session fell idle.
    pub nudged: bool,
    /// Ends the wake-up hook's wait.
    pub waiter: Option<CancellationToken>,
    revision: u64,
}

#[derive(Default)]
struct Table {
    entries: HashMap<String, Entry>,
    revision: u64,
}

#[derive(Default)]
pub struct Presences {
    table: watch::Sender<Table>,
    /// The latest MCP tool calls that hooks announced, each with its session's hook id.
    calls: Mutex<VecDeque<(String, String)>>,
    pub(super) watched: Mutex<HashSet<Process>>,
}

impl Presences {
    pub fn get(&self, hook_id: &str) -> Presence {
        self.table.borrow().entries.get(hook_id).map(|entry| entry.shown.clone()).unwrap_or_default()
    }

    /// Followers are told if what is shown changes.
    pub fn edit<T>(&self, hook_id: &str, edit: impl FnOnce(&mut Entry) -> T) -> T {
        let mut result = None;
        self.table.send_if_modified(|table| {
            let entry = table.entries.entry(hook_id.into()).or_default();
            let before = entry.shown.clone();
            result = Some(edit(entry));
            let changed = entry.shown != before;
            if changed {
                table.revision += 1;
                entry.revision = table.revision;
            }
            changed
        });
        result.expect("the closure has run")
    }

    pub fn forget(&self, hook_id: &str) {
        self.table.send_if_modified(|table| {
            table.entries.remove(hook_id);
            false
        });
    }

    pub fn announce_call(&self, call_id: String, hook_id: String) {
        let mut calls = self.calls.lock();
        calls.truncate(REMEMBERED_CALLS - 1);
        calls.push_front((call_id, hook_id));
    }

    /// The hook id of the session that announced this tool call.
    pub fn caller_of(&self, call_id: &str) -> Option<String> {
        self.calls.lock().iter().find(|(id, _)| id == call_id).map(|(_, hook_id)| hook_id.clone())
    }

    pub fn follow(&self) -> Follower {
        Follower { table: self.table.subscribe(), seen: 0 }
    }
}

/// Gets each session's presence once, and then only its latest, however slowly it reads.
pub struct Follower {
    table: watch::Receiver<Table>,
    seen: u64,
}

impl Follower {
    pub async fn next(&mut self) -> Vec<StreamMessage> {
        let Ok(table) = self.table.wait_for(|table| table.revision > self.seen).await else {
            return Vec::new();
        };
        let seen = std::mem::replace(&mut self.seen, table.revision);
        let changed = table.entries.iter().filter(|(_, entry)| entry.revision > seen);
        changed
            .map(|(id, entry)| StreamMessage::Presence { hook_id: id.clone(), presence: entry.shown.clone() })
            .collect()
    }
}
