//! Each table as a JSON array. The schema says which there are, so none can be forgotten.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::Result;
use futures::TryStreamExt;
use itertools::Itertools;
use serde_json::Value;
use shared::Stand;
use sqlx::{AssertSqlSafe, SqliteConnection};

/// The columns that hold JSON: a name in any table, or `table.name`.
const NESTED: &str = "about actor attention author blocked_by change changed delivered envelope headline line made policy \
    proposed read steps tags todo handoff.summary task.handoff task.plan task.review \
    handoff_baseline.body plan.body plan_version.body stand.body";

pub async fn write(db: &mut SqliteConnection, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    let columns: Vec<(String, String)> = sqlx::query_as(
        "SELECT tables.name, columns.name FROM pragma_table_list AS tables, pragma_table_info(tables.name) AS columns
         WHERE tables.type = 'table' AND tables.name NOT GLOB '*sql*'",
    )
    .fetch_all(&mut *db)
    .await?;
    for (table, columns) in columns.into_iter().into_group_map() {
        let pair = |column: &String| {
            let is_nested =
                NESTED.split_whitespace().any(|it| it == column || it == format!("{table}.{column}"));
            format!("'{column}', {}(\"{column}\")", if is_nested { "json" } else { "" })
        };
        let query = format!("SELECT json_object({}) FROM \"{table}\"", columns.iter().map(pair).join(", "));
        let mut rows = sqlx::query_scalar::<_, String>(AssertSqlSafe(query)).fetch(&mut *db);
        let (mut file, mut separator) =
            (BufWriter::new(File::create(folder.join(format!("{table}.json")))?), "");
        write!(file, "[")?;
        while let Some(row) = rows.try_next().await? {
            let row = if table == "stand" { without_test_secrets(&row)? } else { row };
            write!(file, "{}\n{row}", std::mem::replace(&mut separator, ","))?;
        }
        writeln!(file, "\n]")?;
        file.flush()?;
    }
    Ok(())
}

/// An export is made to be passed on.
fn without_test_secrets(row: &str) -> Result<String> {
    let mut row: Value = serde_json::from_str(row)?;
    let mut stand: Stand = serde_json::from_value(row["body"].take())?;
    stand.mask_test_secrets();
    row["body"] = serde_json::to_value(stand)?;
    Ok(row.to_string())
}
