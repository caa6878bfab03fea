//! Adding and reading reports.

use itertools::Itertools;
use shared::{
    Change, Headline, ItemKind, NewReport, Page, Report, ReportState, Size, TaskFields, TaskId, Written,
    excerpt, limits,
};
use sqlx::{SqliteConnection, types::Json};

use super::{
    App, Caller, Write,
    paging::Window,
    search,
    tasks::{self, Cause, Updated},
    text::Door,
};
use crate::error::Result;

pub struct Reported {
    pub report: Report,
    pub task: Updated,
}

pub async fn add(app: &App, caller: Caller, task: String, new: NewReport) -> Result<Written<Reported>> {
    let NewReport { body, progress, next_step, waiting_on } = new;
    let door = &Door::of_task(app, &task).await?;
    let body = door.block("body", limits::REPORT).required(&body)?;
    let fields = tasks::check(door, TaskFields { progress, next_step, waiting_on, ..TaskFields::default() })?;
    app.write(caller, async move |w| insert(w, &task, body, fields).await).await
}

/// For text that has been checked or masked already.
pub(super) async fn append(w: &mut Write<'_>, task: TaskId, body: String) -> Result<()> {
    insert(w, &task.to_string(), body, TaskFields::default()).await.map(drop)
}

async fn insert(w: &mut Write<'_>, task: &str, body: String, mut fields: TaskFields) -> Result<Reported> {
    let (card, headline) = (w.task(task).await?, headline(&body));
    fields.size = Some(card.size.or(headline.size));
    let task = tasks::apply(w, card, &fields, Cause::Report).await?;
    let id = sqlx::query_scalar!(
        r#"INSERT INTO report (task_id, headline, author, created_at, body) VALUES (?, ?, ?, ?, ?)
               RETURNING id AS "id!""#,
        task.card.id,
        Json(&headline),
        Json(&w.actor),
        w.tx.now,
        body,
    )
    .fetch_one(&mut w.tx.db)
    .await?;
    search::refresh(&mut w.tx.db, ItemKind::Report, id.0).await?;
    let added =
        Change::ReportAdded { report: id, status: headline.status(), summary: headline.summary.clone() };
    w.log(&task.card, added).await?;
    let report =
        Report { id, headline, body: body.into(), author: w.actor.clone(), created_at: w.tx.now.clone() };
    Ok(Reported { report, task })
}

pub async fn list(app: &App, task: &str, window: Window) -> Result<Page<Report>> {
    let db = &mut *app.store.pool().acquire().await?;
    let card = tasks::find(db, &app.settings, task).await?;
    page(db, card.id, window).await
}

/// Newest first.
pub(super) async fn page(db: &mut SqliteConnection, task: TaskId, window: Window) -> Result<Page<Report>> {
    let reports = sqlx::query!(
        "SELECT id, headline, body, author, created_at FROM report WHERE task_id = ?
         ORDER BY id DESC LIMIT ? OFFSET ?",
        task,
        window.probe(),
        window.offset,
    )
    .map(|row| Report {
        id: row.id,
        headline: row.headline.0,
        body: row.body.into(),
        author: row.author.0,
        created_at: row.created_at,
    });
    Ok(window.page(reports.fetch_all(db).await?))
}

fn headline(body: &str) -> Headline {
    let line = body.lines().next().unwrap_or_default();
    structured(line).unwrap_or_else(|| Headline {
        state: None,
        qualifier: None,
        size: None,
        summary: excerpt(line, limits::TITLE),
    })
}

/// Reads `state · size · gist`, with the separators and the emphasis that models write.
fn structured(line: &str) -> Option<Headline> {
    const EMPHASIS: [char; 5] = [' ', '\t', '#', '*', '`'];
    // Emphasis around the whole line closes after the gist; the gist's own stays.
    let line =
        ["**", "`"].iter().find_map(|mark| line.strip_prefix(mark)?.strip_suffix(mark)).unwrap_or(line);
    let parts = |separator| {
        let (state, size, gist) = line.splitn(3, separator).collect_tuple()?;
        Some((state, Size::parse(size.trim_matches(EMPHASIS))?, gist))
    };
    let (state, size, gist) = ["·", "•", "|", " - ", "–", "—", "-"].into_iter().find_map(parts)?;
    let (state, qualifier) = match state.trim_matches(EMPHASIS).split_whitespace().collect::<Vec<_>>()[..] {
        [state] => (state, None),
        [state, qualifier] => (state, Some(excerpt(qualifier, 40))),
        _ => return None,
    };
    Some(Headline {
        state: Some(ReportState::parse(state)?),
        qualifier,
        size: Some(size),
        summary: excerpt(gist, limits::TITLE),
    })
}
