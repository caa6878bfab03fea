//! What a hook event does to its session, and what the agent is told in return.
//!
//! This runs twice for each tool call of each agent. Unless a status changes, a comment waits or
//! a plan reminder is due, it reads one row and writes nothing.

use shared::{Block, Role, Session, Status};
use tokio::sync::oneshot;

use super::{Moment, Observation, Tracked, lifecycle, place, read, recognise::recognise, todo};
use crate::{
    clock,
    domain::{
        App, Write, blocks,
        comments::{self, Post},
        folders::Folder,
        handoffs::{self, Offer},
        plans::{self, Occasion, Reminder},
    },
    error::{Error, Result},
};

/// How often one turn may be kept from ending.
const STOP_BLOCKS_PER_TURN: u8 = 2;

pub enum Answer {
    Greeting(Box<Greeting>),
    Mail(Post),
    Reminders(Vec<Reminder>),
    /// The turn must go on until these are handled.
    KeepGoing(Post),
}

pub struct Greeting {
    pub session: Session,
    pub unread: i64,
    pub reminders: Vec<Reminder>,
    pub handoffs: Option<Offer>,
    pub blocks: Vec<Block>,
}

/// If the caller goes away first, as a hook that runs out of time does, the comments in the answer
/// count as not delivered.
pub async fn observe(app: &App, seen: Observation) -> Result<Option<Answer>> {
    let (app, (caller, answered)) = (app.clone(), oneshot::channel());
    tokio::spawn(async move {
        let hook_id = seen.hook_id.clone();
        if let Err(Ok(Some(unheard))) = caller.send(answer(&app, seen).await) {
            _ = take_back(&app, hook_id, unheard).await;
        }
    });
    answered.await.map_err(|_| Error::panicked())?
}

async fn take_back(app: &App, hook_id: String, unheard: Answer) -> Result<()> {
    let turn_ended = matches!(unheard, Answer::KeepGoing(_));
    let (Answer::Mail(post) | Answer::KeepGoing(post)) = unheard else { return Ok(()) };
    let job = async move |w: &mut Write<'_>| {
        let Some(mut session) = Tracked::by_hook(&mut w.tx.db, &hook_id).await? else { return Ok(()) };
        w.act_as(session.to_ref(&w.app.settings));
        comments::take_back(w, &post).await?;
        if turn_ended {
            lifecycle::set_status(w, &mut session, Status::Idle, "turn finished".into()).await?;
        }
        Ok(())
    };
    app.write(Role::Agent.into(), job).await.map(drop)
}

async fn answer(app: &App, seen: Observation) -> Result<Option<Answer>> {
    let is_own_call = matches!(seen.moment, Moment::AfterTool { .. }) && seen.subagent.is_none();
    let (hook_id, changes_todo) = (seen.hook_id.clone(), seen.todo().is_some());
    let (client, cwd) = (seen.client, seen.cwd.clone().filter(|_| seen.is_start()));
    match track(app, seen).await? {
        Some(Answer::Greeting(mut greeting)) => {
            greeting.reminders = plans::remind(app, &hook_id, Occasion::Start).await?;
            greeting.handoffs = handoffs::offers_for(app, client, &hook_id, cwd.as_deref()).await?;
            greeting.blocks = blocks::in_force(app, greeting.session.home_project()).await?;
            Ok(Some(Answer::Greeting(greeting)))
        }
        // Comments may fill the answer, so a reminder waits for the next call.
        None if is_own_call => {
            let occasion = if changes_todo { Occasion::TodoChange } else { Occasion::ToolCall };
            Ok(Some(plans::remind(app, &hook_id, occasion).await?)
                .filter(|it| !it.is_empty())
                .map(Answer::Reminders))
        }
        answer => Ok(answer),
    }
}

async fn track(app: &App, seen: Observation) -> Result<Option<Answer>> {
    if let Moment::BeforeTool { mcp_call: Some(call), is_read_only, .. } = &seen.moment {
        app.presence.announce_call(call.clone(), seen.hook_id.clone());
        app.presence.edit(&seen.hook_id, |entry| entry.is_read_only = *is_read_only);
    }
    let known = Tracked::by_hook(&mut *app.store.pool().acquire().await?, &seen.hook_id).await?;
    if let Some(session) = known.as_ref().filter(|session| !seen.needs_write(app, session)) {
        show(app, &seen, session.status);
        return Ok(None);
    }

    let looks_around = known.as_ref().is_none_or(|session| seen.is_news_of_place(session));
    let folder = if looks_around { seen.folder().await } else { None };
    let ends_local_turn = matches!(seen.moment, Moment::Stop { .. }) && !seen.terminal.remote;
    let followed = known.zip(seen.cwd.clone()).filter(|_| ends_local_turn);
    let process = seen.terminal.process.clone().filter(|_| !seen.terminal.remote);
    let answer =
        app.write(Role::Agent.into(), async move |w| record(w, &seen, folder.as_ref()).await).await?;
    if let Some(process) = process {
        lifecycle::watch(app, &process);
    }
    if let Some((session, cwd)) = followed {
        tokio::spawn(place::follow_branch(app.clone(), session, cwd));
    }
    Ok(answer.value)
}

