//! The only way to write: queued jobs share a transaction, and with it one flush to disk.

use std::{panic::AssertUnwindSafe, thread};

use futures::{FutureExt, future::LocalBoxFuture};
use shared::{Actor, Change, ProjectId, TaskId, Timestamp};
use sqlx::{Connection, SqliteConnection, types::Json};
use tokio::sync::{broadcast, mpsc, oneshot};

use crate::{
    clock,
    error::{Error, Result},
};

const QUEUE: usize = 256;
/// Bounds how long the first job of a transaction waits for its commit.
const JOBS_PER_COMMIT: usize = 64;

/// What an event is about.
#[derive(Debug, Clone, Copy, Default)]
pub struct Subject {
    pub project: Option<ProjectId>,
    pub task: Option<TaskId>,
}

impl From<Option<ProjectId>> for Subject {
    fn from(project: Option<ProjectId>) -> Self {
        Self { project, task: None }
    }
}

/// What a job works with. Its changes and its events commit together or not at all.
pub struct Tx {
    pub db: SqliteConnection,
    /// When the job began.
    pub now: Timestamp,
    unpublished: Vec<Change>,
}

impl Tx {
    pub async fn log(&mut self, actor: &Actor, subject: Subject, change: Change) -> Result<()> {
        sqlx::query!(
            "INSERT INTO event (at, project_id, task_id, actor, change) VALUES (?, ?, ?, ?, ?)",
            self.now,
            subject.project,
            subject.task,
            Json(actor),
            Json(&change),
        )
        .execute(&mut self.db)
        .await?;
        self.unpublished.push(change);
        Ok(())
    }

    async fn execute(&mut self, sql: &'static str) -> Result<()> {
        sqlx::query(sql).execute(&mut self.db).await?;
        Ok(())
    }
}

/// Answers the job's caller, given how the commit went.
type Reply = Box<dyn FnOnce(Result<()>)>;

/// Hides a job's own result type from the queue.
trait Job: Send {
    /// Returns whether to keep the job's changes, and its reply.
    fn run(self: Box<Self>, tx: &mut Tx) -> LocalBoxFuture<'_, (bool, Reply)>;
    fn refuse(self: Box<Self>, error: Error);
}

struct Queued<F, T> {
    work: F,
    caller: oneshot::Sender<Result<T>>,
}

impl<F, T> Job for Queued<F, T>
where
    F: AsyncFnOnce(&mut Tx) -> Result<T> + Send + 'static,
    T: Send + 'static,
{
    fn run(self: Box<Self>, tx: &mut Tx) -> LocalBoxFuture<'_, (bool, Reply)> {
        let Self { work, caller } = *self;
        Box::pin(async move {
            let result = AssertUnwindSafe(work(tx)).catch_unwind().await;
            let result = result.unwrap_or_else(|_| Err(Error::panicked()));
            let keep = result.is_ok();
            let reply: Reply = Box::new(move |commit| _ = caller.send(commit.and(result)));
            (keep, reply)
        })
    }

    fn refuse(self: Box<Self>, error: Error) {
        _ = self.caller.send(Err(error));
    }
}

pub struct Writer {
    /// `None` asks the writer to stop.
    queue: mpsc::Sender<Option<Box<dyn Job>>>,
    stopped: tokio_util::sync::CancellationToken,
}

impl Writer {
    /// The writer has a thread of its own, so a job's future need not be `Send`, and no
    /// cancelled request can stop it halfway.
    pub fn start(db: SqliteConnection, bus: broadcast::Sender<Change>) -> Self {
        let (queue, jobs) = mpsc::channel(QUEUE);
        let stopped = tokio_util::sync::CancellationToken::new();
        let on_exit = stopped.clone().drop_guard();
        let tx = Tx { db, now: clock::now(), unpublished: Vec::new() };
        thread::spawn(move || {
            futures::executor::block_on(Worker { tx, jobs, bus }.run());
            drop(on_exit);
        });
        Self { queue, stopped }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let stopping =
            || Error::unavailable("relaybay is stopping. Nothing changed; try again once it is back.");
        let (caller, answer) = oneshot::channel();
        self.queue.send(Some(Box::new(Queued { work, caller }))).await.map_err(|_| stopping())?;
        answer.await.map_err(|_| stopping())?
    }

    pub async fn stop(&self) {
        _ = self.queue.send(None).await;
        self.stopped.cancelled().await;
    }
}

