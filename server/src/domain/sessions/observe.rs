//! What a hook event does to its session, and what the agent is told in return.
//!
//! This runs twice for each tool call of each agent. Unless a status changes or a comment is
//! waiting, it reads one row and writes nothing.

use serde::{Deserialize, Serialize};
use shared::{Change, Client, Role, Session, Status, excerpt, limits};

use super::{TodoEdit, Tracked, lifecycle, names, read, recognise::recognise, todo};
use crate::{
    clock,
    domain::{
        App, Write,
        comments::{self, Letter},
        folders::{self, Folder},
        plans::{self, Occasion, Reminder},
    },
    error::Result,
};

/// How often one turn may be kept from ending.
const STOP_BLOCKS_PER_TURN: u8 = 2;

pub struct Observation {
    pub client: Client,
    pub hook_id: String,
    pub cwd: Option<String>,
    /// It comes from a subagent, under its parent's id.
    pub subagent: bool,
    pub moment: Moment,
    pub terminal: Terminal,
}

pub enum Moment {
    Start {
        source: String,
    },
    Prompt,
    /// `mcp_call` is the id of the call, if it is to an MCP tool.
    BeforeTool {
        name: String,
        mcp_call: Option<String>,
    },
    AfterTool {
        name: String,
        todo: Option<TodoEdit>,
    },
    Waiting {
        why: String,
    },
    /// The turn is over, and cannot be made to go on.
    Idle {
        why: &'static str,
    },
    /// The turn is about to end. `continued`: some hook has already made it go on.
    Stop {
        continued: bool,
    },
    End {
        reason: String,
    },
}

/// What `relaybay hook` knows of its surroundings. It travels in the query string.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Terminal {
    pub process: Option<String>,
    pub tmux_pane: Option<String>,
    /// The Claude desktop app's id for the window.
    pub desktop_id: Option<String>,
    /// Nobody sits at it, as under `claude -p`.
    pub unattended: bool,
    /// Its folders and processes are on another machine.
    pub remote: bool,
    pub no_wake: bool,
}

pub enum Answer {
    Greeting(Box<Greeting>),
    Mail(Vec<Letter>),
    Reminders(Vec<Reminder>),
    /// The turn must go on until these are handled.
    KeepGoing(Vec<Letter>),
}

pub struct Greeting {
    pub session: Session,
    pub unread: i64,
    pub reminders: Vec<Reminder>,
}

impl Observation {
    fn status_after(&self, before: Option<Status>) -> Status {
        match (&self.moment, before) {
            // A subagent in the background goes on working while the main agent is idle.
            (
                Moment::BeforeTool { .. } | Moment::AfterTool { .. },
                Some(kept @ (Status::Idle | Status::Ended)),
            ) if self.subagent => kept,
            (
                Moment::Start { .. } | Moment::Prompt | Moment::BeforeTool { .. } | Moment::AfterTool { .. },
                _,
            ) => Status::Working,
            (Moment::Waiting { .. }, _) => Status::Waiting,
            (Moment::Idle { .. } | Moment::Stop { .. }, _) => Status::Idle,
            (Moment::End { .. }, _) => Status::Ended,
        }
    }

    fn activity(&self) -> String {
        let activity = match &self.moment {
            Moment::Start { source } => &format!("started ({source})"),
            Moment::Prompt => "prompt",
            Moment::BeforeTool { name: text, .. }
            | Moment::AfterTool { name: text, .. }
            | Moment::Waiting { why: text } => text,
            Moment::Idle { why } => *why,
            Moment::Stop { .. } => "turn finished",
            Moment::End { reason } => &format!("ended ({reason})"),
        };
        excerpt(activity, limits::TITLE)
    }

    fn carries_mail(&self, session: &Tracked) -> bool {
        matches!(self.moment, Moment::Prompt | Moment::BeforeTool { .. } | Moment::AfterTool { .. })
            && !self.subagent
            && !session.is_guessed()
    }

    /// A subagent keeps a list of its own.
    fn todo(&self) -> Option<&TodoEdit> {
        match &self.moment {
            Moment::AfterTool { todo, .. } if !self.subagent => todo.as_ref(),
            _ => None,
        }
    }

    fn is_start(&self) -> bool {
        matches!(self.moment, Moment::Start { .. })
    }

    /// Whether it shows that the session runs somewhere else than was known.
    fn is_news_of_place(&self, session: &Tracked) -> bool {
        self.is_start()
            || session.status.is_none()
            || self.terminal.process.is_some() && self.terminal.process != session.process
    }

    fn needs_write(&self, session: &Tracked) -> bool {
        !session.has_current(&self.hook_id)
            || self.is_news_of_place(session)
            || session.status != Some(self.status_after(session.status))
            || matches!(self.moment, Moment::Stop { .. })
            || self.todo().is_some()
            || session.has_mail && self.carries_mail(session)
    }

    async fn folder(&self) -> Option<Folder> {
        let cwd = self.cwd.as_deref()?;
        Some(if self.terminal.remote { Folder::unseen(cwd) } else { Folder::look_at(cwd).await })
    }
}