async fn record(w: &mut Write<'_>, seen: &Observation, folder: Option<&Folder>) -> Result<Option<Answer>> {
    let Some(mut session) = recognise(w, seen, folder).await? else { return Ok(None) };
    w.act_as(session.to_ref(&w.app.settings));
    if let Moment::End { reason } = &seen.moment {
        // After /clear or /resume the process goes on, and the conversation may come back.
        lifecycle::end(w, &session, seen.activity(), matches!(reason.as_str(), "clear" | "resume")).await?;
        return Ok(None);
    }
    let moved = seen.is_news_of_place(&session);
    if moved {
        place::describe(w, &session, seen, folder).await?;
    }

    if let Some(edit) = seen.todo() {
        todo::apply(w, session.id, edit).await?;
    }

    let overdue = match seen.moment {
        Moment::Stop { continued } if !session.is_guessed() => {
            hold_turn(w, seen, &session, continued).await?
        }
        _ => None,
    };
    let status = if overdue.is_none() { seen.status_after(w.app, session.status) } else { Status::Working };
    if let (Moment::Waiting { .. }, Some(before @ (Status::Working | Status::Idle))) =
        (&seen.moment, session.status)
    {
        w.app
            .presence
            .edit(&seen.hook_id, |entry| entry.asker = seen.subagent.clone().map(|id| (id, before)));
    }
    if moved || session.status != Some(status) {
        lifecycle::set_status(w, &mut session, status, seen.activity()).await?;
    }
    show(w.app, seen, Some(status));

    Ok(if let Some(overdue) = overdue {
        Some(Answer::KeepGoing(overdue))
    } else if seen.is_start() {
        let unread =
            if session.is_guessed() { 0 } else { comments::count_unread(&mut w.tx.db, session.id).await? };
        Some(Answer::Greeting(Box::new(Greeting {
            session: read::one(&mut w.tx.db, w.app, session.id).await?,
            unread,
            reminders: Vec::new(),
            handoffs: None,
            blocks: Vec::new(),
        })))
    } else if seen.carries_mail(&session) {
        comments::deliver(w, session.id).await?.if_any().map(Answer::Mail)
    } else {
        None
    })
}

/// The unread comments for which the turn must go on.
async fn hold_turn(
    w: &mut Write<'_>,
    seen: &Observation,
    session: &Tracked,
    continued: bool,
) -> Result<Option<Post>> {
    let blocks = w.app.presence.edit(&seen.hook_id, |entry| std::mem::take(&mut entry.stop_blocks));
    let another_hook_holds_it = continued && blocks == 0;
    if another_hook_holds_it || blocks >= STOP_BLOCKS_PER_TURN {
        return Ok(None);
    }
    let post = comments::remind(w, session.id).await?.if_any();
    if post.is_some() {
        w.app.presence.edit(&seen.hook_id, |entry| entry.stop_blocks = blocks + 1);
    }
    Ok(post)
}

fn show(app: &App, seen: &Observation, status: Option<Status>) {
    if status == Some(Status::Ended) {
        return;
    }
    app.presence.edit(&seen.hook_id, |entry| {
        entry.shown.seen_at = Some(clock::now());
        entry.asker.take_if(|_| status != Some(Status::Waiting));
        if seen.subagent.is_some()
            && status != Some(Status::Working)
            && !matches!(seen.moment, Moment::Waiting { .. })
        {
            return;
        }
        entry.at_first_prompt = matches!(&seen.moment, Moment::Start { source } if source != "compact");
        let goes_on = status == Some(Status::Working) && matches!(seen.moment, Moment::Stop { .. });
        entry.shown.activity = Some(if goes_on { "reading comments".into() } else { seen.activity() });
        if status == Some(Status::Working) {
            (entry.nudged, entry.shown.wake_error) = (false, None);
        }
        if matches!(seen.moment, Moment::Prompt) {
            entry.stop_blocks = 0;
        }
    });
}
