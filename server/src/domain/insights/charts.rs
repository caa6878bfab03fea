//! A project's figures, day by day.

use std::collections::BTreeMap;

use jiff::{Timestamp, tz::Offset};
use shared::{Day, Insights, Lengths, ProjectId, Stage, Usage, Wait};
use sqlx::{SqliteConnection, types::Json};

use crate::{
    clock,
    domain::{App, projects},
    error::{Error, Result},
};

const DAY: i64 = 24 * 60 * 60;
const MOST_DAYS: u16 = 366;

/// In seconds of Unix time.
struct Spell {
    kind: String,
    began: i64,
    ended: Option<i64>,
}

/// The last `days` days, which begin at midnight `utc_offset` minutes east of UTC.
pub async fn of_project(app: &App, project: &str, days: u16, utc_offset: i16) -> Result<Insights> {
    let zone = Offset::from_seconds(60 * i32::from(utc_offset))
        .map_err(|_| Error::invalid("`utc_offset` is in minutes east of UTC, such as 60 or -300."))?;
    let (now, days) = (Timestamp::now().as_second(), i64::from(days.clamp(1, MOST_DAYS)));
    let start = now - (now + i64::from(zone.seconds())).rem_euclid(DAY) - (days - 1) * DAY;
    let moment = |second| Timestamp::from_second(second).unwrap_or_default();
    let day_of = |second: i64| ((second - start).div_euclid(DAY)).clamp(0, days) as usize;

    let day =
        |day| Day { date: zone.to_datetime(moment(start + day * DAY)).date().to_string(), ..Day::default() };
    let mut days: Vec<_> = (0..days).map(day).collect();
    let (mut stays, mut waits) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());

    let db = &mut *app.store.snapshot().await?;
    let (project, since) = (projects::find(db, project).await?.id, clock::stamp(moment(start)));
    for Spell { kind, began, ended } in spells(db, project, &since).await? {
        let length = (ended.unwrap_or(now) - began).max(0) as u64;
        if let Some(stage) = Stage::parse(&kind) {
            let held = day_of(began)..ended.map_or(days.len(), day_of);
            days.get_mut(held)
                .into_iter()
                .flatten()
                .for_each(|day| *day.tasks.entry(stage).or_default() += 1);
            stays.entry(stage).or_default().extend(ended.map(|_| length));
        } else if let Some(wait) = Wait::parse(&kind) {
            let ended = ended.unwrap_or(now);
            for (day, at) in days
                .iter_mut()
                .zip((start..).step_by(DAY as usize))
                .take(day_of(ended) + 1)
                .skip(day_of(began))
            {
                *day.waited.entry(wait).or_default() += (ended.min(at + DAY) - began.max(at)).max(0) as u64;
            }
            waits.entry(wait).or_default().push(length);
        }
    }

    let runs = sqlx::query!(
        r#"SELECT unixepoch(created_at) AS "at!: i64", summary ->> 'usage' AS "usage!: Json<Usage>" FROM handoff
           WHERE project_id = ? AND created_at >= ? AND summary ->> 'usage' IS NOT NULL"#,
        project,
        since,
    );
    for run in runs.fetch_all(db).await? {
        let Some(day) = days.get_mut(day_of(run.at)) else { continue };
        day.input_tokens += run.usage.input_tokens;
        day.output_tokens += run.usage.output_tokens;
        day.cost_usd += run.usage.cost_usd.unwrap_or(0.0);
    }
    Ok(Insights { days, stays: sum_up(stays), waits: sum_up(waits) })
}

/// Those that ended `since`, and those that go on. Being archived ends a stay, unless the task is done.
async fn spells(
    db: &mut SqliteConnection,
    project: ProjectId,
    since: &shared::Timestamp,
) -> Result<Vec<Spell>> {
    let spells = sqlx::query_as_unchecked!(
        Spell,
        "SELECT kind, unixepoch(began) AS began, unixepoch(ended) AS ended FROM (
             SELECT kind, began, ended FROM spell WHERE project_id = ?1 AND ended >= ?2
             UNION ALL
             SELECT stage, moved_at, iif(stage != 'done', archived_at) FROM task
             WHERE project_id = ?1 AND (stage = 'done' OR coalesce(archived_at >= ?2, TRUE))
             UNION ALL
             SELECT 'answer', attention ->> 'waits_since', NULL FROM task
             WHERE project_id = ?1 AND attention ->> 'waits_since' IS NOT NULL)",
        project,
        since,
    );
    Ok(spells.fetch_all(db).await?)
}

fn sum_up<K: Ord>(lengths: BTreeMap<K, Vec<u64>>) -> BTreeMap<K, Lengths> {
    let of_one = |(kind, mut all): (K, Vec<u64>)| {
        all.sort_unstable();
        let percentile = |p: usize| all.get((all.len() * p).div_ceil(100).checked_sub(1)?).copied();
        Some((kind, Lengths { count: all.len(), median: percentile(50)?, p90: percentile(90)? }))
    };
    lengths.into_iter().filter_map(of_one).collect()
}
