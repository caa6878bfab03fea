//! Four weeks of finished work, played with the clock set back, for Insights and the archive.

use anyhow::Result;
use serde_json::{from_value, json};
use shared::{Client, Project, Role, Spawn, Stage, TaskKey, Usage};

use super::{new_hook_id, observation};
use crate::{
    clock,
    domain::{
        App, Caller,
        handoffs::{self, Ending},
        sessions::{self, Moment},
        tasks,
    },
};

const DAY: i64 = 24 * 60;

enum Step {
    Create,
    Move(Stage),
    WaitsOn(Option<&'static str>),
    Hook(Moment),
    Reviewed,
}

pub async fn play(app: &App, project: &Project, titles: &[String]) -> Result<()> {
    let mut steps: Vec<_> =
        (0..titles.len()).flat_map(|at| life(at).map(move |(ago, step)| (ago, at, step))).collect();
    steps.sort_by_key(|(minutes_ago, ..)| -minutes_ago);
    let hook_id = new_hook_id();
    let hook = async |moment| {
        sessions::observe(app, observation(project, Client::ClaudeCode, &hook_id, None, moment)).await
    };
    let agent = || Caller::from(Role::Agent);
    let mut keys = vec![TaskKey::default(); titles.len()];
    for (minutes_ago, at, step) in steps {
        clock::set_back(minutes_ago);
        let fields = match step {
            Step::Create => {
                let new = json!({ "title": titles[at], "size": (["S", "M", "S", "L"][at % 4]), "tracker_ref": format!("OPS-{}", 40 + at) });
                keys[at] =
                    tasks::create(app, agent(), project.slug.to_string(), from_value(new)?).await?.value.key;
                continue;
            }
            Step::Hook(moment) => {
                hook(moment).await?;
                continue;
            }
            Step::Reviewed => {
                review(app, &keys[at], at as u64).await?;
                continue;
            }
            Step::Move(stage) => {
                json!({ "stage": stage, "progress": "As planned.", "tracker_logged": stage == Stage::Done })
            }
            Step::WaitsOn(who) => json!({ "waiting_on": who }),
        };
        tasks::update(app, agent(), keys[at].to_string(), from_value(fields)?, None).await?;
    }
    if !titles.is_empty() {
        hook(Moment::End { reason: "other".into() }).await?;
    }
    clock::set_back(0);
    Ok(())
}

/// What happened to the task, each with how many minutes ago.
fn life(at: usize) -> impl Iterator<Item = (i64, Step)> {
    let at = at as i64;
    let between = |least: i64, most: i64| least + (at * 7919 + most * 31) % (most - least);
    let steps = [
        (0, Step::Create),
        (between(200, 2 * DAY), Step::Move(Stage::Dev)),
        (30, Step::Hook(Moment::Waiting { why: "asks to use Bash".into() })),
        (between(1, 25), Step::Hook(Moment::Prompt)),
        (between(300, 3 * DAY), Step::Reviewed),
        (10, Step::Move(Stage::Review)),
        (1, Step::WaitsOn(Some("owner"))),
        (between(10, 190), Step::WaitsOn(None)),
        (between(60, 900), Step::Move(Stage::Test)),
        (between(100, DAY), Step::Move(Stage::Live)),
        (between(300, DAY), Step::Move(Stage::Done)),
    ];
    steps.into_iter().scan(29 * DAY - at * 1500, |ago, (after, step)| {
        *ago -= after;
        Some((*ago, step))
    })
}

async fn review(app: &App, task: &TaskKey, at: u64) -> Result<()> {
    let agent = Caller::from(Role::Agent).into();
    let new = json!({ "template": "claude-review", "task": format!("Review the changes of {task}."), "board_task": task });
    let id = handoffs::from_template(app, &agent, from_value(new)?, None).await?.value.id;
    let input_tokens = 30_000 + at * 37_313 % 90_000;
    let usage = Usage {
        input_tokens,
        output_tokens: input_tokens / 9,
        cost_usd: Some(input_tokens as f64 * 4.7e-6),
        ..Usage::default()
    };
    let spawn = Spawn {
        exit_code: Some(0),
        usage: Some(usage),
        final_message: Some("No findings.".into()),
        ..Spawn::default()
    };
    handoffs::claim(app, &agent, Some(id.0.clone()), None, None).await?;
    handoffs::finish(app, &id, Ending::Exited { spawn: spawn.into(), failure: None }).await?;
    Ok(())
}
