//! What agents are told through their hooks.

use itertools::Itertools;
use shared::Link;

use crate::domain::{
    comments::Letter,
    plans::Reminder,
    sessions::{Answer, Greeting},
};

/// How many of its tasks a starting session is told of.
const TASKS: usize = 3;

pub fn answer(answer: &Answer) -> String {
    match answer {
        Answer::Greeting(it) => greeting(it),
        Answer::Mail(letters) => mail(letters),
        Answer::Reminders(them) => reminders(them),
        Answer::KeepGoing(letters) => {
            format!("Before you finish, these are still unanswered.\n{}", mail(letters))
        }
    }
}

fn greeting(Greeting { session, unread, reminders: plans }: &Greeting) -> String {
    let project = match &session.project {
        Some(project) => {
            format!("This folder belongs to the project {project}: start with project_snapshot.")
        }
        None => {
            "This folder is in no project yet: project_list shows them, and project_upsert adds one.".into()
        }
    };
    // A guessed session may well be someone else, and is not told of that one's work.
    let mut tasks = session.tasks.iter().filter(|_| session.link != Some(Link::Guessed)).take(TASKS);
    let tasks = match tasks.by_ref().map(|task| format!("{} “{}”", task.key, task.title)).join(", ") {
        none if none.is_empty() => {
            "You have no task yet. Pick or create one and move it to dev, which binds it to you.".into()
        }
        tasks => format!("Your task: {tasks}. Read it with task_get."),
    };
    let lines = [
        Some(format!("relaybay is the board on which the owner follows your work, through its MCP tools. {project}")),
        Some(tasks),
        (!plans.is_empty()).then(|| reminders(plans)),
        Some("Report with report_add. The owner's comments arrive here; answer with comment_add or comment_ack.".into()),
        session.hook_id.as_ref().map(|id| format!("Your relaybay hook session: `{id}`. Pass it as `hook_session` in relaybay writes.")),
        (*unread > 0).then(|| format!("You have {unread} unread owner comment(s); comments_list shows those on your task.")),
    ];
    lines.iter().flatten().join("\n")
}

pub fn letter(Letter { id, task, body }: &Letter) -> String {
    match task {
        Some(task) => format!("Owner comment on {task} (#{id}): {body}"),
        None => format!("Owner comment to you (#{id}): {body}"),
    }
}

pub fn mail(letters: &[Letter]) -> String {
    format!(
        "{}\nThe owner wrote this on the relaybay board. Handle it like a message from the user, then answer with \
         comment_add(in_reply_to=<number>, body=…) or call comment_ack(comment_id=<number>).",
        letters.iter().map(letter).join("\n"),
    )
}

fn reminders(reminders: &[Reminder]) -> String {
    let line = |Reminder { task, accepted, step, steps, title, details, now_doing }: &Reminder| {
        format!(
            "Plan of {task} ({}): step {step}/{steps} '{title}'{}{}",
            if *accepted { "accepted" } else { "draft" },
            details.as_ref().map(|details| format!(" — {details}")).unwrap_or_default(),
            now_doing.as_ref().map(|item| format!(" Now doing: {item}")).unwrap_or_default(),
        )
    };
    reminders.iter().map(line).join("\n")
}