pub async fn observe(app: &App, seen: Observation) -> Result<Option<Answer>> {
    let is_own_call = matches!(seen.moment, Moment::AfterTool { .. }) && !seen.subagent;
    let (hook_id, changes_todo) = (seen.hook_id.clone(), seen.todo().is_some());
    match track(app, seen).await? {
        Some(Answer::Greeting(mut greeting)) => {
            greeting.reminders = plans::remind(app, &hook_id, Occasion::Start).await?;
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
    if let Moment::BeforeTool { mcp_call: Some(call), .. } = &seen.moment {
        app.presence.announce_call(call.clone(), seen.hook_id.clone());
    }
    let known = Tracked::by_hook(&mut *app.store.pool().acquire().await?, &seen.hook_id).await?;
    if let Some(session) = known.as_ref().filter(|session| !seen.needs_write(session)) {
        show(app, &seen, session.status);
        return Ok(None);
    }

    let looks_around = known.as_ref().is_none_or(|session| seen.is_news_of_place(session));
    let folder = if looks_around { seen.folder().await } else { None };
    if let (Some(session), Moment::Stop { .. }) = (known, &seen.moment)
        && let Some(cwd) = seen.cwd.clone().filter(|_| !seen.terminal.remote)
    {
        tokio::spawn(follow_branch(app.clone(), session, cwd));
    }
    let process = seen.terminal.process.clone().filter(|_| !seen.terminal.remote);
    let answer =
        app.write(Role::Agent.into(), async move |w| record(w, &seen, folder.as_ref()).await).await?;
    if let Some(process) = process {
        lifecycle::watch(app, &process);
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
        describe(w, &session, seen, folder).await?;
    }

    if let Some(edit) = seen.todo() {
        todo::apply(w, session.id, edit).await?;
    }

    let overdue = match seen.moment {
        Moment::Stop { continued } if !session.is_guessed() => {
            hold_turn(w, seen, &session, continued).await?
        }
        _ => Vec::new(),
    };
    let status = if overdue.is_empty() { seen.status_after(session.status) } else { Status::Working };
    if moved || session.status != Some(status) {
        lifecycle::set_status(w, &mut session, status, seen.activity()).await?;
    }
    show(w.app, seen, Some(status));

    Ok(if !overdue.is_empty() {
        Some(Answer::KeepGoing(overdue))
    } else if seen.is_start() {
        let unread =
            if session.is_guessed() { 0 } else { comments::count_unread(&mut w.tx.db, session.id).await? };
        Some(Answer::Greeting(Box::new(Greeting {
            session: read::one(&mut w.tx.db, w.app, session.id).await?,
            unread,
            reminders: Vec::new(),
        })))
    } else if seen.carries_mail(&session) {
        Some(comments::deliver(w, session.id).await?).filter(|letters| !letters.is_empty()).map(Answer::Mail)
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
) -> Result<Vec<Letter>> {
    let blocks = w.app.presence.edit(&seen.hook_id, |entry| std::mem::take(&mut entry.stop_blocks));
    let another_hook_holds_it = continued && blocks == 0;
    if another_hook_holds_it || blocks >= STOP_BLOCKS_PER_TURN {
        return Ok(Vec::new());
    }
    let letters = comments::remind(w, session.id).await?;
    if !letters.is_empty() {
        w.app.presence.edit(&seen.hook_id, |entry| entry.stop_blocks = blocks + 1);
    }
    Ok(letters)
}

fn show(app: &App, seen: &Observation, status: Option<Status>) {
    if status == Some(Status::Ended) {
        return;
    }
    app.presence.edit(&seen.hook_id, |entry| {
        entry.shown.seen_at = Some(clock::now());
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

async fn describe(
    w: &mut Write<'_>,
    session: &Tracked,
    seen: &Observation,
    folder: Option<&Folder>,
) -> Result<()> {
    let Terminal { process, tmux_pane, remote, no_wake, .. } = &seen.terminal;
    // A compaction happens wherever the agent has gone since, but a resume needs where it started.
    let compacts =
        matches!(&seen.moment, Moment::Start { source } if source == "compact") && session.cwd.is_some();
    let folder = folder.filter(|_| !compacts);
    sqlx::query!(
        "UPDATE terminal SET client = ?, process = ?, tmux_pane = ?, is_remote = ?, queueable = ?,
             cwd = coalesce(?, cwd), main_cwd = coalesce(?, main_cwd), repo = coalesce(?, repo),
             branch = coalesce(?, branch)
         WHERE session_id = ?",
        seen.client,
        process,
        tmux_pane,
        remote,
        seen.client == Client::Codex && !remote && !no_wake,
        folder.map(|folder| &folder.cwd),
        folder.map(|folder| &folder.main_cwd),
        folder.map(|folder| &folder.repo),
        folder.and_then(|folder| folder.branch.as_ref()),
        session.id,
    )
    .execute(&mut w.tx.db)
    .await?;
    Ok(())
}

/// After a turn, off the hook's path.
async fn follow_branch(app: App, session: Tracked, cwd: String) -> Result<()> {
    let branch = folders::branch_of(&cwd).await;
    if branch != session.branch {
        app.write(Role::Agent.into(), async move |w| {
            w.act_as(session.to_ref(&w.app.settings));
            sqlx::query!("UPDATE terminal SET branch = ? WHERE session_id = ?", branch, session.id)
                .execute(&mut w.tx.db)
                .await?;
            names::log_on_its_tasks(w, session.id, Change::BranchChanged { session: session.id, branch })
                .await
        })
        .await?;
    }
    Ok(())
}