struct Worker {
    tx: Tx,
    jobs: mpsc::Receiver<Option<Box<dyn Job>>>,
    bus: broadcast::Sender<Change>,
}

impl Worker {
    async fn run(mut self) {
        while let Some(Some(first)) = self.jobs.recv().await {
            let mut replies = Vec::new();
            let commit = self.transaction(first, &mut replies).await;
            if commit.is_err() {
                // After some failures SQLite has rolled back already, and then refuses this.
                _ = sqlx::query("ROLLBACK").execute(&mut self.tx.db).await;
                self.tx.unpublished.clear();
            }
            for change in self.tx.unpublished.drain(..) {
                _ = self.bus.send(change);
            }
            for reply in replies {
                reply(commit.clone());
            }
        }
        if let Err(error) = self.tx.db.close().await {
            tracing::error!(%error, "the database did not close cleanly");
        }
    }

    /// Runs `job` and whatever is queued behind it, each in a savepoint. Statements are paired
    /// because every call is a round trip to SQLite's thread.
    async fn transaction(&mut self, mut job: Box<dyn Job>, replies: &mut Vec<Reply>) -> Result<()> {
        let mut start = "BEGIN IMMEDIATE; SAVEPOINT job";
        loop {
            if let Err(error) = self.tx.execute(start).await {
                job.refuse(error.clone());
                return Err(error);
            }
            self.tx.now = clock::now();
            let logged = self.tx.unpublished.len();
            let (keep, reply) = job.run(&mut self.tx).await;
            replies.push(reply);
            if !keep {
                self.tx.unpublished.truncate(logged);
                self.tx.execute("ROLLBACK TO job").await?;
            }
            match self.next_queued(replies.len()) {
                Some(next) => (job, start) = (next, "RELEASE job; SAVEPOINT job"),
                None => return self.tx.execute("COMMIT").await,
            }
        }
    }

    fn next_queued(&mut self, taken: usize) -> Option<Box<dyn Job>> {
        if taken == JOBS_PER_COMMIT {
            return None;
        }
        let job = self.jobs.try_recv().ok()?;
        if job.is_none() {
            self.jobs.close();
        }
        job
    }
}

#[cfg(test)]
mod tests {
    use shared::Role;

    use super::*;
    use crate::store::Store;

    async fn log(tx: &mut Tx, name: &str) -> Result<()> {
        let change = Change::ProjectCreated { name: name.into() };
        tx.log(&Role::Owner.into(), Subject::default(), change).await
    }

    #[tokio::test]
    async fn a_job_that_fails_or_panics_harms_no_other_in_its_transaction() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("test.db")).await.unwrap();
        let mut bus = store.subscribe();
        let (all_queued, wait) = oneshot::channel();

        let (first, failed, panicked, last, _) = futures::join!(
            store.write(async |tx| {
                wait.await.unwrap();
                log(tx, "first").await
            }),
            store.write(async |tx| log(tx, "failed").await.and(Err::<(), _>(Error::invalid("no")))),
            store.write(async |tx| log(tx, "panicked").await.map::<(), _>(|()| panic!("on purpose"))),
            store.write(async |tx| log(tx, "last").await),
            async { all_queued.send(()) },
        );

        assert!(first.is_ok() && last.is_ok());
        assert_eq!(failed.unwrap_err().message, "no");
        assert_eq!(panicked.unwrap_err().message, Error::panicked().message);
        let kept = ["first", "last"].map(|name| Change::ProjectCreated { name: name.into() });
        let stored = sqlx::query_scalar!("SELECT change FROM event").fetch_all(store.pool()).await;
        assert_eq!(stored.unwrap(), kept.clone().map(Json));
        assert_eq!(std::iter::from_fn(|| bus.try_recv().ok()).collect::<Vec<_>>(), kept);
    }

    #[tokio::test]
    async fn a_queued_job_commits_though_its_caller_has_gone() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("test.db")).await.unwrap();
        let mut bus = store.subscribe();
        let (gone, wait) = oneshot::channel();

        let abandoned = store.write(async |tx| {
            wait.await.unwrap();
            log(tx, "kept").await
        });
        assert!(abandoned.now_or_never().is_none());
        gone.send(()).unwrap();

        assert_eq!(bus.recv().await.unwrap(), Change::ProjectCreated { name: "kept".into() });
    }
}
