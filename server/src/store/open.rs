//! Opening and migrating the database, and refusing one that is not ours to change.

use std::{ffi::c_int, path::Path, ptr::null_mut, time::Duration};

use anyhow::{Context, Result, ensure};
use libsqlite3_sys::{SQLITE_DBCONFIG_ENABLE_QPSG, sqlite3_db_config};
use sqlx::{
    ConnectOptions, Connection, SqliteConnection, SqlitePool,
    migrate::Migrator,
    sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous},
};

static MIGRATOR: Migrator = sqlx::migrate!("../migrations");

/// "rbay", in the header of every database that relaybay makes.
const APPLICATION_ID: i32 = 0x7262_6179;
const READERS: u32 = 4;

fn options(file: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(file)
        .busy_timeout(Duration::from_secs(5))
        .statement_cache_capacity(512)
        .disable_statement_logging()
}

/// Turns on the query planner's stability guarantee. Without it, SQLite compiles a statement anew at
/// every run if a bound value could sway its plan, as any `LIMIT ?` can. No pragma sets this.
#[expect(unsafe_code, reason = "sqlx has no call for it")]
async fn keep_plans(db: &mut SqliteConnection) -> sqlx::Result<()> {
    let mut locked = db.lock_handle().await?;
    // SAFETY: the handle is open, and no other thread uses it while it is locked. This option takes
    // an int, and a pointer to an int that may be null.
    unsafe {
        sqlite3_db_config(
            locked.as_raw_handle().as_ptr(),
            SQLITE_DBCONFIG_ENABLE_QPSG,
            1,
            null_mut::<c_int>(),
        )
    };
    Ok(())
}

pub fn readers(file: &Path) -> SqlitePool {
    SqlitePoolOptions::new()
        .max_connections(READERS)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
        .after_connect(|db, _| Box::pin(keep_plans(db)))
        .connect_lazy_with(options(file).read_only(true))
}

/// For a process that is not the server.
pub async fn read_only(file: &Path) -> sqlx::Result<SqliteConnection> {
    options(file).read_only(true).busy_timeout(Duration::from_secs(1)).connect().await
}

pub async fn writer(file: &Path) -> Result<SqliteConnection> {
    let open = async {
        let options = options(file).create_if_missing(true).synchronous(SqliteSynchronous::Full);
        let mut db = options.connect().await?;
        let format = match format_of(&mut db).await {
            Ok(format) => format,
            Err(refusal) => {
                db.close().await?;
                return Err(refusal);
            }
        };
        if format == Format::Empty {
            let claim = format!("PRAGMA application_id = {APPLICATION_ID}");
            sqlx::raw_sql(sqlx::AssertSqlSafe(claim)).execute(&mut db).await?;
        }
        sqlx::raw_sql("PRAGMA journal_mode = WAL; PRAGMA temp_store = MEMORY").execute(&mut db).await?;
        MIGRATOR.run(&mut db).await?;
        keep_plans(&mut db).await?;
        Ok(db)
    };
    open.await.with_context(|| format!("cannot open {}", file.display()))
}

#[derive(Debug, PartialEq)]
pub enum Format {
    Empty,
    /// With the number of its last migration.
    Older(i64),
    Current,
}

/// Refuses what is not ours to open.
pub async fn format_of(db: &mut SqliteConnection) -> Result<Format> {
    let (application, tables, migrated): (i32, i64, bool) = sqlx::query_as(
        "SELECT (SELECT application_id FROM pragma_application_id), count(*),
                total(name = '_sqlx_migrations') > 0
         FROM sqlite_schema",
    )
    .fetch_one(&mut *db)
    .await?;

    if application == 0 && tables == 0 {
        return Ok(Format::Empty);
    }
    ensure!(
        application == APPLICATION_ID,
        "another program made this database. Move it away, or choose another --home"
    );
    let stored: Option<i64> = match migrated {
        true => sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(db).await?,
        false => None,
    };
    let newest = MIGRATOR.iter().map(|migration| migration.version).max();
    ensure!(stored <= newest, "a newer relaybay wrote this database. Upgrade relaybay to open it");
    Ok(if stored == newest { Format::Current } else { stored.map_or(Format::Empty, Format::Older) })
}
