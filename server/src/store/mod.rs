//! SQLite: one connection that writes, a pool that reads, and the bus that tells of commits.

mod open;
mod writer;

use std::{path::Path, time::Duration};

use shared::Change;
use sqlx::{Sqlite, SqlitePool, Transaction};
use tokio::sync::broadcast;

use self::writer::Writer;
pub use self::{
    open::{Format, format_of, read_only},
    writer::{Subject, Tx},
};
use crate::error::Result;

/// A subscriber that falls this far behind is told so, and catches up from the log.
const BUS_CAPACITY: usize = 1024;

pub struct Store {
    readers: SqlitePool,
    writer: Writer,
    bus: broadcast::Sender<Change>,
}

impl Store {
    pub async fn open(file: &Path) -> anyhow::Result<Self> {
        let connection = open::writer(file).await?;
        let bus = broadcast::Sender::new(BUS_CAPACITY);
        Ok(Self { readers: open::readers(file), writer: Writer::start(connection, bus.clone()), bus })
    }

    /// For a read of one query.
    pub fn pool(&self) -> &SqlitePool {
        &self.readers
    }

    /// For a read of several queries, which all see the same state.
    pub async fn snapshot(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.readers.begin().await?)
    }

    /// Runs `job` on the writer and returns once its changes are on disk. An `Err` undoes them.
    ///
    /// Every other write waits for the job, so it must do no file, process or network work.
    pub async fn write<T: Send + 'static>(
        &self,
        job: impl AsyncFnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.writer.run(job).await
    }

    /// Each change from now on, once it is committed, in event order.
    pub fn subscribe(&self) -> broadcast::Receiver<Change> {
        self.bus.subscribe()
    }

    /// Finishes the queued writes and folds the write-ahead log into the database file.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.stop().await;
    }
}

/// The next change that `matters`. `None` after `patience`, or if some changes were missed.
pub async fn next(
    bus: &mut broadcast::Receiver<Change>,
    patience: Duration,
    matters: impl Fn(&Change) -> bool,
) -> Option<Change> {
    let news = async {
        loop {
            let change = bus.recv().await.ok()?;
            if matters(&change) {
                return Some(change);
            }
        }
    };
    tokio::time::timeout(patience, news).await.ok()?
}
