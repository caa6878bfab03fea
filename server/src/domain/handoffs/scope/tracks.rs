//! What the target's own events say that it did, so that nobody else's change is taken for its own.

use std::{
    collections::{HashMap, HashSet},
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use parking_lot::Mutex;
use shared::HandoffId;

use crate::domain::{folders::resolve, guard::Call};

/// A command is heard of a moment after it has begun, and files' clocks are coarse.
const SLACK: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Tracks(Mutex<HashMap<HandoffId, Track>>);

#[derive(Default)]
pub struct Track {
    /// The claimer's. A spawned run is followed through its output instead.
    hook_id: Option<String>,
    has_events: bool,
    paths: HashSet<PathBuf>,
    /// When it ran something that may change any file. The last may still be open.
    spans: Vec<(SystemTime, Option<SystemTime>)>,
    /// When it first left such a thing running, whose end nothing tells of.
    adrift_since: Option<SystemTime>,
}

impl Tracks {
    pub(in crate::domain::handoffs) fn begin(&self, id: &HandoffId, hook_id: Option<String>) {
        self.0.lock().insert(id.clone(), Track { hook_id, ..Track::default() });
    }

    /// With no `call`, the one before is over.
    pub(in crate::domain::handoffs) fn note(&self, id: &HandoffId, call: Option<&Call>) {
        let (footprint, now) = (call.map(Call::footprint), SystemTime::now());
        let mut tracks = self.0.lock();
        let Some(track) = tracks.get_mut(id) else { return };
        track.has_events = true;
        match footprint {
            Some(footprint) => {
                track.paths.extend(footprint.paths);
                track.spans.extend(footprint.is_opaque.then_some((now - SLACK, None)));
                if footprint.is_opaque && call.is_some_and(|call| call.in_background) {
                    track.adrift_since.get_or_insert(now - SLACK);
                }
            }
            None => track
                .spans
                .iter_mut()
                .rev()
                .map_while(|(_, end)| end.is_none().then_some(end))
                .for_each(|end| *end = Some(now)),
        }
    }

    /// For each hook event of any session.
    pub fn note_hook(&self, hook_id: &str, call: Option<&Call>) {
        let own: Vec<_> = self
            .0
            .lock()
            .iter()
            .filter(|(_, it)| it.hook_id.as_deref() == Some(hook_id))
            .map(|(id, _)| id.clone())
            .collect();
        own.iter().for_each(|id| self.note(id, call));
    }

    /// `None` if no event was seen, as with a client that has no hooks, or after a restart.
    pub(super) fn end(&self, id: &HandoffId) -> Option<Track> {
        self.0.lock().remove(id).filter(|track| track.has_events)
    }
}

impl Track {
    pub fn accounts_for(&self, file: &Path) -> bool {
        // A deleted file has no time of its own, but the folder that it was in does.
        let own = file.ancestors().find_map(|path| fs::symlink_metadata(path).ok());
        let changed_at = own.into_iter().chain(fs::metadata(file)).map(|file| {
            SystemTime::UNIX_EPOCH
                + Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec().try_into().unwrap_or(0))
        });
        let changed_at = changed_at.max();
        let spans = || self.spans.iter().copied().chain(self.adrift_since.map(|start| (start, None)));
        let is_during = |at| spans().any(|(start, end)| start <= at && end.is_none_or(|end| at <= end));
        resolve(file).ancestors().chain(file.ancestors()).any(|path| self.paths.contains(path))
            || file.is_dir()
                && (!self.spans.is_empty() || self.paths.iter().any(|path| path.starts_with(file)))
            || changed_at.is_some_and(is_during)
    }
}
