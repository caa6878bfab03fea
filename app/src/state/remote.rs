//! Data from the server that is loaded once and then kept current by updates.

use std::rc::Rc;

use leptos::{prelude::*, task::spawn_local};
use serde::de::DeserializeOwned;
use shared::{Event, LiveEvent, Problem};

use super::live::{Connection, Live};
use crate::api;

#[derive(Clone, PartialEq)]
pub enum Load {
    Pending,
    Done,
    Failed(Problem),
}

#[derive(Clone, Copy)]
pub struct Remote {
    /// Stays `Done` while loading again, so that nothing on the page is torn down.
    pub load: Memo<Load>,
    wanted: Trigger,
}

/// What happened while a request was on its way.
#[derive(Default)]
struct Meanwhile {
    updates: Vec<LiveEvent>,
    outdated: bool,
}

impl Remote {
    /// Loads `path` into `loaded`, again after any gap in the events, and hands each update to
    /// `updated`. Updates that arrive during a load are handed over again after it, since the
    /// answer may be older than they are: applying one twice must do no harm.
    pub fn new<T: DeserializeOwned + 'static>(
        path: String,
        loaded: impl Fn(T) + 'static,
        updated: impl Fn(&LiveEvent) + 'static,
    ) -> Self {
        let live = expect_context::<Live>();
        let (load, wanted) = (RwSignal::new(Load::Pending), Trigger::new());
        let meanwhile = StoredValue::new(None::<Meanwhile>);
        let updated = Rc::new(updated);

        live.on_update({
            let updated = updated.clone();
            move |update| {
                meanwhile.write_value().iter_mut().for_each(|it| it.updates.push(update.clone()));
                updated(update);
            }
        });

        let failed = StoredValue::new(false);
        let land = Rc::new(move |answer: api::Result<T>| {
            let Some(Some(meanwhile)) = meanwhile.try_update_value(Option::take) else { return };
            failed.set_value(answer.is_err());
            match answer {
                Ok(value) => {
                    loaded(value);
                    meanwhile.updates.iter().for_each(&*updated);
                    load.set(Load::Done);
                }
                Err(_) if load.get_untracked() == Load::Done => {}
                Err(problem) => load.set(Load::Failed(problem)),
            }
            if meanwhile.outdated {
                wanted.notify();
            }
        });
        Effect::new(move || {
            wanted.track();
            if live.epoch.get() == 0 {
                return;
            }
            match &mut *meanwhile.write_value() {
                Some(loading) => return loading.outdated = true,
                idle => *idle = Some(Meanwhile::default()),
            }
            let (path, land) = (path.clone(), land.clone());
            spawn_local(async move { land(api::get(&path).await) });
        });
        Effect::new(move || {
            if live.connection.get() == Connection::Connected && failed.get_value() {
                wanted.notify();
            }
        });
        Self { load: Memo::new(move |_| load.get()), wanted }
    }

    /// For what is small and seldom changes: it is loaded again after each event that `is_news`.
    pub fn reloading<T: DeserializeOwned + 'static>(
        path: String,
        loaded: impl Fn(T) + 'static,
        is_news: impl Fn(&Event) -> bool + 'static,
    ) -> Self {
        let remote = Self::new(path, loaded, |_| {});
        expect_context::<Live>().on_update(move |update| {
            if is_news(&update.event) {
                remote.reload();
            }
        });
        remote
    }

    pub fn is_done(self) -> bool {
        self.load.get() == Load::Done
    }

    pub fn reload(self) {
        self.wanted.notify();
    }
}
